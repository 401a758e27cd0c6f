"""The report's statistics against SciPy, scikit-learn and values worked out on paper."""

import csv
import random
from collections import Counter
from itertools import combinations, product

import numpy as np
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call
from scipy import stats
from scipy.spatial.distance import mahalanobis
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import NearestCentroid

from tests.support.assessments import glide, rated, speech_of, token, varied
from webapp.audio.decoding import decode
from webapp.audio.pitch import track_pitch
from webapp.audio.resynthesis import resynthesise
from webapp.drills.shares import Share
from webapp.features.clinic.tokens import new_token
from webapp.features.reports.agreement import Agreement, nominal_alpha
from webapp.features.reports.charts import Axis, Plane, contour_plane
from webapp.features.reports.confusions import Confusions
from webapp.features.reports.ellipses import Ellipse, ToneSpace
from webapp.features.reports.marks import rated_syllables
from webapp.features.reports.textgrid import textgrid
from webapp.mandarin.drill import Item

pytestmark = pytest.mark.clinic


@pytest.mark.parametrize(("hits", "total"), [(0, 9), (9, 9), (1, 1), (7, 9), (9, 36), (131, 160)])
def test_intervals_are_wilsons(hits, total):
    share = Share(hits, total)
    expected = stats.binomtest(hits, total).proportion_ci(method="wilson")
    assert (share.low, share.high) == pytest.approx(tuple(expected))


def test_a_difference_matches_one_worked_by_hand():
    # 56/70 is 0.8 (0.6918 to 0.8770), and 48/80 is 0.6 (0.4905 to 0.7004).
    low, high = 0.2 - np.hypot(0.1082, 0.1004), 0.2 + np.hypot(0.0770, 0.1095)
    assert Share(56, 70).minus(Share(48, 80)) == pytest.approx((0.2, low, high), abs=1e-4)
    assert not Share(48, 80).minus(Share(56, 70)).within_chance
    assert Share(24, 36).minus(Share(18, 36)).within_chance


@pytest.mark.parametrize("rate", [0.25, 0.5, 0.75, 0.9])
def test_an_unchanged_child_is_called_changed_about_one_time_in_twenty(rate):
    chances = stats.binom.pmf(range(37), 36, rate)
    alarms = sum(
        chances[before] * chances[after]
        for before, after in product(range(37), repeat=2)
        if not Share(after, 36).minus(Share(before, 36)).within_chance
    )
    assert 0.01 < alarms < 0.06


def test_confusions_match_scikit_learn():
    rng = np.random.default_rng(1)
    asked = rng.integers(1, 5, 80).tolist()
    machine = [tone if rng.random() < 0.7 else int(rng.integers(1, 6)) for tone in asked]
    speech = speech_of([*map(token, asked, machine, strict=True), token(5)])
    expected = confusion_matrix(asked, machine, labels=range(6))
    counts = [[speech.confusions.counts[a, b] for b in range(6)] for a in range(6)]
    assert counts == expected.tolist()
    assert (speech.accuracy, speech.neutral) == (Share(expected.trace(), 80), Share(1, 1))


def test_agreement_matches_scikit_learn_where_raters_judged_different_tokens():
    rng = np.random.default_rng(1)
    asked = rng.integers(1, 5, 90)
    machine, *heard = (
        np.where(rng.random(90) < 0.7, asked, rng.integers(least, 5, 90)) for least in (1, 0, 0, 0)
    )
    judged = rng.random((3, 90)) < [[1], [0.8], [0.6]]
    tokens = list(map(token, asked.tolist(), machine.tolist(), strict=True))
    for name, tones, did in zip("ABC", heard, judged, strict=True):
        for at in np.flatnonzero(did):
            rated(tokens[at], name, tones[at])
    found = Agreement([syllable for each in tokens for syllable in rated_syllables(each)])

    def check(pair, one, other):
        assert pair.same == Share(np.sum(one == other), len(one))
        assert pair.kappa.low < pair.kappa.value == pytest.approx(cohen_kappa_score(one, other))

    for rater, tones, did in zip(found.raters, heard, judged, strict=True):
        check(found.with_machine[rater], tones[did], machine[did])
        assert found.accuracy(rater) == Share(np.sum((tones == asked)[did]), did.sum())
    for a, b in combinations(range(3), 2):
        both = judged[a] & judged[b]
        check(
            found.between_raters[found.raters[a], found.raters[b]], heard[a][both], heard[b][both]
        )
    outvoted = judged[1] & judged[2] & (heard[1] == heard[2])
    most = np.where(outvoted, heard[1], heard[0])
    check(found.overall, most, machine)
    passed = (machine == asked)[most != asked]
    assert found.passed_by_machine(correct_by_ear=False) == Share(passed.sum(), len(passed))


def test_alpha_matches_one_worked_on_paper():
    # Of 9 labels that can be paired, 4 are 1, 4 are 2 and 1 is 3: 48 of their 72 pairs differ.
    # Within units, the pairs that differ weigh 0, 4 / 2, 0 and 2, which is 4 of 9.
    units = [[1, 1], [1, 1, 2], [2, 2], [2, 3], [4], []]
    assert nominal_alpha(units) == pytest.approx(1 - (4 / 9) / (48 / 72))
    assert nominal_alpha([[1, 1], [2]]) is None


def test_alpha_is_fleisss_kappa_corrected_for_size_when_all_raters_judge_all():
    rng = np.random.default_rng(3)
    labels = np.where(
        rng.random((50, 4)) < 0.6, rng.integers(0, 5, (50, 1)), rng.integers(0, 5, (50, 4))
    )
    counts = np.eye(5)[labels].sum(1)
    agreeing, chance = (
        (counts * (counts - 1)).sum(1).mean() / 12,
        np.sum((counts.sum(0) / 200) ** 2),
    )
    kappa = (agreeing - chance) / (1 - chance)
    assert nominal_alpha(labels.tolist()) == pytest.approx(kappa + (1 - kappa) / 200)


def test_there_is_no_kappa_without_variety():
    assert Confusions(Counter({(1, 1): 36})).kappa is None
    assert Confusions(Counter()).kappa is None


def test_chance_follows_an_unbalanced_list():
    speech = speech_of([token(tone, 1) for tone in [1] * 30 + [2, 3, 4] * 2])
    assert speech.chance == speech.accuracy.rate == pytest.approx(30 / 36)
    assert not speech.above_chance


def test_pitch_and_length_of_straight_glides():
    rises = [token(2, pitch_st=glide([-5, 5], 41)) for _ in range(3)]
    creak = token(3, pitch_st=[np.nan] * 20)
    speech = speech_of([*rises, creak])
    assert speech.range_st == pytest.approx(9, abs=0.05)
    assert speech.centre_st == pytest.approx(18, abs=0.05)
    assert speech.by_tone[2].movement_st == pytest.approx(9, abs=0.05)
    assert speech.space.points[2][0] == pytest.approx([-4.5, 4.5], abs=0.05)
    assert speech.by_tone[2].length_quartiles_s == pytest.approx([0.41] * 3)
    assert (len(speech.said), len(speech.pitched)) == (4, 3)
    assert not speech.space


@pytest.mark.filterwarnings("ignore:self.within_class_std_dev_")
def test_length_alone_matches_a_nearest_centroid_left_one_out():
    speech = speech_of(varied(40))
    tones = [said.tone for said in speech.said]
    lengths = np.log(speech.lengths_s)[:, None]
    guessed = cross_val_predict(NearestCentroid(), lengths, tones, cv=LeaveOneOut())
    assert speech.told_by_length == Share(np.sum(guessed == tones), 40)


def test_ellipses_match_their_geometry():
    rng = np.random.default_rng(2)
    centres = {1: (2, 2), 2: (0, 3), 3: (-1, 0), 4: (3, -1)}
    points = {
        tone: rng.multivariate_normal(centre, [[2, 0.9], [0.9, 1]], 20 + 5 * tone)
        for tone, centre in centres.items()
    }
    space = ToneSpace(points)
    spread = {tone: np.cov(rows, rowvar=False) + np.eye(2) / 4 for tone, rows in points.items()}

    def share_inside(tone, rows):
        """The distances to the two foci add up to no more than the long axis."""
        (short, long), axes = np.linalg.eigh(4 * spread[tone])
        foci = points[tone].mean(0) + np.outer([1, -1], axes[:, 1]) * np.sqrt(long - short)
        return np.mean(sum(np.hypot(*(rows - focus).T) for focus in foci) <= 2 * np.sqrt(long))

    hit_rates = [
        share_inside(tone, own) / sum(share_inside(tone, rows) for rows in points.values())
        for tone, own in points.items()
    ]
    distances = [
        mahalanobis(
            points[a].mean(0), points[b].mean(0), np.linalg.inv((spread[a] + spread[b]) / 2)
        )
        for a, b in product(points, repeat=2)
        if a < b
    ]
    assert 0.3 < space.hit_rate == pytest.approx(np.mean(hit_rates))
    assert list(space.separations.values()) == pytest.approx(distances)
    assert space.separation == pytest.approx(np.mean(distances))
    edge = space.ellipses[1].outline() - points[1].mean(0)
    assert share_inside(1, points[1].mean(0) + 0.999 * edge) == 1
    assert share_inside(1, points[1].mean(0) + 1.001 * edge) == 0


def test_differences_too_small_to_hear_separate_nothing():
    space = ToneSpace({tone: np.full((9, 2), tone / 20) for tone in range(1, 5)})
    assert space.hit_rate == 0.25
    assert space.separation < 0.3
    assert Ellipse.around(np.zeros((3, 2))).holds(np.array([[0.99, 0], [1.01, 0]])) == 1


@pytest.mark.parametrize("speaker", ["chen-wang", "yue-tan"])
def test_a_real_voice_falls_to_chance_once_its_pitch_is_flattened(corpus, speaker):
    with (corpus / "manifest.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    theirs = [row for row in rows if (row["speaker"], row["split"]) == (speaker, "train")]
    natural, flattened = [], []
    for tone in "1234":
        lone = [row for row in theirs if row["tones"] == row["pinyin"][-1] == tone]
        for row in random.Random(0).sample(lone, 9):
            samples = decode(corpus / row["path"])
            track = track_pitch(samples)
            level_st = np.where(track.voiced, 10, np.nan)
            flat = resynthesise(samples, track, np.arange(len(level_st)), level_st)
            item = Item("", "", row["pinyin"], "")
            for tokens, sound in ((natural, samples), (flattened, flat)):
                tokens.append(new_token(item, sound, position=0, elicitation="named"))
    natural, flattened = speech_of(natural), speech_of(flattened)
    assert min(natural.accuracy.rate, natural.space.hit_rate) > 0.8
    assert max(flattened.accuracy.rate, flattened.space.hit_rate) < 0.4
    assert (natural.is_flat, flattened.is_flat) == (False, True)


def test_a_flat_voice_is_drawn_flat_and_gaps_stay_open():
    plane = contour_plane(speech_of([token(4, pitch_st=glide([0.3, -0.3]))]))
    assert (plane.y.low, plane.y.high) == (-6, 6)
    unit = Axis(0, 1, 0, 1)
    assert (
        Plane(unit, unit).path([(0, 1), (1, 2), (2, np.nan), (3, 0)]) == "M0.0 1.0 1.0 2.0M3.0 0.0"
    )


times = st.floats(-0.5, 2.5)
labels = st.text(st.sampled_from('马ǎü" !<>=[]1\n'), max_size=8)


@given(st.lists(st.tuples(times, times, labels), max_size=5).map(sorted), labels)
def test_praat_opens_any_textgrid(tmp_path_factory, intervals, label):
    path = tmp_path_factory.getbasetemp() / "any.TextGrid"
    path.write_bytes(textgrid(2.0, {"any": intervals, "one": [(0.5, 1, label)]}))
    grid = parselmouth.read(str(path))
    numbers = range(1, call(grid, "Get number of intervals", 1) + 1)
    starts = [call(grid, "Get start time of interval", 1, number) for number in numbers]
    ends = [call(grid, "Get end time of interval", 1, number) for number in numbers]
    assert [*starts, 2] == [0, *ends]
    assert all(np.less(starts, ends))
    assert call(grid, "Get label of interval", 2, 2) == label
