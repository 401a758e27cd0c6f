import csv
import json
import re
from collections import Counter
from itertools import pairwise

import pytest
from click.testing import CliRunner

from webapp.cli import tonetrace
from webapp.mandarin import psc
from webapp.mandarin.sets import builtin_sets, four_tones
from webapp.mandarin.target import parse_target
from webapp.messages import InputError

PAIRS = [(first, second) for first in (1, 2, 3, 4) for second in (1, 2, 3, 4, 5)]


def items(name):
    return list(builtin_sets()[name].items)


def tones(item):
    return tuple(syllable.tone for syllable in item.target().syllables)


@pytest.mark.parametrize("name", builtin_sets())
def test_every_item_can_be_shown_and_said(name):
    assert items(name)
    for item in items(name):
        assert item.target().pinyin == item.pinyin
        assert tones(item) != (5,), item
        assert len(item.traditional) == len(item.hanzi), item
        assert 0 < len(item.meaning) <= 90, item
        assert not re.search(r"variant of|CL:|[\u3400-\u9fff]|\[", item.meaning), item


def test_all_twenty_pairs():
    assert [tones(item) for item in items("tone-pairs")] == PAIRS
    for first, second in PAIRS:
        pair = items(f"pair-{first}-{second}")
        assert {tones(item) for item in pair} == {(first, second)}
        assert all(item.target().syllables[1].accepted == {second} for item in pair)


def test_psc_words_are_divided_by_tone_and_by_type():
    everything = Counter(items("psc-all"))
    assert len(everything) == 594
    parts = [name for name in builtin_sets() if name.startswith("psc-") and name != "psc-all"]
    for by_tone in (True, False):
        chosen = [name for name in parts if ("after" in name) == by_tone]
        assert Counter(item for name in chosen for item in items(name)) == everything
    assert "椅子" in {item.hanzi for item in set(items("psc-zi")) & set(items("psc-after-3"))}


def test_a_required_neutral_never_passes_as_a_full_tone():
    for item in items("psc-all") + items("neutral-tone"):
        assert {s.accepted for s in item.target().syllables if s.tone == 5} == {frozenset({5})}


def test_a_set_that_teaches_a_neutral_tone_asks_for_it_alone():
    [student] = [item for item in items("psc-all") if item.hanzi == "学生"]
    assert student.target().syllables[1].accepted == {5}
    assert parse_target("学生").syllables[1].accepted == {1, 5}
    for name in builtin_sets():
        for item in items(name) if not name.startswith("hsk") else ():
            sandhi = parse_target(item.pinyin, hanzi=item.hanzi).syllables
            assert [s.expected for s in item.target().syllables] == [s.expected for s in sandhi]


@pytest.mark.parametrize(
    ("name", "place", "hanzi"),
    [
        ("hsk3-7", 3000, "弄虚作假"),
        ("hsk3-1", 5, "好吧"),
        ("pair-2-5", 0, "什么"),
        ("psc-all", 593, "做作"),
    ],
)
def test_items_keep_the_places_that_attempts_refer_to(name, place, hanzi):
    assert builtin_sets()[name].items[place].hanzi == hanzi


def test_psc_words_are_those_of_the_published_list(corpus):
    with (corpus.parent / "lists" / "psc-neutral.tsv").open(encoding="utf-8") as file:
        published = {(r["hanzi"], r["pinyin"]) for r in csv.DictReader(file, delimiter="\t")}
    assert {(item.hanzi, item.pinyin) for item in items("psc-all")} == published


def test_contrasts_differ_in_tone_and_meaning():
    contrasts = items("contrasts")
    for light, full in zip(contrasts[::2], contrasts[1::2], strict=True):
        assert light.hanzi == full.hanzi
        assert light.meaning != full.meaning
        assert light.target().syllables[1].accepted == {5}
        assert full.target().syllables[1].accepted == {light.target().syllables[1].citation}


def test_four_tones_on_any_syllable():
    assert [item.hanzi for item in four_tones("MǍ").items] == list("妈麻马骂")
    lv = four_tones("lü").items
    assert [item.target().marked for item in lv] == ["lǖ", "lǘ", "lǚ", "lǜ"]
    assert [item.hanzi for item in lv[:2]] == ["", "驴"]
    for text, message in (("bong", "not a Mandarin syllable"), ("ni hao", "one syllable")):
        with pytest.raises(InputError, match=message):
            four_tones(text)


def test_the_command_lists_sets_and_items():
    def run(*arguments):
        return CliRunner().invoke(tonetrace, ["sets", *arguments])

    listed = {row["id"]: row for row in json.loads(run("--json").stdout)}
    assert listed.keys() == builtin_sets().keys()
    assert (listed["psc-all"]["size"], listed["tone-pairs"]["title"]) == (594, "Tone pairs")
    assert re.search(r"psc-all +594", run().stdout)
    assert "东西\tdōng xī\teast and west\n" in run("contrasts").stdout
    assert json.loads(run("four-tones", "--json").stdout)[0]["traditional"] == "媽"
    assert (run("nothing").exit_code, "no set “nothing”" in run("nothing").stderr) == (1, True)


def kind(item):
    if any(s.spelling.endswith("r") and s.spelling != "er" for s in item.target().syllables):
        return "erhua"
    if 5 in tones(item):
        return "neutral"
    if tones(item)[0] == 3:
        return "3+3" if tones(item) == (3, 3) else "3+other"
    return None


@pytest.mark.parametrize("seed", range(10))
def test_a_mock_form_has_the_shape_of_the_real_one(seed):
    form = psc.mock_form(seed)
    assert sum(len(tones(item)) for item in form) == psc.SYLLABLES
    assert Counter(len(tones(item)) for item in form) == {2: 45, 3: 2, 4: 1}
    assert len({item.hanzi for item in form}) == len(form)
    kinds = [kind(item) for item in form]
    assert Counter(filter(None, kinds)) == {"3+3": 3, "3+other": 4, "neutral": 3, "erhua": 4}
    assert not any(one and one == other for one, other in pairwise(kinds))


def test_a_seed_fixes_the_form():
    assert psc.mock_form(1) == psc.mock_form(1) != psc.mock_form(2)


@pytest.mark.parametrize(
    ("wrong", "faulty", "points"), [(0, 0, 20), (3, 0, 19.4), (7, 3, 18.3), (100, 0, 0)]
)
def test_marking(wrong, faulty, points):
    assert psc.points(wrong=wrong, faulty=faulty) == points
