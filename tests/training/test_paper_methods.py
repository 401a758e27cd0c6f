"""The papers' methods as whole scorers: their training, and their verdicts on speech."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from webapp.mandarin.target import parse_target
from webapp.scoring.contours import Rime
from webapp.scoring.papers import tang_yin
from webapp.scoring.papers.neutral_features import CLASSES
from webapp.scoring.papers.tang_yin import VERDICTS
from webapp.scoring.scorer import METHODS, score
from webapp.scoring.segmentation import Segmented, segment
from webapp.scoring.store import ModelStore, installed_models
from webapp.scoring.voice import VoiceProfile
from webapp.training.corpus import read_corpus
from webapp.training.papers import graders, train_paper_models
from webapp.training.papers.neutrals import Token
from webapp.training.papers.sampling import across_speakers
from webapp.training.utterance import Utterance

GRADERS = ["tang-yin-gmm", "tang-yin-mlp"]
VOICE = VoiceProfile(centre_st=10, span_st=12, syllables=50)
HIGH = (0.3, [4.7, 4.7])


class Drawn:
    """A segmented made of (seconds, Chao levels) for each syllable."""

    def __init__(self, *syllables):
        self.rimes = []
        for length_s, levels in syllables:
            places = np.linspace(0, len(levels) - 1, round(100 * length_s))
            drawn = np.interp(places, np.arange(len(levels)), levels)
            self.rimes.append(Rime(0.0, VOICE.semitones(drawn)))
        edges = np.cumsum([0, *(len(rime.pitch_st) // 2 for rime in self.rimes)])
        self.spans = np.column_stack([edges[:-1], edges[:-1], edges[1:]])


def judged(method, segmented, pinyin, citation="", profile=VOICE):
    target = parse_target(pinyin, citation=citation)
    return METHODS[method](segmented, target, profile, installed_models())


@pytest.mark.parametrize("method", ["xu", *GRADERS])
@pytest.mark.parametrize(
    ("tone", "levels"), [(1, [4.7, 4.7]), (2, [2.7, 3, 5]), (3, [2, 1, 1, 2]), (4, [5, 4, 1.5])]
)
def test_textbook_tones_are_heard_whatever_was_asked_for(method, tone, levels):
    for asked in (1, 2, 3, 4):
        (judgement,) = judged(method, Drawn((0.35, levels)), f"ma{asked}")
        assert judgement.heard == tone
        assert judgement.verdict == ("correct" if asked == tone else "wrong")


def test_xu_has_no_neutral_tone():
    _, neutral = judged("xu", Drawn(HIGH, (0.17, [2.8, 1.6])), "ma1 ma5")
    assert (neutral.verdict, neutral.confidence) == ("wrong", 0)


@pytest.mark.parametrize("method", GRADERS)
@pytest.mark.parametrize("citation", ["ma1 ma1", ""])
@pytest.mark.parametrize(
    ("second", "verdict", "fault"),
    [
        ((0.18, [2.8, 1.6]), "correct", None),
        ((0.34, [4.6, 4.6]), "wrong", None),
        ((0.14, [5.6, 4.4]), "faulty", "too_high"),
    ],
)
def test_the_three_marks(method, citation, second, verdict, fault):
    first, neutral = judged(method, Drawn(HIGH, second), "ma1 ma5", citation)
    assert (first.verdict, neutral.verdict, neutral.fault) == ("correct", verdict, fault)


@pytest.mark.parametrize("method", GRADERS)
def test_neutrals_that_follow_no_full_tone(method):
    run = Drawn(HIGH, (0.17, [2.8, 1.6]), (0.16, [1.5, 1.1]))
    assert [j.verdict for j in judged(method, run, "ta1 men5 de5")] == ["correct"] * 3
    assert judged(method, Drawn((0.15, [3, 2])), "de5")[0].verdict == "correct"
    assert judged(method, Drawn((0.4, [3, 2])), "de5")[0].fault == "too_long"


@pytest.mark.parametrize("method", ["xu", *GRADERS])
@pytest.mark.parametrize("profile", [None, VOICE])
def test_syllables_with_no_pitch_are_judged(method, profile):
    segmented = Drawn((0.3, [np.nan]), (0.1, [np.nan]))
    judgements = judged(method, segmented, "jie3 jie5", profile=profile)
    assert [0 <= j.confidence <= 1 for j in judgements] == [True, True]


def test_scoring_does_not_load_the_training_libraries():
    code = "import sys, webapp.scoring.scorer; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "webapp.scoring.papers.tang_yin" in loaded
    assert not {"sklearn", "torch", "webapp.training"} & set(loaded)


def tokens_of(preceding, own, count, rng):
    """Each mark in a cloud of its own, and elsewhere again with a profile."""
    return [
        Token(preceding, own, verdict, rng.normal([[2 * place], [-2 * place]], 0.3, (2, 7)))
        for place, verdict in enumerate(VERDICTS)
        for _ in range(count)
    ]


def test_a_thin_class_borrows_from_wider_ones():
    rng = np.random.default_rng(0)
    plenty, few, other = (tokens_of(*of, rng) for of in [(1, 1, 30), (1, 2, 3), (4, 4, 30)])
    natural = [Token(1, None, "correct", np.zeros((2, 7)))]
    tokens = plenty + few + other + natural
    sizes = {of: len(graders.members(tokens, of)) for of in [(1, 1), (1, 2), (1, None), (2, 1)]}
    assert sizes == {(1, 1): 91, (1, 2): 100, (1, None): 100, (2, 1): 190}


@pytest.mark.parametrize(
    ("fit", "grader"),
    [(graders.fit_mixtures, tang_yin.GMM), (graders.fit_perceptron, tang_yin.MLP)],
)
def test_fitted_graders_tell_separate_clouds_apart(fit, grader):
    rng = np.random.default_rng(0)
    arrays = graders.for_classes(fit, tokens_of(1, 1, 40, rng), rng)
    assert {array.shape[:2] for array in arrays.values()} == {(2, len(CLASSES))}
    for profiled in (0, 1):
        model = {part: array[profiled, 0] for part, array in arrays.items()}
        unseen = tokens_of(1, 1, 30, rng)
        agreed = [grader.rule(model, t.features[profiled])[0] == t.verdict for t in unseen]
        assert np.mean(agreed) > 0.9


def test_a_prolific_speaker_does_not_drown_the_rest():
    stock = [Utterance(*[None] * 5, speaker=name) for name in "a" * 1600 + "b" * 100]
    drawn = across_speakers(stock, 90, np.random.default_rng(0))
    assert len(set(map(id, drawn))) == 90
    assert Counter(u.speaker for u in drawn)["b"] > 15


def test_training_without_material_warns_and_saves_nothing(tmp_path, caplog):
    train_paper_models([], ModelStore(tmp_path), np.random.default_rng(0))
    assert caplog.text.count("not trained") == 2
    assert not list(tmp_path.iterdir())


def test_training_on_real_words_gives_working_methods(corpus, tmp_path):
    models = ModelStore(tmp_path)
    for name in ("aligner", "melodies"):
        models.save(name, installed_models()[name])
    clips = read_corpus(corpus / "manifest.tsv").split("train")
    words = [c for c in clips if c.speaker == "yue-tan" and len(c.tones) == 2]
    utterances = []
    for clip in words[::16]:
        segmented = segment(samples := clip.samples(), clip.spellings, models)
        if isinstance(segmented, Segmented):
            parts = segmented.sound.track, segmented.alignment, clip.spellings, clip.tones
            utterances.append(Utterance(samples, *parts))
    train_paper_models(utterances, models, np.random.default_rng(0))

    unseen = [c for c in words[1::16] if set(c.tones) <= {1, 2, 3, 4}][:60]
    for method in GRADERS:
        heard, passed_as_neutral = [], []
        for clip in unseen:
            target = parse_target(f"{clip.spellings[0]}{clip.tones[0]} {clip.spellings[1]}5")
            result = score(clip.samples(), target, method=method, models=models)
            heard += [s.heard == t for s, t in zip(result.syllables, clip.tones, strict=False)]
            passed_as_neutral.append(result.accepted)
        assert len(heard) > 100
        assert np.mean(heard) > 0.7
        assert np.mean(passed_as_neutral) < 0.2
