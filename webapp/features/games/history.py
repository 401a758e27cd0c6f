"""What a player's earlier turns say: their range, their weak tones, their level and stickers."""

from collections.abc import Iterable
from statistics import median

from sqlalchemy import Select, func, select
from sqlalchemy.orm import selectinload

from webapp.features.games import levels
from webapp.features.games.judging import RIGHT
from webapp.features.games.players import Player
from webapp.features.games.tables import Round, Turn
from webapp.scoring.voice import VoiceProfile
from webapp.storage.database import db

TURNS_FOR_RANGE = 15
TURNS_FOR_NEEDS = 40


def voice_in(round_: Round, player: Player) -> VoiceProfile | None:
    """The range to steer and judge in. None until they have been heard.

    It is a median, so a parent who takes a turn does not move it. Pitch play goes by the easy
    note that was just sung.
    """
    heard = _latest_turns(player).where(Turn.centre_st.is_not(None))
    just_sung = heard.where(Turn.round_id == round_.id).limit(1)
    turns = db.session.scalars(just_sung).all() if round_.level == levels.PITCH else []
    turns = turns or db.session.scalars(heard.limit(TURNS_FOR_RANGE)).all()
    if not turns:
        return None
    return VoiceProfile(
        median(turn.centre_st or 0 for turn in turns),
        median(turn.span_st or 0 for turn in turns),
        len(turns),
    )


def needs(player: Player, tones: Iterable[int]) -> levels.Needs:
    """Each tone's share of recent misses, starting from one miss in two."""
    scored = _latest_turns(player).where(Turn.tone.is_not(None)).limit(TURNS_FOR_NEEDS)
    misses = {tone: [True, False] for tone in tones}
    for turn in db.session.scalars(scored):
        if turn.tone in misses:
            misses[turn.tone].append(turn.stars < RIGHT)
    return {tone: sum(missed) / len(missed) for tone, missed in misses.items()}


def level_of(player: Player) -> str:
    """The level that suits them now."""
    earned = select(Round).where(player.rounds, Round.earned).options(selectinload(Round.turns))
    latest = earned.order_by(Round.created_at.desc()).limit(levels.MOST_ROUNDS_AT_A_LEVEL)
    return levels.next_level([(r.level, _share_right(r)) for r in db.session.scalars(latest)])


def rounds_earned(player: Player, **of: str) -> int:
    """How many stickers they have: in all, or from the rounds `of` one task."""
    counted = select(func.count()).select_from(Round).where(player.rounds, Round.earned)
    return db.session.execute(counted.filter_by(**of)).scalar_one()


def _share_right(round_: Round) -> float:
    return len({turn.position for turn in round_.turns if turn.stars == RIGHT}) / len(round_.steps)


def _latest_turns(player: Player) -> Select[Turn]:
    theirs = select(Turn).join(Round).where(player.rounds)
    return theirs.order_by(Round.created_at.desc(), Turn.created_at.desc())
