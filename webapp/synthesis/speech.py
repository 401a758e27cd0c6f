"""Say a target, with exactly the melody that the chart draws."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct, idct

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP, HOP_S, decibels
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target
from webapp.scoring.melody import Melody, phrase_melody
from webapp.scoring.store import ModelStore, installed_models
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.network import LEVELS, predict
from webapp.synthesis.sounds import GLOTTAL, Said, frame_inputs, has_catch, rime_contexts, sounds_of
from webapp.synthesis.vocoder import ENVELOPE_HZ, Frames, vocode

MAN = VoiceProfile(5.0, 11.0)  # 97 to 183 Hz.
WOMAN = VoiceProfile(15.5, 10.5)  # 181 to 332 Hz, a little below the speaker's own.
CHILD = VoiceProfile(19.5, 10.5)  # 228 to 418 Hz.
VOICES = {"woman": WOMAN, "man": MAN, "child": CHILD}
# Formants rise as the throat gets shorter. These are their ratios to the speaker's in each range.
FORMANTS = {MAN.centre_st: 0.85, WOMAN.centre_st: 1.0, CHILD.centre_st: 1.14}

SLOW = 0.65
PACES = (0.4, 1.5)  # Beyond these, syllables are unlike any that the network has heard.
MARGIN_S = 0.08  # Before and after the speech, for its first burst and its dying away.
CATCH_S = 0.03
LOUDEST_RMS = 0.22
PEAK = 0.9
# Echo and compression make the recordings measure breathier than they sound. The share of noise
# is raised to this power, and a vowel is at least this periodic at `PERIODICITY_HZ`.
CLEANNESS = 1.6
LEAST_PERIODICITY = (0.995, 0.95, 0.7, 0.4, 0.2, 0.1)
# Aspiration may run this far into a rime. After it, the melody must be heard.
ASPIRATION_S = 0.02
# The speaker's low tones fade into creak. The voice stays within this of a rime's loudest frame.
DEEPEST_FADE_DB = 16.0
DYING_FRAMES = 3
# Averaging dulls the release of p, t and k towards h. It is put back where the sound rises fastest.
BURST_DB = 8.0
# Her neutral tones all end a word said alone. Within a phrase they must be lighter than that.
NEUTRAL_DB = -2.5


@dataclass(frozen=True)
class Speech:
    """Samples at `SAMPLE_RATE`, and the melody that they follow, on their own clock."""

    samples: Floats
    melody: Melody

    @property
    def times_s(self) -> list[tuple[float, float]]:
        """When each syllable starts and ends."""
        return [(round(start, 3), round(end, 3)) for start, _, end in self.melody.times_s.tolist()]


def speak(
    target: Target,
    tones: Sequence[int] | None = None,
    *,
    voice: VoiceProfile = WOMAN,
    pace: float = 1.0,
    models: ModelStore | None = None,
) -> Speech:
    """The target in the built-in voice. The same arguments always give the same samples.

    `tones` (1 to 5, one for each syllable) are said in place of the right ones. `voice` is one of
    `VOICES` or any other range, and the formants follow its height. A `pace` of 1 is a teacher's.

    >>> speak(parse_target("你好"), voice=MAN, pace=SLOW).samples
    """
    if not PACES[0] <= pace <= PACES[1]:
        raise ValueError(f"The pace must be from {PACES[0]} to {PACES[1]}.")
    melody = phrase_melody(target, tones, models).paced(pace)
    return speak_melody(target, melody, voice=voice, models=models)


def speak_melody(
    target: Target, melody: Melody, *, voice: VoiceProfile = WOMAN, models: ModelStore | None = None
) -> Speech:
    """The target's sounds with any pitch and lengths."""
    model = (models or installed_models())["voice"]
    melody = melody.delayed(MARGIN_S - melody.times_s[0, 0])
    starts_s, _, ends_s = melody.times_s.T
    formants = float(np.interp(voice.centre_st, list(FORMANTS), list(FORMANTS.values())))
    samples = np.zeros((round((ends_s[-1] + MARGIN_S) / HOP_S) + 1) * HOP, np.float32)
    pauses = 1 + np.flatnonzero(starts_s[1:] - ends_s[:-1] > HOP_S)
    for run in np.split(np.arange(len(starts_s)), pauses):
        first = round((starts_s[run[0]] - MARGIN_S) / HOP_S)
        times_s = np.arange(first, round((ends_s[run[-1]] + MARGIN_S) / HOP_S) + 1) * HOP_S
        moved = melody.delayed(-times_s[0])
        syllables = [_said(model, target, moved, index, run) for index in run.tolist()]
        levels = melody.levels_at(np.clip(times_s, starts_s[run[0]], ends_s[run[-1]]))
        sound = vocode(_frames(model, syllables, levels, voice), formants=formants)
        samples[first * HOP :][: len(sound)] += _faded(sound)
    loudest = samples.reshape(-1, HOP).std(1).max()
    return Speech(samples * min(LOUDEST_RMS / loudest, PEAK / np.abs(samples).max()), melody)


def _said(
    model: dict[str, Floats], target: Target, melody: Melody, index: int, run: NDArray[np.intp]
) -> Said:
    """The times of a syllable's phones, within a `run` of syllables that has no pause."""
    spelling, neutral = target.syllables[index].spelling, melody.tones[index] == NEUTRAL
    start_s, rime_s, end_s = melody.times_s[index]
    if sounds_of(spelling)[0] == GLOTTAL:
        catches = has_catch(spelling) and not (neutral and index > run[0])
        rime_s = start_s + CATCH_S * catches
    shares = model["shares"][rime_contexts(spelling, final=index == run[-1])]
    inner_s = np.interp(np.cumsum(shares), [0, shares.sum()], [rime_s, end_s])
    return Said(spelling, neutral, np.array([start_s, rime_s, *inner_s]))


def _frames(
    model: dict[str, Floats],
    syllables: Sequence[Said],
    levels: NDArray[np.float64],
    voice: VoiceProfile,
) -> Frames:
    """The network's frames, sharpened, and with a clear pitch all through every rime."""
    envelope_db, periodicity, chance = predict(
        model, frame_inputs(syllables, np.clip(levels, *LEVELS))
    )
    level_db = _level_db(envelope_db)
    detail = dct(envelope_db - model["mean_db"], norm="ortho") * model["sharpening"]
    envelope_db = model["mean_db"] + idct(detail, norm="ortho")
    periodicity = 1 - (1 - periodicity) ** CLEANNESS
    voicing = np.clip(4 * chance - 1.5, 0, 1)
    for said in syllables:
        rime = slice(
            round((said.edges_s[1] + ASPIRATION_S) / HOP_S), round(said.edges_s[-1] / HOP_S)
        )
        voicing[rime] = 1
        periodicity[rime] = np.maximum(periodicity[rime], LEAST_PERIODICITY)
        floor_db = level_db[rime].max(initial=-np.inf) - DEEPEST_FADE_DB
        held = slice(rime.start, rime.stop - DYING_FRAMES)
        level_db[held] = np.maximum(level_db[held], floor_db)
        if said.spelling[0] in "ptk":
            first = round(said.edges_s[0] / HOP_S) - 4
            rises_db = np.diff(envelope_db[first : round(said.edges_s[1] / HOP_S) - 2].mean(1))
            level_db[first + 1 + rises_db.argmax()] += BURST_DB
        if said.neutral:
            corners = [rime.start - 6, rime.start, rime.stop, rime.stop + DYING_FRAMES]
            level_db += np.interp(np.arange(len(levels)), corners, [0, NEUTRAL_DB, NEUTRAL_DB, 0])
    envelope_db += (level_db - _level_db(envelope_db))[:, None]
    return Frames(envelope_db, periodicity, voicing, voice.hz(levels).astype(np.float32))


def _level_db(envelope_db: Floats) -> Floats:
    return decibels(10 ** (envelope_db / 10) @ np.gradient(ENVELOPE_HZ).astype(np.float32))


def _faded(sound: Floats) -> Floats:
    """The sound, rising out of silence and sinking into it within the margins."""
    count = round(MARGIN_S * SAMPLE_RATE)
    ramp = np.sin(np.linspace(0, np.pi / 2, count, dtype=np.float32)) ** 2
    sound[:count] *= ramp
    sound[-count:] *= ramp[::-1]
    return sound
