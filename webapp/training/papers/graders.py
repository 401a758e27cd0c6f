"""Tang and Yin's mixtures, thresholds and perceptrons, one set for each class."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.neural_network import MLPClassifier

from webapp.audio import Floats
from webapp.audio.resynthesis import Doubles
from webapp.scoring.papers.mixture import Mixture
from webapp.scoring.papers.neutral_features import CLASSES, NeutralClass
from webapp.scoring.papers.perceptron import Perceptron
from webapp.scoring.papers.tang_yin import VERDICTS
from webapp.training.papers.neutrals import Token

Marks = NDArray[np.int_]  # indices into VERDICTS
Fit = Callable[[Doubles, Marks, int], dict[str, Any]]

CORRECT, WRONG, FAULTY = (VERDICTS.index(v) for v in ("correct", "wrong", "faulty"))
ENOUGH = 20
# Sizes were chosen on speakers left out of training; docs/papers.md has the figures.
COMPONENTS = 4
VARIANCE_FLOOR = 0.1
HIDDEN_UNITS = 8
WEIGHT_DECAY = 0.5


def can_be_fitted(tokens: Sequence[Token]) -> bool:
    """Whether there are enough tokens with each mark."""
    counts = Counter(token.verdict for token in tokens)
    return all(counts[verdict] >= ENOUGH for verdict in VERDICTS)


def members(tokens: Sequence[Token], of: NeutralClass) -> Sequence[Token]:
    """A class's tokens. With too few it borrows those after the same tone, and then all.

    The paper instead sets such a class's thresholds to 0.6, on a scale that it does not state.
    """
    preceding, own = of
    after = [token for token in tokens if token.preceding == preceding]
    exact = [token for token in after if own is None or token.own in (own, None)]
    return next(filter(can_be_fitted, [exact, after]), tokens)


def for_classes(fit: Fit, tokens: Sequence[Token], rng: np.random.Generator) -> dict[str, Floats]:
    """A model's arrays, indexed by whether there is a profile and then by class."""
    fitted: list[list[dict[str, Any]]] = [[], []]
    for each in CLASSES:
        own = members(tokens, each)
        marks = np.array([VERDICTS.index(token.verdict) for token in own])
        for profiled, classes in enumerate(fitted):
            features = np.array([token.features[profiled] for token in own])
            good = features[marks == CORRECT]
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model = fit(features, marks, int(rng.integers(2**31)))
            classes.append({**model, "usual": good.mean(0), "spread": good.std(0) + 1e-3})
    return {
        part: np.array([[model[part] for model in classes] for classes in fitted], np.float32)
        for part in fitted[0][0]
    }


def fit_mixtures(
    features: Doubles, marks: Marks, seed: int, components: int = COMPONENTS
) -> dict[str, Any]:
    """The neutral and own-tone mixtures, by k-means and then EM, and their two thresholds."""
    mixtures = []
    for mark in (CORRECT, WRONG):
        found = GaussianMixture(
            components, init_params="kmeans", reg_covar=VARIANCE_FLOOR, random_state=seed
        ).fit(features[marks == mark])
        mixtures.append(Mixture(found.weights_, found.means_, found.precisions_cholesky_))
    neutral, own = (mixture.log_density(features) for mixture in mixtures)
    parts = {part: [vars(mixture)[part] for mixture in mixtures] for part in vars(mixtures[0])}
    return {**parts, "thresholds": best_thresholds(neutral, own, marks)}


def best_thresholds(neutral: Doubles, own: Doubles, marks: Marks) -> Doubles:
    """The pair, among the percentiles of each log density, that agrees with the most marks."""
    first, second = (np.percentile(density, np.arange(101)) for density in (neutral, own))
    passed = neutral > first[:, None]
    right_if_failed = np.where(own > second[:, None], WRONG, FAULTY) == marks
    agreed = (passed & (marks == CORRECT)).sum(1)[:, None] + ~passed @ right_if_failed.T.astype(int)
    row, column = np.unravel_index(agreed.argmax(), agreed.shape)
    return np.array([first[row], second[column]])


def fit_perceptron(
    features: Doubles, marks: Marks, seed: int, units: int = HIDDEN_UNITS
) -> dict[str, Any]:
    """A network with an output for each mark. L-BFGS follows the back-propagated gradient."""
    mean, spread = features.mean(0), features.std(0) + 1e-6
    found = MLPClassifier(
        (units,), "logistic", solver="lbfgs", alpha=WEIGHT_DECAY, random_state=seed
    ).fit((features - mean) / spread, marks)
    layers = zip(found.coefs_, found.intercepts_, strict=True)
    network = Perceptron(*(np.column_stack([weights.T, bias]) for weights, bias in layers))
    return vars(network.unscaled(mean, spread))
