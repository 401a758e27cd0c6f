"""The parts of Xu's and of Tang and Yin's methods, against answers worked out from the papers."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.stats import multivariate_normal

from webapp.audio.pitch import to_semitones
from webapp.scoring.contours import Rime
from webapp.scoring.papers import xu
from webapp.scoring.papers.levenberg_marquardt import minimise
from webapp.scoring.papers.mixture import Mixture
from webapp.scoring.papers.neutral_features import (
    CLASSES,
    PAPER_CLASSES,
    class_of,
    features_of,
    five_points,
    musical_scale,
    normalised,
)
from webapp.scoring.papers.perceptron import Perceptron
from webapp.scoring.papers.pitch_range import pitch_range, voiced_contour
from webapp.scoring.papers.tang_yin import two_thresholds
from webapp.scoring.voice import MIN_SPAN_ST, VoiceProfile

OCTAVE = VoiceProfile(centre_st=6, span_st=12, syllables=50)  # 100 to 200 Hz
NAN = np.nan


def rime(*pitch_st):
    return Rime(0.0, np.array(pitch_st, dtype=float))


def test_the_musical_scale():
    assert musical_scale([160, 320, 640]) == pytest.approx([38, 50, 62])


def test_the_range_is_normalised_from_1_to_6():
    assert normalised([100, 100 * 2**0.5, 200, 400], OCTAVE) == pytest.approx([1, 3.5, 6, 11])


def test_an_octave_error_does_not_move_the_range():
    pitch_st = np.linspace(0, 12, 101)
    clean, _ = pitch_range([rime(*pitch_st)], None)
    assert clean.semitones([1, 5]) == pytest.approx([0.6, 11.4])
    spoilt, _ = pitch_range([rime(*pitch_st, 24, -12)], None)
    assert spoilt.semitones([1, 5]) == pytest.approx([0.6, 11.4], abs=0.15)


def test_a_flat_voice_is_not_stretched():
    voice, _ = pitch_range([rime(5, 5.1, 5.2)], None)
    assert (voice.centre_st, voice.span_st) == pytest.approx((5.1, MIN_SPAN_ST))


def test_a_profile_gives_the_range_once_it_has_heard_enough():
    assert pitch_range([rime(20)], OCTAVE) == (OCTAVE, True)
    voice, profiled = pitch_range([rime(20)], VoiceProfile(6, 12, syllables=1))
    assert (voice.centre_st, profiled) == (20, False)


def test_contours_are_trimmed_and_bridged_and_creak_is_low():
    assert voiced_contour(rime(NAN, 2, NAN, 4, NAN), OCTAVE).tolist() == [2, 3, 4]
    assert voiced_contour(rime(NAN, NAN), OCTAVE).tolist() == [0]
    assert pitch_range([rime(NAN)], None) == (VoiceProfile(), False)


@pytest.mark.parametrize(
    ("changes", "points"),
    [
        ({}, [0, 4, 8, 12, 16]),
        ({6: 30}, [0, 30, 30, 12, 16]),  # exactly an eighth from two points
        ({5: 30}, [0, 30, 8, 12, 16]),  # an extremum of the second period too, but too far
        ({1: 30}, [0, 4, 8, 12, 16]),
        ({13: -9}, [0, 4, 8, -9, 16]),
        ({8: 9.5}, [0, 4, 8, 12, 16]),  # no extremum, so its two neighbours are averaged
        ({2: 30, 3: -9}, [0, -9, 8, 12, 16]),  # the nearer of two
    ],
)
def test_the_five_point_rule(changes, points):
    contour = np.arange(17.0)
    contour[list(changes)] = list(changes.values())
    assert five_points(contour) == pytest.approx(points)


@given(st.lists(st.floats(1, 6), min_size=1, max_size=40))
def test_five_points_keep_the_ends_and_the_bounds(values):
    points = five_points(np.array(values))
    assert len(points) == 5
    assert (points[0], points[4]) == (values[0], values[-1])
    assert min(values) - 1e-9 <= points.min() <= points.max() <= max(values) + 1e-9


def test_the_seven_features():
    rimes = [rime(*to_semitones([150, 200, NAN])), rime(*np.linspace(6, 0, 9)), rime(0)]
    hearing = SimpleNamespace(rimes=rimes, spans=np.array([[0, 4, 20], [22, 24, 32], [32, 33, 37]]))
    assert features_of(hearing, [1], OCTAVE) == pytest.approx([6, 2, 3.5, 2.875, 2.25, 1.625, 1])
    assert features_of(hearing, [1, 5], OCTAVE) == pytest.approx([1, 4, 1, 1, 1, 1, 1])


def test_the_paper_has_15_classes():
    assert len(set(PAPER_CLASSES)) == 15
    assert (3, 3) not in PAPER_CLASSES
    assert all(class_of([preceding], own) == (preceding, own) for preceding, own in CLASSES)


@pytest.mark.parametrize(
    ("before", "own", "wanted"),
    [([3], 3, (3, None)), ([4, 1], None, (1, None)), ([1, 5], 2, (4, 2)), ([3, 5], 1, (2, 1))],
)
def test_syllables_that_the_paper_leaves_out(before, own, wanted):
    assert class_of(before, own) == wanted


@pytest.mark.parametrize(
    ("neutral", "own", "verdict"),
    [(-1, -9, "correct"), (-1, 9, "correct"), (-3, -4, "wrong"), (-3, -6, "faulty"),
     (-2, -4, "wrong"), (-2, -5, "faulty"), (-1e6, -1e6, "faulty")],
)  # fmt: skip
def test_the_two_threshold_rule(neutral, own, verdict):
    found, confidence = two_thresholds(neutral, own, np.array([-2.0, -5.0]))
    assert found == verdict
    assert 0.5 <= confidence <= 1


def test_a_mixtures_density_is_scipys():
    rng = np.random.default_rng(0)
    weights, means, rows = np.array([0.3, 0.7]), rng.normal(size=(2, 7)), rng.normal(size=(5, 7))
    covariances = np.array([np.cov(rng.normal(size=(7, 30))) for _ in weights])
    mixture = Mixture(weights, means, np.linalg.cholesky(np.linalg.inv(covariances)))
    each = [multivariate_normal(*c).pdf(rows) for c in zip(means, covariances, strict=True)]
    assert mixture.log_density(rows) == pytest.approx(np.log(weights @ each))


def test_midpoints_of_equal_segments():
    assert xu.midpoints(np.linspace(100, 200, 21), 4) == pytest.approx([112.5, 137.5, 162.5, 187.5])
    assert xu.midpoints(np.array([1.0, 9.0, 1.0]), 1).tolist() == [9]
    assert xu.midpoints(np.array([7.0]), 3).tolist() == [7, 7, 7]


@given(*[st.integers(1, 5)] * 4)
def test_the_jacobian_matches_finite_differences(rows, inputs, units, outputs):
    rng = np.random.default_rng(rows)
    shape = Perceptron(np.empty((units, inputs + 1)), np.empty((outputs, units + 1)))
    weights = rng.normal(size=shape.hidden.size + shape.output.size)
    samples = rng.normal(size=(rows, inputs))
    slopes = approx_fprime(weights, lambda w: shape.with_weights(w)(samples).ravel())
    assert shape.with_weights(weights).jacobian(samples) == pytest.approx(
        np.atleast_2d(slopes), abs=1e-5
    )


def valley(**limits):
    """Rosenbrock's function, whose only minimum is 0 at (1, 1)."""
    return minimise(
        lambda w: np.array([10 * (w[1] - w[0] ** 2), 1 - w[0]]),
        lambda w: np.array([[-20 * w[0], 10], [-1, 0]]),
        np.array([-1.2, 1.0]),
        **limits,
    )


def test_the_minimum_is_found():
    assert valley(goal=1e-20).weights == pytest.approx([1, 1])


def test_training_stops_at_the_first_epoch_under_the_goal():
    solution = valley()
    errors = [valley(epochs=n).squared_error for n in range(solution.epochs + 1)]
    assert errors[-2] >= 0.01 > errors[-1] == solution.squared_error
    assert (np.diff(errors) < 0).all()


def test_training_stops_after_200_epochs():
    def errors_of(weights):
        return 1e30 * weights**40

    solution = minimise(errors_of, lambda w: np.diag(40 * errors_of(w) / w), np.array([100.0]))
    assert solution.epochs == 200
    assert solution.squared_error > 0.01


def test_training_stops_when_nothing_helps():
    solution = minimise(lambda w: w - [1, 3], lambda w: np.ones((2, 1)), np.zeros(1))
    assert solution.epochs < 10
    assert (solution.weights[0], solution.squared_error) == pytest.approx((2, 2))


def test_xus_network_learns_the_tones_from_hertz():
    rng = np.random.default_rng(0)
    shapes = np.array([[5, 5, 5], [3, 3.5, 5], [2, 1, 4], [5, 3.5, 1]])
    tones = rng.integers(1, 5, 180)
    hz = 150 + 25 * shapes[tones - 1] + rng.normal(0, 4, (180, 3)) + rng.normal(0, 15, (180, 1))
    network = xu.fit_network(hz[:120], tones[:120], rng, units=4)
    assert np.mean(tones[120:] == xu.recognised(network(hz[120:]))) > 0.95


@pytest.mark.parametrize(("inputs", "tones"), [([], []), ([[1.0]], [5]), ([[NAN]], [1])])
def test_xus_network_refuses_tokens_that_it_cannot_learn(inputs, tones):
    with pytest.raises(ValueError, match="tone of 1 to 4"):
        xu.fit_network(np.array(inputs), tones, np.random.default_rng(0))
