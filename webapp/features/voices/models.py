"""The speech to play as the model for a prompt: a person's recording, or the built-in voice."""

from dataclasses import dataclass, replace
from io import BytesIO
from typing import Literal

import numpy as np
from sqlalchemy import select

from webapp.accounts.identity import visitor
from webapp.accounts.tables import Person
from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.decoding import decode
from webapp.audio.pitch import track_pitch
from webapp.audio.resynthesis import resynthesise
from webapp.drills.prompt import Prompt
from webapp.drills.tables import ListRecording
from webapp.features.voices.tables import NativeRecording, Voice
from webapp.mandarin import hanzi, lexicon
from webapp.mandarin.target import Target
from webapp.scoring.result import Result
from webapp.scoring.voice import VoiceProfile
from webapp.server.scoring_pool import score, scoring_pool
from webapp.storage.database import db
from webapp.synthesis.speech import SLOW, WOMAN, speak

MARGIN_S = 0.15  # Kept around the speech, for its first burst and its dying away.


@dataclass(frozen=True)
class ModelRecording:
    """The prompt, said well. `times_s` has each syllable's start and end, if they are known."""

    kind: Literal["teacher", "own", "native", "built-in"]
    credit: str
    samples: Floats
    times_s: list[tuple[float, float]] | None = None


def model_recording(
    prompt: Prompt, *, voice: VoiceProfile = WOMAN, slow: bool = False
) -> ModelRecording:
    """The set maker's recording, or else a native's, or else the built-in voice in this range.

    Slow speech keeps its pitch.
    """
    if found := list_recording(prompt) or native_recording(prompt):
        return _slowed(found) if slow else found
    speech = scoring_pool.call(speak, prompt.target, voice=voice, pace=SLOW if slow else 1)
    return ModelRecording("built-in", "", speech.samples, speech.times_s)


def list_recording(prompt: Prompt) -> ModelRecording | None:
    """What the set's maker recorded for the word. It stands, whatever the scorer hears in it."""
    found = select(ListRecording.flac, Person).join(Person)
    row = db.session.execute(found.where(ListRecording.id == prompt.recording_id)).first()
    if not row:
        return None
    flac, maker = row
    kind: Literal["own", "teacher"] = "own" if maker.id == visitor().id else "teacher"
    samples = decode(BytesIO(flac))
    # The times serve only to play one word of several.
    times_s = _times_s(score(samples, prompt.target)) if len(prompt.target.words) > 1 else None
    return ModelRecording(kind, maker.name, samples, times_s)


def native_recording(prompt: Prompt) -> ModelRecording | None:
    """An installed recording that the scorer passes for this very reading, the newest first."""
    target = prompt.target
    names = ["".join(syllable.pinyin for syllable in target.syllables)]
    if target.hanzi and not _has_twin(target):
        names.append(hanzi.simplified("".join(syllable.hanzi for syllable in target.syllables)))
    found = (
        select(NativeRecording.audio, Voice.credit)
        .join(Voice)
        .where(NativeRecording.name.in_(names), NativeRecording.audio.is_not(None))
        .order_by(Voice.added_at.desc(), NativeRecording.name)
    )
    for audio, credit in db.session.execute(found).all():
        samples = decode(BytesIO(audio or b""))
        result = score(samples, target)
        if result.accepted:
            times_s = _times_s(result, _start_s(result))
            return ModelRecording("native", credit, spoken_part(samples, result), times_s)
    return None


def spoken_part(samples: Floats, result: Result) -> Floats:
    """A scored recording without the wait before and after."""
    start = round(_start_s(result) * SAMPLE_RATE)
    return samples[start : round((result.syllables[-1].end_s + MARGIN_S) * SAMPLE_RATE)]


def _start_s(result: Result) -> float:
    return max(result.syllables[0].start_s - MARGIN_S, 0)


def _times_s(result: Result, origin_s: float = 0) -> list[tuple[float, float]] | None:
    return [(s.start_s - origin_s, s.end_s - origin_s) for s in result.syllables] or None


def _slowed(recording: ModelRecording) -> ModelRecording:
    track = scoring_pool.call(track_pitch, recording.samples)
    frames = np.arange(0, len(track.f0_hz) - 1, SLOW)
    own_pitch = np.full(len(frames), np.nan)
    return replace(
        recording,
        samples=scoring_pool.call(resynthesise, recording.samples, track, frames, own_pitch),
        times_s=recording.times_s and [(s / SLOW, e / SLOW) for s, e in recording.times_s],
    )


def _has_twin(target: Target) -> bool:
    """Whether the characters have another reading in the same tones, as 行 has xíng and háng.

    The scorer judges tones alone, so it could not tell which of them was recorded.
    """
    tones = tuple(syllable.tone for syllable in target.syllables)
    words = lexicon.look_up(target.hanzi)
    return any(word.tones == tones and word.reading != target.pinyin for word in words)
