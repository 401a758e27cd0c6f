"""The pitch range that both methods measure against, and a contour without gaps."""

from collections.abc import Sequence

import numpy as np

from webapp.audio.resynthesis import Doubles
from webapp.scoring.contours import Rime
from webapp.scoring.voice import MIN_SPAN_ST, VoiceProfile


def pitch_range(rimes: Sequence[Rime], profile: VoiceProfile | None) -> tuple[VoiceProfile, bool]:
    """The speaker's range if enough of their speech is known, or the recording's; and which.

    Tang and Yin take the minimum and maximum, which one octave error would ruin. These are the
    5th and 95th percentiles, and never so close that a flat voice is stretched to full scale.
    """
    if profile is not None and profile.is_settled:
        return profile, True
    pitch_st = np.concatenate([rime.pitch_st for rime in rimes])
    known = pitch_st[~np.isnan(pitch_st)]
    if not len(known):
        return VoiceProfile(), False
    low, high = np.percentile(known, [5, 95]).tolist()
    return VoiceProfile((low + high) / 2, max(high - low, MIN_SPAN_ST)), False


def voiced_contour(rime: Rime, voice: VoiceProfile) -> Doubles:
    """Semitones from the first voiced frame to the last, with gaps bridged.

    Neither paper provides for a syllable with no pitch. That is nearly always creak, so it is put
    at the bottom of the range.
    """
    known = np.flatnonzero(~np.isnan(rime.pitch_st))
    if not len(known):
        return voice.semitones([1])
    return np.interp(np.arange(known[0], known[-1] + 1), known, rime.pitch_st[known])
