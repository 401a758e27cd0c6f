"""What every scoring method says about a syllable."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from webapp.mandarin.target import Target
from webapp.scoring.result import Verdict
from webapp.scoring.segmentation import Segmented
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile

Fault = Literal["too_long", "too_high", "too_low", "trace", "narrow", "unclear"]


@dataclass(frozen=True)
class Judgement:
    """The tone heard, the verdict with a confidence from 0 to 1, and the fault if it is known."""

    heard: int
    verdict: Verdict
    confidence: float
    fault: Fault | None = None


Method = Callable[[Segmented, Target, VoiceProfile | None, ModelStore], list[Judgement]]
