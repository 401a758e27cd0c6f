import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import binomtest

from tests.support.harness import wav
from tests.support.voice import TONES, said, syllable
from webapp.commands.evaluate import evaluate
from webapp.messages import InputError
from webapp.scoring.grades import Grade
from webapp.scoring.grading import judge
from webapp.scoring.segmentation import segment
from webapp.scoring.store import installed_models
from webapp.scoring.voice import VoiceProfile
from webapp.training import construction
from webapp.training.acoustics import speech_power, with_noise
from webapp.training.corpus import read_corpus
from webapp.training.figures import EVERYONE, Figure, Scoreboard
from webapp.training.targets import asked_as_neutral, swapped_sounds, wrong_targets
from webapp.training.trials import Examiner
from webapp.training.utterance import Plan, Utterance

HEADER = "path\tsplit\tspeaker\tpinyin\ttones\n"


def manifest_of(tmp_path, *rows):
    path = tmp_path / "manifest.tsv"
    path.write_text(HEADER + "".join("\t".join(row) + "\n" for row in rows), "utf-8")
    return path


def clip_of(tmp_path, pinyin, tones=""):
    return read_corpus(manifest_of(tmp_path, ("a.wav", "test", "s", pinyin, tones))).clips[0]


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (7, 10), (91, 91), (840, 852)])
def test_intervals_are_wilsons(hits, trials):
    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert Figure(hits, trials, trials).interval == pytest.approx(
        100 * np.array(expected), abs=1e-9
    )


def test_trials_on_one_clip_do_not_narrow_the_interval():
    assert Figure(27, 30, 10).interval == pytest.approx(Figure(9, 10, 10).interval)


def test_wrong_targets_change_one_syllable_and_make_no_sandhi(tmp_path):
    changed = [(i, t.pinyin) for i, t in wrong_targets(clip_of(tmp_path, "ni3 hao3", "23"))]
    assert changed == [
        (0, "ni1 hao3"), (0, "ni4 hao3"), (1, "ni2 hao1"), (1, "ni2 hao2"), (1, "ni2 hao4"),
    ]  # fmt: skip
    assert {i for i, _ in wrong_targets(clip_of(tmp_path, "yi1 ge4", "?4"))} == {1}


def test_a_full_tone_asked_as_neutral_keeps_its_own_tone(tmp_path):
    second = asked_as_neutral(clip_of(tmp_path, "fei1 ji1")).syllables[1]
    assert (second.accepted, second.citation) == ({5}, 1)
    particle = asked_as_neutral(clip_of(tmp_path, "fei1 ji1"), particle=True).syllables[1]
    assert (particle.accepted, particle.citation) == ({5}, None)


def test_swapped_sounds_are_real_syllables_that_differ_in_one_of_the_listed_sounds(tmp_path):
    swaps = swapped_sounds(clip_of(tmp_path, "zhang1 lv4 de5"))
    assert {(at, *sounds, target.syllables[at].pinyin) for at, sounds, target in swaps} == {
        (0, "z", "zh", "zang1"), (0, "j", "zh", "jiang1"), (0, "ch", "zh", "chang1"),
        (0, "-n", "-ng", "zhan1"), (1, "u", "v", "lu4"),
    }  # fmt: skip


def test_a_refusal_is_a_miss_and_never_a_false_accept(tmp_path):
    board = Scoreboard()
    Examiner(clip_of(tmp_path, "fei1 ji1"), "noise", judge, board).natural(["m"])
    assert {name: each[EVERYONE].percent for (_, name), each in board.figures.items()} == {
        "heard": 0, "accepted": 0, "caught": 0, "false accept": 0, "neutral false accept": 0,
        "particle false accept": 0, "refused": 100, "failed": 100,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("a.wav", "test", "s", "mx1", ""), "line 2.*mx"),
        (("a.wav", "test", "s", "ma1 ma5", "1"), "line 2.*2 syllables"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        read_corpus(manifest_of(tmp_path, row))


def test_the_command_reports_each_method_and_speaker(tmp_path):
    rows = []
    for tone, levels in TONES.items():
        (tmp_path / f"{tone}.wav").write_bytes(wav(said(syllable(levels, 0.4))))
        rows.append((f"{tone}.wav", "test", "synthetic", f"da{tone}", ""))
    rows.append(("1.wav", "test", "mislabelled", "da4", ""))
    rows.append(("missing.wav", "test", installed_models().speakers()[0], "da1", ""))
    result = CliRunner().invoke(evaluate, [str(manifest_of(tmp_path, *rows))])
    assert result.exit_code == 0, result.output
    report = " ".join(result.stdout.split())
    assert "| Isolated syllables | heard | 5 | 80.0 (37.6–96.4) |" in report
    assert "| mislabelled | 0.0 (0.0–79.3) |" in report
    assert "# xu: Isolated syllables" in report


def test_noise_is_added_at_the_stated_ratio():
    rng, speech = np.random.default_rng(0), said(syllable(TONES[1]))
    added = with_noise(speech, rng.normal(size=999).astype(np.float32), 10, rng) - speech
    assert speech_power(speech) / np.mean(added**2) == pytest.approx(10, rel=0.01)


@pytest.fixture
def plan():
    samples = said(syllable(TONES[4], 0.3), syllable(TONES[1], 0.34))
    segmented = segment(samples, ["da", "da"], installed_models())
    return Plan.of(
        Utterance(samples, segmented.sound.track, segmented.alignment, ("da", "da"), (4, 1))
    )


def test_constructed_neutrals_follow_their_definitions(plan):
    rng, scale = np.random.default_rng(0), VoiceProfile(9, 11)
    grades = set()
    for _ in range(30):
        good = construction.made_neutral(plan, 1, scale, rng)
        assert good.rime_steps[1] <= 0.8 * good.rime_steps[0]
        assert good.loudness_db(1) < good.loudness_db(0)
        faulty = construction.made_faulty(plan, 1, scale, rng)
        start = scale.level_of(faulty.pitch_st[2 * faulty.spans[1, 1] + 1])
        too_long = faulty.grades[1] == Grade.TOO_LONG
        assert (faulty.rime_steps[1] >= faulty.rime_steps[0]) == too_long
        assert too_long or start > 2.6
        grades.add(faulty.grades[1])
    assert grades == {Grade.TOO_LONG, Grade.TOO_HIGH, Grade.TRACE_1}


def test_other_voices_and_monotones_have_the_stated_pitch_and_the_same_length(plan):
    def heard(changed):
        samples = changed.spoken()
        assert len(samples) == len(plan.spoken())
        return segment(samples, ["da", "da"], installed_models())

    child = heard(construction.moved(plan, shift_st=9, formants=1.25))
    assert child.sound.track.median_st() - plan.utterance.track.median_st() == pytest.approx(
        9, abs=0.5
    )
    flat_st = np.concatenate([rime.pitch_st for rime in heard(construction.flattened(plan)).rimes])
    assert np.ptp(np.nanpercentile(flat_st, [10, 90])) < 0.5
