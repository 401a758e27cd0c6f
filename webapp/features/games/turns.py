"""One try at a step, from the recorder's description of it to the stars."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from flask_babel import gettext
from sqlalchemy import select, update

from webapp.accounts import allowance
from webapp.audio import Floats
from webapp.drills.storing import RECORDING_ID, store_once
from webapp.features.games import art, history
from webapp.features.games.judging import Reward, judge_sound, judge_word
from webapp.features.games.levels import Step
from webapp.features.games.players import NOT_YOURS, Player, find_player
from webapp.features.games.tables import Round, Turn
from webapp.mandarin.pictures import picture_words
from webapp.messages import InputError
from webapp.scoring.result import Contour
from webapp.scoring.voice import VoiceProfile
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.errors import MALFORMED

LONGEST_TURN_S = 30.0  # A longer wait is a break, not play.


@dataclass(frozen=True)
class PlayOutcome:
    """What the game shows after a turn."""

    stars: int
    settled: bool  # Otherwise the page asks once more, at no cost.
    trail: list[Contour]
    heard: list[int]
    note: str | None  # For the adult.
    voice: VoiceProfile | None  # The player's range, now that this turn is part of it.
    sticker: str | Literal[False]  # The round's, once it is earned.

    def to_json(self) -> dict[str, Any]:
        """As the recorder expects it. The trail counts from the utterance's start."""
        return asdict(self) | {"offset_s": 0}


@dataclass(frozen=True)
class Play:
    """A submission whose prompt is a step of a round."""

    id: str
    ref: dict[str, Any]
    step: Step
    shows_pitch = True

    @classmethod
    def from_json(cls, message: object) -> Play:
        """Check what the browser sent, before any audio is taken."""
        match message:
            case {"id": str(id_), "prompt": {"round": str(), "step": int(position)} as ref}:
                _, round_ = _load(ref)
                if RECORDING_ID.fullmatch(id_) and 0 <= position < len(round_.steps):
                    return cls(id_, ref, Step(**round_.steps[position]))
        raise InputError(MALFORMED)

    @property
    def spellings(self) -> tuple[str, ...]:
        """The syllables to listen for, without their tones."""
        word = picture_words().get(self.step.name)
        return word.target().spellings if word else ("a",)

    def judge(self, samples: Floats, utterance: slice | None = None) -> PlayOutcome:
        """Give the stars, and keep them. The recording is not kept."""
        player, round_ = _load(self.ref)
        allowance.count_save(player.id)
        samples, voice = samples[utterance or slice(None)], history.voice_in(round_, player)
        tone = None
        if word := picture_words().get(self.step.name):
            reward = judge_word(word, samples, voice)
            tone = word.tone if len(reward.heard) == 1 else None
        else:
            reward = judge_sound(self.step.name, samples, voice)
        if reward.stars:
            self._keep(round_, reward, tone)
        return PlayOutcome(
            stars=reward.stars,
            settled=reward.settled,
            trail=reward.trail,
            heard=reward.heard,
            note=reward.note.translated(gettext) if reward.note else None,
            voice=history.voice_in(round_, player),
            sticker=round_.earned and art.sticker_after(history.rounds_earned(player) - 1),
        )

    def _keep(self, round_: Round, reward: Reward, tone: int | None) -> None:
        """Trying half of the steps earns the sticker, however they went."""
        # The update holds the round, so that a turn sent twice at once is stored once.
        db.session.execute(update(Round).filter_by(id=round_.id).values(level=Round.level))

        def add() -> Turn:
            since = round_.turns[-1].created_at if round_.turns else round_.created_at
            turn = Turn(
                id=self.id,
                position=self.ref["step"],
                stars=reward.stars,
                settled=reward.settled,
                tone=tone,
                centre_st=reward.voice.centre_st if reward.voice else None,
                span_st=reward.voice.span_st if reward.voice else None,
                seconds=min((now() - since).total_seconds(), LONGEST_TURN_S),
            )
            round_.turns.append(turn)
            round_.earned = 2 * len({t.position for t in round_.turns}) >= len(round_.steps)
            return turn

        store_once(Turn, self.id, add, round_id=round_.id)


def _load(ref: dict[str, Any]) -> tuple[Player, Round]:
    player = find_player(ref)
    round_ = db.session.scalar(select(Round).where(Round.id == ref["round"], player.rounds))
    if not round_:
        raise InputError(NOT_YOURS)
    return player, round_
