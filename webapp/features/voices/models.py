"""The recording to play as the model for a prompt, and what a synthetic voice may read instead."""

from dataclasses import dataclass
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
from webapp.mandarin.target import Target, readings
from webapp.messages import InputError
from webapp.scoring.result import Result
from webapp.server.scoring_pool import score, scoring_pool
from webapp.storage.database import db

MARGIN_S = 0.15
SLOW_RATE = 0.55


@dataclass(frozen=True)
class ModelRecording:
    """Someone saying the prompt well."""

    kind: Literal["teacher", "own", "native"]
    credit: str
    samples: Floats


def list_recording(prompt: Prompt) -> ModelRecording | None:
    """What the set's maker recorded for the word. It stands, whatever the scorer hears in it."""
    found = select(ListRecording.flac, Person).join(Person)
    row = db.session.execute(found.where(ListRecording.id == prompt.recording_id)).first()
    if not row:
        return None
    flac, maker = row
    kind: Literal["own", "teacher"] = "own" if maker.id == visitor().id else "teacher"
    return ModelRecording(kind, maker.name, decode(BytesIO(flac)))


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
            return ModelRecording("native", credit, spoken_part(samples, result))
    return None


def spoken_part(samples: Floats, result: Result) -> Floats:
    """A scored recording without the wait before and after."""
    start = max(round((result.syllables[0].start_s - MARGIN_S) * SAMPLE_RATE), 0)
    return samples[start : round((result.syllables[-1].end_s + MARGIN_S) * SAMPLE_RATE)]


def model_recording(prompt: Prompt) -> ModelRecording | None:
    """The best recording that there is."""
    return list_recording(prompt) or native_recording(prompt)


def slowed(samples: Floats) -> Floats:
    """The speech at `SLOW_RATE` of its speed and at its own pitch."""
    track = scoring_pool.call(track_pitch, samples)
    frames = np.arange(0, len(track.f0_hz) - 1, SLOW_RATE)
    return scoring_pool.call(resynthesise, samples, track, frames, np.full(len(frames), np.nan))


def speakable(target: Target) -> str:
    """The characters, unless a voice that sees only them may well choose another reading."""
    try:
        usual = target.hanzi and readings(target.hanzi)[0]
    except InputError:
        return ""
    is_contrast = len(lexicon.own_meanings().get(hanzi.simplified(target.hanzi), {})) > 1
    return target.hanzi if usual and usual.pinyin == target.pinyin and not is_contrast else ""


def _has_twin(target: Target) -> bool:
    """Whether the characters have another reading in the same tones, as 行 has xíng and háng.

    The scorer judges tones alone, so it could not tell which of them was recorded.
    """
    tones = tuple(syllable.tone for syllable in target.syllables)
    words = lexicon.look_up(target.hanzi)
    return any(word.tones == tones and word.reading != target.pinyin for word in words)
