import pytest

from webapp.mandarin import lexicon
from webapp.mandarin.carriers import with_carrier
from webapp.mandarin.target import parse_target


@pytest.mark.parametrize(
    ("typed", "hanzi", "pinyin"),
    [
        ("的", "我的", "wo3 de5"),
        ("嗎", "好嗎", "hao3 ma5"),
        ("们", "孩子们", "hai2 zi5 men5"),
        ("子", "筷子", "kuai4 zi5"),
        ("得 de5", "跑得快", "pao3 de5 kuai4"),
        ("le5", "来了", "lai2 le5"),
        ("西 xi5", "东西", "dong1 xi5"),
    ],
)
def test_a_lone_neutral_syllable_gets_a_carrier(typed, hanzi, pinyin):
    carried = with_carrier(parse_target(typed))
    assert (carried.hanzi, carried.pinyin) == (hanzi, pinyin)


@pytest.mark.parametrize("typed", ["得 dé", "马", "我的", "ma1", "zhuai5"])
def test_other_targets_stay(typed):
    assert with_carrier(parse_target(typed)) == parse_target(typed)


def test_every_carrier_holds_its_particle_after_a_full_tone():
    for particle, reading, *_ in lexicon.table("carriers"):
        first, *rest = with_carrier(parse_target(reading, hanzi=particle)).syllables
        assert first.tone != 5
        assert (particle, reading) in [(s.hanzi, s.pinyin) for s in rest]
