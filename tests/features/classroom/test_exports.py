"""Results as spreadsheets, and marked recordings as a corpus."""

import re
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from click.testing import CliRunner
from openpyxl import load_workbook
from sqlalchemy import delete

from tests.support.lists import create, edit, words_of
from tests.support.workbooks import csv_rows
from webapp.audio.decoding import decode
from webapp.commands.evaluate import evaluate
from webapp.drills.tables import Recording
from webapp.features.classroom import corpus_export as exporting
from webapp.mandarin.target import parse_target
from webapp.synthesis.simulation import spoken
from webapp.training.corpus import UNKNOWN, read_corpus


def sheet_rows(data):
    return {
        sheet.title: [["" if cell is None else cell for cell in row] for row in sheet.values]
        for sheet in load_workbook(BytesIO(data))
    }


def unpacked(school, folder):
    ZipFile(BytesIO(school.teacher.get(f"{school.page}/corpus.zip").data)).extractall(folder)
    return read_corpus(folder / "manifest.tsv")


def test_results_hold_first_and_best_with_the_teachers_mark_beside_the_scorers(school):
    student, assignment = school.join("学生甲"), school.assign(title="第1周/声调", last=3)
    school.join("=Absent")
    school.say(student, assignment, 0, 4)
    school.say(student, assignment, 0, 1)
    school.mark(school.say(student, assignment, 1, 3).json["id"], "c", comment="很好")
    school.say(student, assignment, 2)

    workbook = school.teacher.get(f"/assignments/{assignment}/results.xlsx")
    assert "filename*=UTF-8''Class%201%20-%20%E7%AC%AC1%E5%91%A8-" in str(workbook.headers)
    sheets = sheet_rows(workbook.data)
    assert sheets["Students"][1:] == [
        ["=Absent", "", "", "", "", 10, "", "", 0, 0, 0, 3, "", "", ""],
        ["学生甲", "", "", "", 6.67, 10, "yes", "", 2, 1, 2, 3, "Correct", "Correct", "Not judged"],
    ]
    assert [row[2:-1] for row in sheets["Words"][4:]] == [
        ["mā", 2, "Wrong", "Correct", "Correct", "", "", ""],
        ["má", 1, "Correct", "Correct", "Wrong", "Correct", "", "很好"],
        ["mǎ", 1, "Not judged", "Not judged", "Not judged", "", "", ""],
    ]
    rows = csv_rows(school.teacher.get(f"/assignments/{assignment}/results.csv").data)
    assert rows[4:] == [list(map(str, row)) for row in sheets["Words"][4:]]
    assert rows[1][0] == "'=Absent"


def test_the_corpus_holds_the_teachers_labels_and_no_names(school, tmp_path):
    _, list_id = create(school.teacher, "东西\n你好\n一起\n老师\n咖啡")
    edit(school.teacher, list_id, exact=words_of(school.teacher)[2]["id"])
    student, assignment = school.join("Student 01"), school.assign(set=f"list-{list_id}")
    said = [(1, 1), (2, 3), (1, 3), (3, 1), (1, 1)]
    ids = [school.say(student, assignment, at, *tones).json["id"] for at, tones in enumerate(said)]
    for answer, verdicts, heard in zip(
        ids, ["cc", "cw", "cc", "wf"], ["", "04", "", ""], strict=False
    ):
        school.mark(answer, verdicts, heard=heard)

    clips = {clip.target.hanzi: clip for clip in unpacked(school, tmp_path).clips}
    assert {hanzi: (clip.tones, clip.ratings) for hanzi, clip in clips.items()} == {
        "东西": ((1, 5), ("1", "1")),
        "你好": ((2, 4), ("1", "0")),
        "": ((1, 3), ("1", "1")),  # Without its characters, 一 has no sandhi.
        "老师": ((UNKNOWN, UNKNOWN), ("0", "1")),
    }
    assert clips["东西"].target.syllables[1].citation == 1
    stored = decode(BytesIO(student.get(f"/api/attempts/{ids[0]}/audio").data))
    assert np.array_equal(clips["东西"].samples(), stored)
    manifest = (tmp_path / "manifest.tsv").read_text("utf-8")
    assert not any(text in manifest for text in ["Student", student.id, student.me()["id"], *ids])


def test_there_is_no_corpus_without_a_marked_recording(school):
    student, assignment = school.join("Student 01"), school.assign()
    answer = school.say(student, assignment, 0, 1).json["id"]
    assert "Mark some first" in school.teacher.get(f"{school.page}/corpus.zip").text
    school.mark(answer, "c")
    school.change(delete(Recording))
    assert "Mark some first" in school.teacher.get(f"{school.page}/corpus.zip").text


@pytest.fixture
def marked(school):
    """A student says mā rightly and má with a falling tone, and the teacher marks them so."""
    student, assignment = school.join("Student 01"), school.assign()
    for item, tone, verdict in [(0, 1, "c"), (1, 4, "w")]:
        prompt = {"set": f"assignment-{assignment}", "item": item}
        answer = student.say(spoken(parse_target(f"ma{tone}")), prompt=prompt).json["id"]
        school.mark(answer, verdict, heard=str(tone))
    return school


def test_evaluate_measures_the_scorer_against_the_marks(marked, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "TEST_SHARE", 1)
    unpacked(marked, tmp_path)
    run = CliRunner().invoke(evaluate, [f"{tmp_path}/manifest.tsv", "--method", "tonetrace"])
    assert run.exit_code == 0, run.output
    assert re.search(r"right +\| 1 +\| 0 ", run.output)
    assert re.search(r"wrong +\| 0 +\| 1 ", run.output)


def test_training_takes_the_tones_that_the_teacher_heard(marked, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "TEST_SHARE", 0)
    clips = unpacked(marked, tmp_path).split("train")
    assert sorted((c.target.pinyin, c.spellings, c.tones) for c in clips) == [
        ("ma1", ("ma",), (1,)),
        ("ma2", ("ma",), (4,)),
    ]
