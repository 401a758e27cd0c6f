"""What a player's earlier turns say: their range, their weak tones, their level and stickers."""

from collections.abc import Iterable
from statistics import median

from sqlalchemy import Select, func, select
from sqlalchemy.orm import selectinload

from webapp.features.games import levels, pitch_play
from webapp.features.games.judging import RIGHT
from webapp.features.games.players import Player
from webapp.features.games.tables import Round, Turn
from webapp.scoring.voice import MIN_SPAN_ST, VoiceProfile
from webapp.storage.database import db

TURNS_FOR_RANGE = 15  # About three rounds.
TURNS_FOR_NEEDS = 40  # About ten of each tone.
ROUNDS_FOR_LEVEL = 10  # Room for other games between the few rounds that decide it.


def voice_in(round_: Round, player: Player) -> VoiceProfile | None:
    """The range to steer and judge in. For words it is None until they have been heard.

    It is a median, so a parent who takes a turn does not move it.
    """
    heard = _latest_turns(player).where(Turn.centre_st.is_not(None)).limit(TURNS_FOR_RANGE)
    turns = db.session.scalars(heard).all()
    if round_.level == levels.PITCH:
        # One note for each step, so that a second try is not a second vote.
        notes_st: dict[tuple[str, int], float] = {}
        for turn in turns:
            notes_st.setdefault((turn.round_id, turn.position), turn.centre_st or 0)
        easy_st = pitch_play.easy_note(list(notes_st.values()), notes_st.get((round_.id, 0)))
        return VoiceProfile(easy_st, MIN_SPAN_ST, len(notes_st))
    if not turns:
        return None
    return VoiceProfile(
        median(turn.centre_st or 0 for turn in turns),
        median(turn.span_st or 0 for turn in turns),
        len(turns),
    )


def needs(player: Player, tones: Iterable[int]) -> levels.Needs:
    """Each tone's share of recent misses, starting from one miss in two."""
    scored = _latest_turns(player).where(Turn.tone.is_not(None), Turn.settled)
    misses = {tone: [True, False] for tone in tones}
    for turn in db.session.scalars(scored.limit(TURNS_FOR_NEEDS)):
        if turn.tone in misses:
            misses[turn.tone].append(turn.stars < RIGHT)
    return {tone: sum(missed) / len(missed) for tone, missed in misses.items()}


def level_of(player: Player) -> str:
    """The level that suits them now."""
    earned = select(Round).where(player.rounds, Round.earned).options(selectinload(Round.turns))
    latest = earned.order_by(Round.created_at.desc()).limit(ROUNDS_FOR_LEVEL)
    return levels.next_level(
        [
            levels.Played(round_.level, round_.automatic_level, _share_right(round_))
            for round_ in db.session.scalars(latest)
        ]
    )


def rounds_earned(player: Player) -> int:
    """How many stickers they have."""
    counted = select(func.count()).select_from(Round).where(player.rounds, Round.earned)
    return db.session.execute(counted).scalar_one()


def _share_right(round_: Round) -> float | None:
    """Among the steps that were judged for certain. None unless most of the steps were."""
    settled = [turn for turn in round_.turns if turn.settled]
    judged = {turn.position for turn in settled}
    right = {turn.position for turn in settled if turn.stars == RIGHT}
    return len(right) / len(judged) if 2 * len(judged) > len(round_.steps) else None


def _latest_turns(player: Player) -> Select[Turn]:
    theirs = select(Turn).join(Round).where(player.rounds)
    return theirs.order_by(Round.created_at.desc(), Turn.created_at.desc())
