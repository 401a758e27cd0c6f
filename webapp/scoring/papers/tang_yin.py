"""Tang and Yin's two graders of the neutral tone. Xu's network judges the full tones.

Every array of a model is indexed first by whether there is a voice profile, then by class. The
tone heard stays Xu's, and so is never neutral: these graders must be told what was meant.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from webapp.audio import Floats
from webapp.audio.resynthesis import Doubles
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target
from webapp.scoring.judgement import Fault, Judgement
from webapp.scoring.networks import softmax
from webapp.scoring.papers import xu
from webapp.scoring.papers.mixture import Mixture
from webapp.scoring.papers.neutral_features import (
    CLASSES,
    LENGTH_RATIO,
    START,
    class_of,
    features_of,
)
from webapp.scoring.papers.perceptron import Perceptron
from webapp.scoring.papers.pitch_range import pitch_range
from webapp.scoring.result import Verdict
from webapp.scoring.segmentation import Segmented
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile

ClassModel = Mapping[str, Floats]

# The order of the perceptrons' outputs.
VERDICTS: tuple[Verdict, ...] = ("correct", "wrong", "faulty")
LONGEST_LONE_NEUTRAL_S = 0.2
PLAIN_FAULT_SPREADS = 1.0


def two_thresholds(
    neutral: float, own: float, thresholds: Floats | Doubles
) -> tuple[Verdict, float]:
    """Section 3's rule on the log densities of the neutral and own-tone models.

    The paper gives no confidence. This one grows with the margin over the thresholds that decided.
    """
    over_neutral, over_own = neutral - thresholds[0], own - thresholds[1]
    verdict: Verdict
    if over_neutral > 0:
        verdict, margin = "correct", over_neutral
    else:
        verdict, margin = "wrong" if over_own > 0 else "faulty", min(-over_neutral, abs(over_own))
    return verdict, float(1 / (1 + np.exp(-margin)))


def by_mixtures(model: ClassModel, features: Doubles) -> tuple[Verdict, float]:
    """A verdict and a confidence from a class's two mixtures and two thresholds."""
    neutral, own = (
        Mixture(*parts).log_density(features[None])[0]
        for parts in zip(model["weights"], model["means"], model["whiteners"], strict=True)
    )
    return two_thresholds(neutral, own, model["thresholds"])


def by_perceptron(model: ClassModel, features: Doubles) -> tuple[Verdict, float]:
    """A verdict and a confidence from a class's network of seven inputs and three outputs."""
    outputs = Perceptron(model["hidden"], model["output"])(features[None])[0]
    return VERDICTS[outputs.argmax()], float(softmax(outputs.astype(np.float32)).max())


@dataclass(frozen=True)
class Grader:
    """A `Method` that applies `rule` to the model stored as `name`."""

    name: str
    rule: Callable[[ClassModel, Doubles], tuple[Verdict, float]]

    def __call__(
        self, segmented: Segmented, target: Target, profile: VoiceProfile | None, models: ModelStore
    ) -> list[Judgement]:
        judgements = xu.judge(segmented, target, profile, models)
        voice, profiled = pitch_range(segmented.rimes, profile)
        before: list[int] = []
        for index, syllable in enumerate(target.syllables):
            heard = judgements[index].heard
            if judgements[index].verdict == "correct":
                before.append(heard)
                continue
            if NEUTRAL not in syllable.accepted:
                before.append(syllable.expected)
                continue
            if set(before) <= {NEUTRAL}:
                judgements[index] = _by_length(heard, segmented.rimes[index].length_s)
            else:
                where = int(profiled), CLASSES.index(class_of(before, syllable.citation))
                model = {part: array[where] for part, array in models[self.name].items()}
                features = features_of(segmented, before, voice)
                verdict, confidence = self.rule(model, features)
                fault = _fault(model, features) if verdict == "faulty" else None
                judgements[index] = Judgement(heard, verdict, confidence, fault)
            before.append(NEUTRAL)
        return judgements


GMM = Grader("tang_yin_gmm", by_mixtures)
MLP = Grader("tang_yin_mlp", by_perceptron)


def _by_length(heard: int, length_s: float) -> Judgement:
    """With no full syllable before it, a neutral has no class and lacks two of the features."""
    if length_s <= LONGEST_LONE_NEUTRAL_S:
        return Judgement(heard, "correct", 0.5)
    return Judgement(heard, "faulty", 0.5, "too_long")


def _fault(model: ClassModel, features: Doubles) -> Fault:
    """For the advice, which the paper lacks: what lies furthest from the class's good neutrals."""
    offset = (features - model["usual"]) / model["spread"]
    faults: dict[Fault, float] = {
        "too_long": -offset[LENGTH_RATIO],
        "too_high": offset[START],
        "too_low": -offset[START],
        "unclear": PLAIN_FAULT_SPREADS,
    }
    return max(faults, key=faults.__getitem__)
