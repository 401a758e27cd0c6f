"""Speech with known syllable times, and plans for saying it differently."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import soxr
from numpy.typing import ArrayLike, NDArray

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP
from webapp.audio.pitch import PitchTrack, to_semitones, track_pitch
from webapp.audio.resynthesis import Doubles, resynthesise
from webapp.scoring.alignment import Alignment
from webapp.scoring.features import Spans
from webapp.scoring.voice import VoiceProfile

STEP = 2 * HOP
WELL_VOICED = 0.7  # The share of a rime that must have a pitch, for resynthesis to change its tone.


@dataclass(frozen=True)
class Utterance:
    """Aligned speech. `voice` is the speaker's range over all their recordings."""

    samples: Floats
    track: PitchTrack
    alignment: Alignment
    spellings: tuple[str, ...]
    tones: tuple[int, ...]
    speaker: str = ""
    voice: VoiceProfile = field(default_factory=VoiceProfile)

    @property
    def spans(self) -> Spans:
        """Start, rime start and end of each syllable, in steps."""
        return self.alignment.spans

    def voiced_share(self, index: int) -> float:
        """How much of a syllable's rime has a pitch."""
        return float(self.track.voiced[rime_frames(self.spans, index)].mean())

    def part(self, first: int, last: int, *, margin: int) -> Utterance:
        """Syllables `first` up to `last`, with at most `margin` steps of any silence around."""
        edges = np.concatenate([[0], self.spans[:, ::2].ravel(), [len(self.alignment.phones)]])
        start = max(edges[2 * first + 1] - margin, edges[2 * first])
        end = min(edges[2 * last] + margin, edges[2 * last + 1])
        return replace(
            self,
            samples=self.samples[start * STEP : end * STEP],
            track=self.track.cut(2 * start, 2 * end + 1),
            alignment=Alignment(self.spans[first:last] - start, self.alignment.phones[start:end]),
            spellings=self.spellings[first:last],
            tones=self.tones[first:last],
        )


def rime_frames(spans: Spans, index: int) -> slice:
    """The pitch frames of a syllable's rime."""
    return slice(2 * spans[index, 1], 2 * spans[index, 2])


def joined(parts: Sequence[Utterance]) -> Utterance:
    """One speaker's utterances, end to end."""
    lengths = [len(part.alignment.phones) for part in parts]
    pieces = [np.resize(p.samples, n * STEP) for p, n in zip(parts, lengths, strict=True)]
    fade = np.linspace(0, 1, 80, dtype=np.float32)
    for piece in pieces:
        piece[: len(fade)] *= fade
        piece[-len(fade) :] *= fade[::-1]
    samples = np.concatenate(pieces)
    offsets = np.cumsum([0, *lengths[:-1]])
    return replace(
        parts[0],
        samples=samples,
        track=track_pitch(samples),
        alignment=Alignment(
            np.vstack([part.spans + offset for part, offset in zip(parts, offsets, strict=True)]),
            np.concatenate([part.alignment.phones for part in parts]),
        ),
        spellings=sum((part.spellings for part in parts), ()),
        tones=sum((part.tones for part in parts), ()),
    )


@dataclass(frozen=True)
class Plan:
    """A new way to say an utterance. Every change returns a copy.

    `frames` has a row for each pitch frame: the source frame, the pitch in semitones (NaN leaves
    the sound as it is) and a gain in dB. `grades` are what the syllables then are.
    """

    utterance: Utterance
    spans: Spans
    frames: Doubles
    grades: tuple[int, ...]
    formants: float = 1.0

    @classmethod
    def of(cls, utterance: Utterance) -> Plan:
        """The plan that changes nothing."""
        pitch_st = to_semitones(utterance.track.f0_hz[: 2 * len(utterance.alignment.phones)])
        frames = np.column_stack([np.arange(len(pitch_st)), pitch_st, np.zeros(len(pitch_st))])
        return cls(utterance, utterance.spans, frames, utterance.tones)

    @property
    def pitch_st(self) -> Doubles:
        """The planned pitch in each frame."""
        return self.frames[:, 1]

    @property
    def rime_steps(self) -> NDArray[np.int_]:
        """The length of each rime."""
        return self.spans[:, 2] - self.spans[:, 1]

    def level_db(self, index: int) -> Doubles:
        """The planned level in each frame of a rime."""
        source, _, gain_db = self.frames[rime_frames(self.spans, index)].T
        return np.asarray(self.utterance.track.level_db[source.astype(int)] + gain_db)

    def loudness_db(self, index: int) -> float:
        """The planned peak level of a rime."""
        return float(self.level_db(index).max())

    def retimed(self, rime_steps: ArrayLike, onset_scale: ArrayLike = 1.0) -> Plan:
        """With rimes of these lengths, and initial consonants stretched by `onset_scale`."""
        old = np.concatenate([[0], self.spans.ravel(), [len(self.frames) // 2]])
        lengths = np.diff(old)
        lengths[1::3] = np.ceil(lengths[1::3] * np.asarray(onset_scale) - 0.5)
        lengths[2::3] = np.maximum(np.round(np.asarray(rime_steps)), 2)
        new = np.append(0, np.cumsum(lengths))
        wanted = np.interp(np.arange(2 * new[-1]), 2 * new, 2 * old)
        return replace(self, spans=new[1:-1].reshape(-1, 3), frames=_rows_at(self.frames, wanted))

    def repitched(self, pitch_st: Doubles) -> Plan:
        """With this pitch in every frame."""
        return replace(
            self, frames=np.column_stack([self.frames[:, 0], pitch_st, self.frames[:, 2]])
        )

    def with_rime(
        self, index: int, grade: int, pitch_st: Doubles, gain_db: Doubles | float
    ) -> Plan:
        """With one rime's pitch replaced and its gain changed; a voiced onset glides into it."""
        frames = self.frames.copy()
        rime = rime_frames(self.spans, index)
        frames[rime, 1] = pitch_st
        frames[rime, 2] += gain_db
        onset = slice(2 * self.spans[index, 0], rime.start)
        before = frames[onset.start - 1, 1] if index else np.nan
        glide = np.linspace(np.nan_to_num(before, nan=pitch_st[0]), pitch_st[0], len(frames[onset]))
        frames[onset, 1] = np.where(np.isnan(frames[onset, 1]), np.nan, glide)
        frames[onset, 2] += np.mean(gain_db) / 2
        if index == len(self.spans) - 1:
            frames[rime.stop :, 1] += pitch_st[-1] - frames[rime.stop :, 1]
            frames[rime.stop :, 2] = frames[rime.stop - 1, 2]
        grades = (*self.grades[:index], grade, *self.grades[index + 1 :])
        return replace(self, frames=frames, grades=grades)

    def phones(self) -> NDArray[np.int_]:
        """The phone in each step."""
        return np.asarray(self.utterance.alignment.phones[(self.frames[1::2, 0] // 2).astype(int)])

    def spoken(self) -> Floats:
        """The samples. Formants move by resampling, which the resynthesis allows for."""
        count = len(self.frames)
        rows = _rows_at(self.frames, np.arange(round(count * self.formants) + 1) / self.formants)
        source, pitch_st, gain_db = rows.T
        utterance = self.utterance
        samples = resynthesise(
            utterance.samples,
            utterance.track,
            source,
            pitch_st - 12 * np.log2(self.formants),
            gain_db,
        )
        if self.formants != 1:
            samples = soxr.resample(samples, SAMPLE_RATE * self.formants, SAMPLE_RATE, "LQ")
        return np.resize(samples, count * HOP)


def _rows_at(rows: Doubles, positions: Doubles) -> Doubles:
    """Rows interpolated at fractional positions; beside a NaN, the nearest row."""
    nearest = rows[np.minimum(positions.round().astype(int), len(rows) - 1)]
    smooth = np.column_stack([np.interp(positions, np.arange(len(rows)), c) for c in rows.T])
    return np.where(np.isnan(smooth), nearest, smooth)
