"""Follow a recording as it arrives: its pitch so far, and whether the speaker has finished.

Every chunk costs the same, because only the last `MEMORY_S` seconds are looked at again.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from webapp.audio import MAX_RECORDING_S, SAMPLE_RATE, Floats
from webapp.audio.autocorrelation import voice_spectra
from webapp.audio.frames import HOP, HOP_S
from webapp.audio.pitch import track_spectra

MAX_WAIT_S = 20.0
MEMORY_S = 4.0
CONTEXT_FRAMES = 12
UNFINISHED_FRAMES = 3  # Half the pitch window: these frames still wait for samples.

DIGITAL_SILENCE_DB = -90.0
FAINTEST_VOICE_DB = -65.0
QUIET_ROOM_DB = -55.0
BELOW_PEAK_DB = 25.0
NOISE_PERCENTILE = 20
NOISE_RISE_DB_PER_S = 3.0
ABOVE_NOISE_DB = 8.0
SPEAKER_ABOVE_NOISE_DB = 12.0
CLEARLY_ABOVE_NOISE_DB = 17.0
SHORTEST_FAINT_SPEECH_S = 0.15
SHORTEST_VOWEL_FRAMES = 6
SYLLABLE_REACH_FRAMES = 7
SYLLABLE_DIP_DB = 2.5
HALTING_S = 0.8
DRIFT_FRAMES = 10  # As the noise changes, the end of the speech moves by less than a syllable.
BRISK_PATIENCE_S = 0.45
FLUENT_PATIENCE_S = 1.0
HALTING_PATIENCE_S = 2.0
SHORTEST_WHISPER_FRAMES = 20
WHISPER_PATIENCE_S = 2.5  # A breath before speaking looks the same, and needs this long.

_NO_FRAMES = tuple(values[:0] for values in voice_spectra(np.zeros(0, np.float32)))


@dataclass(frozen=True)
class Progress:
    """What one chunk adds.

    `f0_hz` continues the frames of earlier chunks, NaN where there is no voice. `speech_start_s`
    is None until someone speaks, and moves on if that proves to have been the background.
    """

    f0_hz: Floats
    speech_start_s: float | None
    finished: bool


class _Checked(NamedTuple):
    """Whether a part of the samples held it all, when the speech ended at the frame `offset`."""

    offset: int
    part: slice
    is_whole: bool


class Listener:
    """Listens for an utterance of so many syllables.

    `is_whole` says whether a slice of the samples reaches the last syllable. Without it they are
    counted by level alone, which takes one slow syllable in five for two. `brisk` is for reading
    against the clock, and stops as soon as every syllable has been heard.
    """

    def __init__(
        self,
        syllables: int,
        is_whole: Callable[[slice], bool] | None = None,
        *,
        brisk: bool = False,
    ) -> None:
        self._syllables = syllables
        self._is_whole = is_whole
        self._brisk = brisk
        self._margin_s = min(0.3 + 0.1 * syllables, 1.5)
        self._checked: _Checked | None = None
        self._whisper_end: int | None = None
        self._samples = np.zeros(0, np.float32)
        self._context = _NO_FRAMES  # The spectra and levels of the last few frames.
        self._received = 0
        self._frames = 0
        self._level_db = np.zeros(0, np.float32)
        self._voiced = np.zeros(0, bool)
        self._noise_db = 0.0
        self._peak_db = -math.inf
        self._vowels: dict[int, float] = {}  # The loudest frame of each, and its level.
        self._onset = 0
        self._offset = 0

    def hear(self, chunk: Floats) -> Progress:
        """Take the next samples, however many."""
        f0_hz, level_db = self._new_frames(chunk)
        self._remember(f0_hz, level_db)
        if len(self._level_db):
            self._follow_noise(len(f0_hz) * HOP_S)
            self._find_speech()
            self._find_whisper()
        audible = level_db > self._noise_db + ABOVE_NOISE_DB
        start_s = self._onset * HOP_S if self._spoken() else None
        return Progress(np.where(audible, f0_hz, np.float32("nan")), start_s, self._finished())

    def utterance(self) -> slice:
        """The samples worth judging: the speech with a margin, or all if none was found.

        If syllables were missing in the last pause, that pause is kept: they may have been too
        soft to tell from the room by their level.
        """
        if not self._spoken():
            return slice(0, None)
        if not (checked := self._checked_in_this_pause()):
            return self._speech()
        if self._syllables > 1 and not checked.is_whole:
            return slice(checked.part.start, self._received)
        return checked.part  # These very samples have been measured.

    def _speech(self) -> slice:
        margin = round(self._margin_s * SAMPLE_RATE)
        return slice(max(self._onset * HOP - margin, 0), self._offset * HOP + margin)

    def _new_frames(self, chunk: Floats) -> tuple[Floats, Floats]:
        """Pitch and level of the frames that this chunk completes, tracked with some context."""
        first = max(self._frames - UNFINISHED_FRAMES, 0)
        self._received += len(chunk)
        self._samples = np.concatenate([self._samples, chunk])[first * HOP - self._received :]
        count = self._received // HOP - UNFINISHED_FRAMES + 1 - self._frames
        if count <= 0:
            return chunk[:0], chunk[:0]
        spectra, level_db = (
            np.concatenate([earlier, later[self._frames - first :]])
            for earlier, later in zip(self._context, voice_spectra(self._samples), strict=True)
        )
        self._frames += count
        new = slice(-UNFINISHED_FRAMES - count, -UNFINISHED_FRAMES)
        context = slice(new.stop - CONTEXT_FRAMES, new.stop)
        self._context = spectra[context], level_db[context]
        if self._is_background(level_db[new]):
            return np.full(count, np.nan, np.float32), level_db[new]
        return track_spectra(spectra, level_db).f0_hz[new], level_db[new]

    def _is_background(self, level_db: Floats) -> bool:
        """Whether frames can be neither drawn nor speech, so that their pitch is not needed.

        The noise alone cannot say: in a recording that opens with speech, it starts too high.
        """
        faint_db = max(self._peak_db - BELOW_PEAK_DB, QUIET_ROOM_DB)
        return bool(level_db.max() < min(self._noise_db + ABOVE_NOISE_DB, faint_db))

    def _remember(self, f0_hz: Floats, level_db: Floats) -> None:
        # A microphone that is waking up sends zeros, which say nothing about the room.
        if not len(self._level_db):
            awake = np.logical_or.accumulate(level_db > DIGITAL_SILENCE_DB)
            f0_hz, level_db = f0_hz[awake], level_db[awake]
        kept = round(MEMORY_S / HOP_S)
        self._level_db = np.concatenate([self._level_db, level_db])[-kept:]
        self._voiced = np.concatenate([self._voiced, ~np.isnan(f0_hz)])[-kept:]

    def _follow_noise(self, elapsed_s: float) -> None:
        """Once speech has begun the estimate rises slowly, or a long phrase would become noise."""
        quiet_db = float(np.sort(self._level_db)[len(self._level_db) * NOISE_PERCENTILE // 100])
        ceiling_db = self._noise_db + NOISE_RISE_DB_PER_S * elapsed_s if self._vowels else 0.0
        self._noise_db = min(quiet_db, ceiling_db)

    def _find_speech(self) -> None:
        """Speech is voiced for longer than a click, and nearer the loudest voice than the noise."""
        first = self._frames - len(self._level_db)
        level_db = self._level_db
        lowest_db = max(self._noise_db + ABOVE_NOISE_DB, FAINTEST_VOICE_DB)
        sustained = _runs_of(SHORTEST_VOWEL_FRAMES, self._voiced & (level_db > lowest_db))
        if not sustained.any():
            return
        self._peak_db = max(self._peak_db, float(level_db[sustained].max()))
        threshold_db = max((self._peak_db + self._noise_db) / 2, self._peak_db - BELOW_PEAK_DB)
        speech = sustained & (level_db > threshold_db)
        if not speech.any():
            return

        settled = first + SYLLABLE_REACH_FRAMES if len(level_db) * HOP_S >= MEMORY_S else 0
        earlier = {at: db for at, db in self._vowels.items() if at < settled and db > threshold_db}
        recent = {first + at: float(level_db[at]) for at in _vowel_peaks(level_db, speech)}
        self._vowels = earlier | {at: db for at, db in recent.items() if at >= settled}
        frames = first + np.flatnonzero(speech)
        self._onset = min(self._onset, int(frames[0])) if earlier else int(frames[0])
        self._offset = int(frames[-1])

    def _find_whisper(self) -> None:
        """A sound of a syllable's length, well above the room, in a recording with no voice."""
        if self._spoken():
            return
        loud = self._level_db > max(self._noise_db + SPEAKER_ABOVE_NOISE_DB, FAINTEST_VOICE_DB)
        lasting = np.flatnonzero(_runs_of(SHORTEST_WHISPER_FRAMES, loud))
        if len(lasting):
            self._whisper_end = self._frames - len(loud) + int(lasting[-1])

    def _spoken(self) -> bool:
        """A voice that barely tops the noise, or tops it only briefly, is part of the room."""
        lasting = (self._offset - self._onset) * HOP_S >= SHORTEST_FAINT_SPEECH_S
        needed_db = SPEAKER_ABOVE_NOISE_DB if lasting else CLEARLY_ABOVE_NOISE_DB
        return bool(self._vowels) and self._peak_db >= self._noise_db + needed_db

    def _finished(self) -> bool:
        if self._received >= MAX_RECORDING_S * SAMPLE_RATE:
            return True
        if not self._spoken():
            since_whisper_s = (self._frames - (self._whisper_end or self._frames)) * HOP_S
            return self._frames * HOP_S >= MAX_WAIT_S or since_whisper_s >= WHISPER_PATIENCE_S
        silent_s = (self._frames - self._offset) * HOP_S
        # The check waits for the margin, so that it measures the very samples that will be judged.
        soonest_s = BRISK_PATIENCE_S if self._brisk else min(self._margin_s, FLUENT_PATIENCE_S)
        return silent_s >= soonest_s and silent_s >= self._patience_s()

    def _patience_s(self) -> float:
        """The silence that ends the attempt: longer in a phrase, and when more should follow."""
        if self._peak_db < self._noise_db + CLEARLY_ABOVE_NOISE_DB:
            return 3.0
        is_whole = self._has_heard_all()  # Even of one syllable: it does most of a verdict's work.
        if self._syllables == 1:
            return 0.65
        if not is_whole:
            return HALTING_PATIENCE_S
        if self._brisk:
            return BRISK_PATIENCE_S
        if np.diff(list(self._vowels), prepend=self._onset).max() * HOP_S > HALTING_S:
            return HALTING_PATIENCE_S
        return min(0.5 + 0.1 * self._syllables, FLUENT_PATIENCE_S)

    def _has_heard_all(self) -> bool:
        """Checked once in each pause."""
        if self._is_whole is None:
            return len(self._vowels) >= self._syllables
        if not (checked := self._checked_in_this_pause()):
            speech = self._speech()
            part = slice(speech.start, min(speech.stop, self._received))
            checked = self._checked = _Checked(self._offset, part, self._is_whole(part))
        return checked.is_whole

    def _checked_in_this_pause(self) -> _Checked | None:
        checked = self._checked
        return checked if checked and abs(checked.offset - self._offset) <= DRIFT_FRAMES else None


def find_utterance(samples: Floats, syllables: int) -> slice:
    """`Listener.utterance` for a recording that arrives all at once."""
    listener = Listener(syllables)
    for start in range(0, len(samples), SAMPLE_RATE // 2):
        listener.hear(samples[start : start + SAMPLE_RATE // 2])
    return listener.utterance()


def _runs_of(least: int, frames: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The runs that are at least so long. SciPy's `binary_opening` takes ten times as long."""
    window = np.ones(least)
    ends = np.convolve(frames, window)[: len(frames)] == least
    return np.convolve(ends, window)[least - 1 :] > 0


def _vowel_peaks(level_db: Floats, speech: NDArray[np.bool_]) -> list[int]:
    """The loudest frames between dips in level: about one for each syllable."""
    speech_db = np.where(speech, level_db, -np.inf)
    loudest = speech & (speech_db == maximum_filter1d(speech_db, 2 * SYLLABLE_REACH_FRAMES + 1))
    peaks: list[int] = []
    for at in map(int, np.flatnonzero(loudest)):
        between_db = level_db[peaks[-1] if peaks else at : at + 1]
        if not peaks or between_db.min() < min(between_db[0], between_db[-1]) - SYLLABLE_DIP_DB:
            peaks.append(at)
        elif between_db[-1] > between_db[0]:
            peaks[-1] = at
    return peaks
