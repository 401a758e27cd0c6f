import runpy
from pathlib import Path

import pytest

from webapp.mandarin import lexicon
from webapp.mandarin.drill import Item
from webapp.mandarin.target import parse_target

BUILD = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_lexicon.py"))


@pytest.mark.parametrize(
    ("word", "pinyin", "traditional", "meaning"),
    [
        ("看好", "kan4 hao3", "看好", "to expect to do well"),
        ("定为", "ding4 wei2", "定為", "to set as"),
        ("受不了", "shou4 bu5 liao3", "受不了", "cannot bear"),
        ("恶心", "e3 xin5", "噁心", "to feel sick; disgusting"),
        ("台风", "tai2 feng1", "颱風", "typhoon"),
        ("台", "tai2", "臺", "platform; measure word for machines"),
    ],
)
def test_words_are_those_that_a_learner_means(word, pinyin, traditional, meaning):
    assert Item.of(lexicon.usual(word)) == Item(word, traditional, pinyin, meaning)


def test_the_table_is_what_the_script_writes(corpus):
    names = ("psc-neutral", "hsk", "hsk30-official")
    lists = (BUILD["read_rows"](corpus.parent / "lists" / f"{name}.tsv") for name in names)
    built = ["\t".join(row).rstrip().split("\t") for row in BUILD["build"](*lists)]
    assert list(lexicon.table("words")) == built


def test_every_hsk_word_passes_in_its_official_reading(corpus):
    official = {}
    rows = BUILD["read_rows"](corpus.parent / "lists" / "hsk30-official.tsv")
    for entry in BUILD["official_words"](rows):
        official.setdefault(entry.word, []).append(entry.reading)
    words = [word for level in range(1, 8) for word in lexicon.words_on(f"hsk3-{level}")]
    compared = [word for word in words if word.simplified in official]
    assert len(compared) > 10_800
    for word in compared:
        if word.reading not in official[word.simplified]:
            right = parse_target(official[word.simplified][0]).syllables
            for asked, said in zip(Item.of(word).target().syllables, right, strict=True):
                assert said.spelling in (asked.spelling, asked.other_spelling), word
                assert said.tone in {asked.tone, asked.citation, *asked.accepted}, word
