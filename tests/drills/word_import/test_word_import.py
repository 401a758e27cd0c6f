import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.drills.word_import import MAX_WORDS, read_words
from webapp.mandarin.sets import builtin_sets
from webapp.mandarin.target import parse_target
from webapp.messages import InputError


def read(text):
    reading = read_words(text)
    assert not reading.problems
    return [entry for _, entry in reading.found]


@pytest.mark.parametrize(
    "text",
    [
        "妈妈\n老师",
        "\ufeff妈妈\r\n\r\n老师\u200b\r\n",
        "妈妈、老师。",
        "妈妈，老师；",
        "妈妈\u3000老师",
        "1. 妈妈\n2、老师",
        "1.妈妈 2.老师",
        "（1）妈妈\n② 老师",
        "1\t妈妈\tma1 ma5\n2\t老师\tlao3shi1",
        "妈妈 māma, 老师 lǎoshī",
        "妈妈（māma）\n老师 [Lǎoshī]",
        "māma 妈妈 lǎoshī 老师",
        "妈妈 ｍａ１ ｍａ０\n- 老师",
        "妈妈 ma\u0304ma\n“老师”",
        "第三课 生词表\n\n妈妈\n老师",
        "Lesson 3\n妈妈\n老师",
        "词语\n妈妈\n老师",
        "期中复习\n\n序号，词语，拼音\n1，妈妈，MA1 MA\n,,\n2，老师，",
        "Pinyin;Characters;Part of speech\nmāma;妈妈;n.\nlǎoshī;老师;n.",
        "生词 Words\t拼音（必填）\n妈妈\tmama\n生词 Words\t拼音（必填）\n老师\tlao3 shi1",
        "词语 拼音\n妈妈 māma\n老师 lǎoshī",
        'sep=;\n"妈妈";"ma1 ma0"\n"老师";"lao3 shi1"',
        "1,妈妈,媽媽,māma\n2,老师,老師,lǎoshī",
        "妈妈 mama\n老师 laoshi",
        "汉字、拼音\n妈妈、māma\n老师、lǎoshī",
        "课文生词\t拼音\n妈妈\tmāma\n老师\tlǎoshī",
        "汉字,拼音,,汉字,拼音\n妈妈,māma,,老师,lǎoshī",
        "我的家\n\n妈妈,māma\n老师,lǎoshī",
        "本周作业：\n一、妈妈\n二、老师",
        "第一课\n妈妈\n第二课\n老师",
        "妈妈（名）\n老师 lǎoshī [名]",
    ],
)
def test_a_list_reads_the_same_however_it_is_laid_out(text):
    assert read(text) == read("妈妈\n老师")
    assert [word.pinyin for word in read(text)] == ["ma1 ma5", "lao3 shi1"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("东西 dōngxī east and west", ("东西", "dong1 xi1", "east and west")),
        ("行\tháng\ta row, a line", ("行", "hang2", "a row, a line")),
        ("咖啡 - coffee (hot)", ("咖啡", "ka1 fei1", "coffee (hot)")),
        ("东西\teast and west\tdōng xī", ("东西", "dong1 xi1", "east and west")),
        ("播放器 an mp3 player", ("播放器", "bo1 fang4 qi4", "an mp3 player")),
        ("男人 men", ("男人", "nan2 ren2", "men")),
        ("咖啡馆 café", ("咖啡馆", "ka1 fei1 guan3", "café")),
        ("十 10", ("十", "shi2", "10")),
        ("东西\tdōngxi\t物品", ("东西", "dong1 xi5", "物品")),
        ("汉字,意思\n东西,泛指各种事物", ("东西", "dong1 xi5", "泛指各种事物")),
        ('汉字,意思\n行,"to go,\nto walk"', ("行", "xing2", "to go, to walk")),
        ("汉字,拼音,英文\n行,háng,a row, a line", ("行", "hang2", "a row, a line")),
        ("你好，老师\tnǐ hǎo lǎoshī\thi", ("你好，老师", "ni3 hao3, lao3 shi1", "hi")),
        ("汉字 hànzì writing", ("汉字", "han4 zi4", "writing")),
        ("第一课 dì yī kè lesson one", ("第一课", "di4 yi1 ke4", "lesson one")),
        ("垃圾 lèsè rubbish", ("垃圾", "le4 se4", "rubbish")),
        ("女儿 nu:3 er2 daughter", ("女儿", "nv3 er2", "daughter")),
        ("了 le done", ("了", "le5", "done")),
        ("xièxie\tthanks", ("", "xie4 xie5", "thanks")),
        ("序号 词语 拼音 词性 英文\n1 吃 chī 动 to eat", ("吃", "chi1", "to eat")),
        ("你好 (nǐ hǎo) - hello, hi", ("你好", "ni3 hao3", "hello, hi")),
        ("xie4xie5", ("", "xie4 xie5", "")),
    ],
)
def test_a_given_reading_and_meaning_stand(text, word):
    assert [entry[:3] for entry in read(text)] == [word]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("妈妈 ma1", "2 syllables"), ("xong1", "xong")],
)
def test_a_bad_row_is_named_and_the_others_are_kept(text, cause):
    reading = read_words(f"咖啡\n\n{text}\n米饭")
    assert [(line, entry.hanzi) for line, entry in reading.found] == [(1, "咖啡"), (4, "米饭")]
    [problem] = reading.problems
    assert problem.line == 3
    assert cause in str(problem.error)


def test_a_row_that_does_not_fit_its_header_is_named():
    reading = read_words("汉字,拼音,意思\n妈妈,爸爸,\n,,coffee")
    assert not reading.found
    assert [problem.text for problem in reading.problems] == ["妈妈\t爸爸", "coffee"]


def test_a_stray_quote_swallows_no_row():
    assert [word.hanzi for word in read('"妈妈,māma\n老师,lǎoshī')] == ["妈妈", "老师"]


@pytest.mark.parametrize(
    "text",
    [
        "妈妈\n汉字\n拼音\n意思",
        "汉字\n拼音\n意思",
        "中文 英文 法文",
        "中文、英文\n妈妈、爸爸",
        "汉字，拼音，老师\n妈妈，爸爸，学生",
        "一、二、三",
        "咖啡\n\n米饭，饺子\n茶，水",
        "妈妈\n第二课",
    ],
)
def test_words_that_look_like_headings_are_not_lost(text):
    assert [word.hanzi for word in read(text)] == re.findall(r"\w+", text)


def test_the_limit_counts_words_not_lines():
    with pytest.raises(InputError, match="5000 words"):
        read_words("妈、" * (MAX_WORDS + 1))


@given(
    st.lists(st.integers(0, 499), min_size=2, max_size=8),
    st.sampled_from(["\t", ",", ";", "，", "；", " ", "\u3000", " | "]),
    st.sampled_from(["", "汉字{}拼音", "Characters{}Pinyin", "第2课\n\n词语{}拼音"]),
    st.sampled_from([str, str.upper, str.title, lambda text: text.replace("5", "0")]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.booleans(),
)
def test_library_words_survive_any_layout(picks, gap, header, spelt, newline, has_marks):
    targets = [builtin_sets()["hsk3-1"].items[pick].target() for pick in picks]
    rows = [f"{t.hanzi}{gap}{spelt(t.marked if has_marks else t.pinyin)}" for t in targets]
    words = read(newline.join([header.format(gap), *rows]))
    assert [word[:2] for word in words] == [(t.hanzi, t.pinyin) for t in targets]


@given(st.text('妈东西儿行词语拼音 ma15ǎ,、(）."\n\t\0:') | st.text())
def test_any_text_gives_words_that_can_be_practised_or_named_errors(text):
    for _, word in read_words(text).found:
        assert parse_target(word.pinyin, hanzi=word.hanzi).pinyin == word.pinyin


@given(
    st.lists(st.integers(0, 499), min_size=1, max_size=8),
    st.lists(st.sampled_from("、，；,; \t\n\u3000"), min_size=8, max_size=8),
)
def test_no_word_is_lost_whatever_parts_them(picks, gaps):
    words = ["咖啡", *(builtin_sets()["hsk3-1"].items[pick].hanzi for pick in picks)]
    text = words[0] + "".join(gap + word for gap, word in zip(gaps, words[1:], strict=False))
    assert [word.hanzi for word in read(text)] == words
