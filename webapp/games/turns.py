"""One try at a step, from the recorder's description of it to the stars."""

from dataclasses import dataclass
from typing import Any

from flask_babel import gettext
from sqlalchemy import select, update

from webapp.accounts import allowance
from webapp.audio import Floats
from webapp.errors import MALFORMED
from webapp.games import art, history
from webapp.games.judging import Reward, judge_sound, judge_word
from webapp.games.levels import Step
from webapp.games.players import NOT_YOURS, Player, find_player
from webapp.games.tables import Round, Turn
from webapp.mandarin.pictures import picture_words
from webapp.messages import InputError
from webapp.practice.attempt import ATTEMPT_ID
from webapp.storage.base import now
from webapp.storage.database import db

LONGEST_TURN_S = 30.0  # A longer wait is a break, not play.


@dataclass(frozen=True)
class Play:
    """A submission whose prompt is a step of a round."""

    id: str
    ref: dict[str, Any]
    step: Step
    shows_pitch = True

    @classmethod
    def from_json(cls, message: object) -> "Play":
        """Check what the browser sent, before any audio is taken."""
        match message:
            case {"id": str(id_), "prompt": {"round": str(), "step": int(position)} as ref}:
                _, round_ = _load(ref)
                if ATTEMPT_ID.fullmatch(id_) and 0 <= position < len(round_.steps):
                    return cls(id_, ref, Step(**round_.steps[position]))
        raise InputError(MALFORMED)

    @property
    def syllables(self) -> int:
        """How many to listen for."""
        word = picture_words().get(self.step.name)
        return len(word.hanzi) if word else 1

    def judge(self, samples: Floats, utterance: slice | None = None) -> dict[str, Any]:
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
        voice = history.voice_in(round_, player)
        return {
            "offset_s": 0,
            "stars": reward.stars,
            "trail": [vars(contour) for contour in reward.trail],
            "heard": reward.heard,
            "note": reward.note and gettext(reward.note),
            "voice": voice and vars(voice),
            "sticker": round_.earned and art.sticker_after(history.rounds_earned(player) - 1),
        }

    def _keep(self, round_: Round, reward: Reward, tone: int | None) -> None:
        """Trying half of the steps earns the sticker, however they went. Commits."""
        # The update holds the round, so that a turn sent twice at once is stored once.
        db.session.execute(update(Round).filter_by(id=round_.id).values(level=Round.level))
        if not db.session.get(Turn, self.id):
            since = round_.turns[-1].created_at if round_.turns else round_.created_at
            turn = Turn(
                id=self.id,
                position=self.ref["step"],
                stars=reward.stars,
                tone=tone,
                centre_st=reward.voice.centre_st if reward.voice else None,
                span_st=reward.voice.span_st if reward.voice else None,
                seconds=min((now() - since).total_seconds(), LONGEST_TURN_S),
            )
            round_.turns.append(turn)
            round_.earned = 2 * len({t.position for t in round_.turns}) >= len(round_.steps)
        db.session.commit()


def _load(ref: dict[str, Any]) -> tuple[Player, Round]:
    player = find_player(ref)
    round_ = db.session.scalar(select(Round).where(Round.id == ref["round"], player.rounds))
    if not round_:
        raise InputError(NOT_YOURS)
    return player, round_
