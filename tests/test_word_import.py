import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.importing.words import MAX_WORDS, read_words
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
        ("你好，老师\tnǐ hǎo lǎoshī\thi", ("你好,老师", "ni3 hao3, lao3 shi1", "hi")),
        ("汉字 hànzì writing", ("汉字", "han4 zi4", "writing")),
        ("第一课 dì yī kè lesson one", ("第一课", "di4 yi1 ke4", "lesson one")),
        ("垃圾 lèsè rubbish", ("垃圾", "le4 se4", "rubbish")),
        ("女儿 nu:3 er2 daughter", ("女儿", "nv3 er2", "daughter")),
        ("了 le done", ("了", "le5", "done")),
        ("xièxie\tthanks", ("", "xie4 xie5", "thanks")),
        ("xie4xie5", ("", "xie4 xie5", "")),
    ],
)
def test_a_given_reading_and_meaning_stand(text, word):
    assert [entry[:3] for entry in read(text)] == [word]


@pytest.mark.parametrize(
    ("text", "cause"), [("妈妈 ma1", "2 syllables"), ("xong1", "xong"), ("3个", "Write numbers")]
)
def test_a_bad_row_is_named_and_the_others_are_kept(text, cause):
    reading = read_words(f"咖啡\n\n{text}\n米饭")
    assert [(line, entry.hanzi) for line, entry in reading.found] == [(1, "咖啡"), (4, "米饭")]
    [problem] = reading.problems
    assert problem.line == 3
    assert cause in str(problem.error)


def test_a_stray_quote_swallows_no_row():
    assert [word.hanzi for word in read('"妈妈,māma\n老师,lǎoshī')] == ["妈妈", "老师"]


def test_words_that_could_be_headings_are_words_further_down():
    words = read("妈妈\n汉字\n拼音\n意思")
    assert [word.hanzi for word in words] == ["妈妈", "汉字", "拼音", "意思"]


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
