import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.mandarin.pinyin import SPELLINGS, marked, read_pinyin
from webapp.mandarin.zhuyin import zhuyin
from webapp.messages import InputError

spellings = st.sampled_from(sorted(SPELLINGS | {"dianr", "huar", "nar", "kongr", "shir"}))
phrases = st.builds(
    lambda first, rest: [first, *rest],
    st.tuples(spellings, st.integers(1, 4)),
    st.lists(st.tuples(spellings, st.integers(1, 5)), max_size=19),
)


def read(text):
    return " ".join(f"{spelling}{tone}" for spelling, tone, _ in read_pinyin(text))


@pytest.mark.parametrize(
    ("expected", "ways"),
    [
        ("dong1 xi5", "dong1 xi5|dong1xi0|dong1xi|dōngxi|DŌNG XI|dong1-xi5|dōng·xi|dong 1 xi 5"),
        (
            "ni3 hao3",
            "Nǐ hǎo!|ＮＩ３　ｈａｏ３|ni³hao³|nĭhăo|nǐ hao3|“nǐ haǒ”|nǐ3 hǎo3|nǐ\u200bhǎo",
        ),
        ("nv3", "nǚ|nv3|nü3|nu:3|NÜ3|nu\u0308\u030c|ｎｕ：３"),
        ("lve4", "lüè|lue4|lve4|lu:e4|luè"),
        ("ju4", "jù|jv4|jü4|ju:4"),
        ("dianr3", "dianr3|dian3r|diǎnr|dian3 r5|diǎn'r"),
        ("xi1 an1", "Xī'ān|Xī’ān|xīān|xi1an1|xī´ān"),
        ("xian1", "xiān|xian1"),
        ("fan1 gan4", "fāngàn"),
        ("fang1 an4", "fāng'àn"),
        ("ying1 er2", "yīng'ér|yīngér"),
        ("nv3 er2", "nǚ'ér|nǚér"),
        ("dian3 ran2", "diǎnrán"),
        ("dui4 bu5 qi3", "duìbuqǐ|dui4buqi3"),
        ("gang1", "ɡɑ̄nɡ"),
        ("de5", "de5|de0"),
    ],
)
def test_ways_of_typing_agree(expected, ways):
    assert {read(way) for way in ways.split("|")} == {expected}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ni hao", "“ni hao” has no tones"),
        ("ni hao3", "“ni” has no tone"),
        ("hao3, ni hao3", "“ni” has no tone"),
        ("ni3 bong1", "“bong1” is not a Mandarin syllable"),
        ("ni3 shiang1", "“shiang1” is not a Mandarin syllable"),
        ("mā2", "“mā2” is not a Mandarin syllable"),
        ("ma6", "“ma6” has an impossible tone"),
        ("ma214", "“ma214” has an impossible tone"),
        ("ma1 42", "“42” is not a Mandarin syllable"),
        ("ma1 🙂", "“🙂” is not a Mandarin syllable"),
    ],
)
def test_an_error_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_pinyin(text)


def test_punctuation_is_a_pause():
    assert [s.pause for s in read_pinyin("hao3，wo3 men5 zou3")] == [True, False, False, True]


def test_marks_go_on_the_right_vowel():
    syllables = [("liu", 2), ("gui", 4), ("zhou", 1), ("xiao", 3), ("lve", 4), ("huor", 2)]
    assert [marked(*s) for s in syllables] == ["liú", "guì", "zhōu", "xiǎo", "lüè", "huór"]


@given(phrases, st.sampled_from([" ", "", "-"]))
def test_numbers_round_trip(phrase, gap):
    assert [s[:2] for s in read_pinyin(gap.join(f"{s}{t}" for s, t in phrase))] == phrase


@given(phrases, st.sampled_from([" ", "'"]), st.sampled_from(["NFC", "NFD"]), st.booleans())
def test_marks_round_trip(phrase, gap, form, upper):
    text = unicodedata.normalize(form, gap.join(marked(*syllable) for syllable in phrase))
    assert [s[:2] for s in read_pinyin(text.upper() if upper else text)] == phrase


@given(phrases, st.sampled_from(["0", "5", ""]), st.booleans())
def test_the_neutral_tone_is_0_5_or_nothing_in_any_width(phrase, neutral, full_width):
    text = " ".join(f"{s}{t}".replace("5", neutral) for s, t in phrase)
    if full_width:
        text = text.translate({32: 0x3000} | {code: code + 0xFEE0 for code in range(33, 127)})
    assert [s[:2] for s in read_pinyin(text)] == phrase


@given(st.text("aeinoruüvghzxāǎǜ\u0304\u0308:'·-01356 ,", max_size=20) | st.text(max_size=20))
def test_any_text_is_refused_or_reads_back_the_same(text):
    try:
        once = read(text)
    except InputError:
        return
    assert read(once) == once


def test_zhuyin():
    table = (
        "dong1 ㄉㄨㄥ|xi5 ˙ㄒㄧ|shi4 ㄕˋ|ri4 ㄖˋ|yu2 ㄩˊ|yong3 ㄩㄥˇ|jun1 ㄐㄩㄣ|lun2 ㄌㄨㄣˊ|"
        "liu2 ㄌㄧㄡˊ|gui4 ㄍㄨㄟˋ|ye3 ㄧㄝˇ|lve4 ㄌㄩㄝˋ|ying1 ㄧㄥ|wen2 ㄨㄣˊ|wu3 ㄨˇ|er2 ㄦˊ|"
        "dianr3 ㄉㄧㄢˇㄦ|xiong2 ㄒㄩㄥˊ|zhuang1 ㄓㄨㄤ|e4 ㄜˋ|you3 ㄧㄡˇ|quan2 ㄑㄩㄢˊ"
    )
    expected = dict(pair.split() for pair in table.split("|"))
    assert {s: zhuyin(s[:-1], int(s[-1])) for s in expected} == expected


def test_every_syllable_has_its_own_zhuyin():
    assert len({zhuyin(spelling, 1) for spelling in SPELLINGS}) == len(SPELLINGS)
