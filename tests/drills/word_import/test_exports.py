"""Lists as flashcard programs, dictionaries and syllabuses write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.drills.word_import import MAX_MEANING_LENGTH, ROLES, read_words
from webapp.mandarin.target import parse_target

LIBRARY = ("图书馆", "tu2 shu1 guan3", "library")
BANK = ("银行", "yin2 hang2", "bank")


def read(text, roles=()):
    reading = read_words(text, roles)
    assert not reading.problems
    return [entry[:3] for _, entry in reading.found]


@pytest.mark.parametrize(
    "text",
    [
        "// Town/Places\n图书馆[圖書館]\ttu2shu1guan3\tlibrary\n//More\n银行[銀-]\tyin2hang2\tbank",
        "图书馆\ttu2shu1guan3\t\ueab2library\ueab3\n银行\tyin2hang2\tbank\ueab1",
        "#separator:tab\n#html:false\n#guid column:1\n#notetype column:2\n#deck column:3\n"
        "#tags column:6\nabcdef\tBasic\t汉语\t图书馆\tlibrary\ttown\n"
        "ghijkl\tBasic\t汉语\t银行\tbank\t",
        '#html:true\n"<span class=""t2"">图</span>书馆"\t<div>library</div>\n'
        "<b>银行</b>&nbsp;\tbank",
        "图书馆<br>túshūguǎn\tlibrary[sound:a b.mp3]\n银行<br/>yínháng\tbank\t[sound:b.ogg]",
        "图[tú]书[shū]馆[guǎn]\tlibrary\n{{c1::银行::hint}}\tbank",
        "Front\tBack\nlibrary\t图书馆\nbank\t银行",
        "Front,Pinyin,English\n图书馆,túshūguǎn,library\n银行,yínháng,bank",
        "图书馆\t圖書館\ttu2shu1guan3\ttúshūguǎn\tlibrary\n银行\t銀行\tyin2hang2\tyínháng\tbank",
        "图书馆,圖書館,library\n银行,銀行,bank",
        "图书馆 圖書館 túshūguǎn library\n银行（銀行） yínháng bank",
        "L1-07\t图书馆\ttúshūguǎn\tN\tlibrary\nL2-31\t银行\tyínháng\tN\tbank",
        "图书馆\t名\tlibrary\t我去图书馆。\n银行\t名\tbank\t银行在哪儿？",
        "图书馆\tㄊㄨˊ ㄕㄨ ㄍㄨㄢˇ\tlibrary\n银行\tㄧㄣˊ ㄏㄤˊ\tbank",
        "图书馆 túshūguǎn library CL:家[jia1],个[ge4]\n银行 bank (家)",
        "图书馆\ttúshūguǎn\tlibrary\n银行\tbank",
        "图书馆\ttúshūguǎn\tlibrary\t银行\tyínháng\tbank",
        "Слово\tПиньинь\tПеревод\n图书馆\ttúshūguǎn\tlibrary\n银行\tyínháng\tbank",
        "汉字,拼音,Bài,Nghĩa\n图书馆,túshūguǎn,1,library\n银行,yínháng,2,bank",
    ],
)
def test_each_row_gives_one_word_with_its_own_meaning(text):
    assert read(text) == [LIBRARY, BANK]


@pytest.mark.parametrize(
    ("hanzi", "pinyin", "word"),
    [
        ("哥哥｜哥", "gēge｜gē", ("哥哥", "ge1 ge5")),
        ("它们/他们", "tāmen", ("它们", "ta1 men5")),
        ("盘/盘子", "pán/pánzi", ("盘", "pan2")),
        ("老（老王）", "lǎo (lǎo Wáng)", ("老", "lao3")),
        ("有（一）点", "yǒuyìdiǎn", ("有一点", "you3 yi4 dian3")),
        ("花2", "huā", ("花", "hua1")),
        ("白¹（形）", "bái", ("白", "bai2")),
        ("桌子(˙ㄗ)", "zhuōzi", ("桌子", "zhuo1 zi5")),
        ("还", "huán, hái", ("还", "huan2")),
        ("见面", "jian4//mian4", ("见面", "jian4 mian4")),
        ("起床", "qǐ∥chuáng", ("起床", "qi3 chuang2")),
        ("衣服", "yī·fu", ("衣服", "yi1 fu5")),
        ("個", "ge", ("個", "ge5")),
        ("地", "de", ("地", "de5")),
        ("书", "shu", ("书", "shu1")),
        ("的话", "de huà", ("的话", "de5 hua4")),
        ("这儿", "zhè er", ("这儿", "zher4")),
        ("女儿", "nǚ'ér", ("女儿", "nv3 er2")),
        ("他有2个", "tā yǒu 2 ge", ("他有2个", "ta1 you3 liang3 ge5")),
    ],
)
@pytest.mark.parametrize("header", ["", "汉字\t拼音\n"])
def test_a_lists_notation_gives_its_first_form(header, hanzi, pinyin, word):
    assert [entry[:2] for entry in read(f"{header}{hanzi}\t{pinyin}")] == [word]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("哥哥|哥\n花2\n老（老王）\n有（一）些", ["哥哥", "花", "老", "有些"]),
        ("学生/学校", ["学生", "学校"]),
        ("他今年18岁\nU盘\n卡拉OK", ["他今年18岁", "U盘", "卡拉OK"]),
        ("我叫Ann，你呢？\n今天很冷，我不去。", ["我叫Ann，你呢？", "今天很冷，我不去。"]),
    ],
)
def test_lines_without_columns_keep_their_words_whole(text, words):
    assert [entry[0] for entry in read(text)] == words


@pytest.mark.parametrize("gap", ["\t", ",", " - "])
@pytest.mark.parametrize(
    "meanings",
    [["má", "bà", "nước", "cá"], ["mamá", "sí", "agua", "pez"], ["мама", "да", "вода", "рыба"]],
)
def test_a_meaning_in_another_language_is_not_pinyin(meanings, gap):
    words = ["妈妈", "对", "水", "鱼"]
    found = read("\n".join(map(gap.join, zip(words, meanings, strict=True))))
    assert [entry[1] for entry in found] == ["ma1 ma5", "dui4", "shui3", "yu2"]
    assert [entry[2] for entry in found] == meanings


def test_a_long_definition_keeps_its_first_senses():
    [(_, _, meaning)] = read("打\tda3\t" + "; ".join(f"sense {n}" for n in range(900)))
    assert meaning.startswith("sense 0; sense 1;")
    assert meaning.endswith("; sense 19; sense 20…")
    assert len(meaning) <= MAX_MEANING_LENGTH


def test_the_owner_can_say_what_a_column_holds():
    text = "图书馆\t借书的地方\n银行\t存钱的地方"
    assert [column.role for column in read_words(text).columns] == ["hanzi", "hanzi"]
    assert read(text, ["hanzi", "meaning"])[1] == ("银行", "yin2 hang2", "存钱的地方")
    assert read("行\thàng", ["hanzi", "meaning"]) == [("行", "xing2", "hàng")]
    assert len(read(text, ["hanzi"])) == len(read(text, ["hanzi", "nonsense"])) == 4


@given(
    st.lists(
        st.sampled_from([*"\t\t\n\n,|/([)]:。2A", "妈", "媽", "mā", "tea", "<br>", "//", "#html:"])
    ),
    st.lists(st.sampled_from([*ROLES]), max_size=3),
)
def test_any_notation_gives_words_that_can_be_practised_or_named_errors(parts, roles):
    reading = read_words("".join(parts), roles)
    assert len(reading.gaps) == len(reading.problems)
    for _, word in reading.found:
        assert parse_target(word.pinyin, hanzi=word.hanzi).pinyin == word.pinyin
