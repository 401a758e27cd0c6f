"""The games that a class was given, which the games feature reports through a signal."""

from dataclasses import dataclass
from datetime import datetime

from blinker import Signal

from webapp.features.classroom.tables import Classroom

# Sent with a Classroom. A receiver answers with a list of `GivenGame`.
listing_games = Signal()


@dataclass(frozen=True)
class GivenGame:
    """A game with the number of rounds asked for, and how many each student has completed.

    `rounds` has the id of every student to whom it was given. Play may go on past the `aim`.
    """

    id: str
    title: str
    given_at: datetime
    aim: int
    rounds: dict[str, int]


def games_of(classroom: Classroom) -> list[GivenGame]:
    """The class's games, the oldest first."""
    return [game for _, games in listing_games.send(classroom) for game in games]
