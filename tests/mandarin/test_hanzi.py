import csv
import runpy
from pathlib import Path

import pytest

from webapp.mandarin import hanzi, lexicon
from webapp.mandarin.target import parse_target, readings
from webapp.scoring.phones import phones_of

SCRIPTS = Path(__file__).parents[2] / "scripts"
KINDS = {
    "common words beat a rare one": """
        车到了 che1 dao4 le5 | 他们都会唱 ta1 men5 dou1 hui4 chang4 | 三个人 san1 ge5 ren2 |
        他穿着大衣 ta1 chuan1 zhe5 da4 yi1 | 个人问题 ge4 ren2 wen4 ti2 |
        他的确来了 ta1 di2 que4 lai2 le5 | 看中文书 kan4 zhong1 wen2 shu1 |
        我看中了它 wo3 kan4 zhong4 le5 ta1
    """,
    "neighbours choose the reading": """
        明天得上班 ming2 tian1 dei3 shang4 ban1 | 他得了奖 ta1 de2 le5 jiang3 |
        待两天 dai1 liang3 tian1 |
        他还没还我钱 ta1 hai2 mei2 huan2 wo3 qian2 | 倒杯水 dao4 bei1 shui3 | 树倒了 shu4 dao3 le5 |
        他长得高 ta1 zhang3 de5 gao1 | 太长了 tai4 chang2 le5 |
        变重了 bian4 zhong4 le5 | 背着书包 bei1 zhe5 shu1 bao1 |
        重说一遍 chong2 shuo1 yi1 bian4 | 漂不漂亮 piao4 bu4 piao4 liang5 | 这只猫 zhe4 zhi1 mao1
    """,
    "a parted verb keeps its readings": """
        请三天假 qing3 san1 tian1 jia4 | 睡了一觉 shui4 le5 yi1 jiao4 | 理个发 li3 ge5 fa4 |
        给我水 gei3 wo3 shui3 | 拉着我的手 la1 zhe5 wo3 de5 shou3 |
        打坏了 da3 huai4 le5
    """,
    "surnames": "曾先生 zeng1 xian1 sheng5 | 我姓解 wo3 xing4 xie4 | 他曾去过 ta1 ceng2 qu4 guo5",
    "儿 as a syllable": "无儿无女 wu2 er2 wu2 nv3 | 小鸟儿 xiao3 niaor3",
    "grammar makes a syllable light": """
        查查 cha2 cha5 | 天天 tian1 tian1 | 连连 lian2 lian2 | 画画 hua4 hua4 |
        写不完 xie3 bu5 wan2 |
        我不去 wo3 bu4 qu4 | 椅子上 yi3 zi5 shang5 | 房间里 fang2 jian1 li5 | 马上 ma3 shang4 |
        跑回来 pao3 hui5 lai5 | 想出去 xiang3 chu1 qu4 | 老朋友 lao3 peng2 you5
    """,
    "traditional characters": """
        乾 gan1 | 一隻狗 yi1 zhi1 gou3 | 看著我 kan4 zhe5 wo3 | 著名 zhu4 ming2 | 妳好 ni3 hao3
    """,
    "digits": """
        我20岁 wo3 er4 shi2 sui4 | 2个 liang3 ge5 | 2月2号 er4 yue4 er4 hao4 |
        ２００块 liang3 bai3 kuai4 |
        1998年 yi1 jiu3 jiu3 ba1 nian2 | 打119 da3 yi1 yi1 jiu3 | 3.5元 san1 dian3 wu3 yuan2 |
        早上8:05 zao3 shang5 ba1 dian3 ling2 wu3 | 有50% you3 bai3 fen1 zhi1 wu3 shi2
    """,
}


@pytest.mark.parametrize(
    "case", [case.strip() for cases in KINDS.values() for case in cases.split("|")]
)
def test_characters_are_read_in_context(case):
    text, pinyin = case.split(" ", 1)
    assert parse_target(text).pinyin == pinyin


@pytest.mark.parametrize(
    ("text", "index", "tones"),
    [
        ("学生", 1, {1, 5}),
        ("看起来", 1, {3, 5}),
        ("看起来", 2, {2, 5}),
        ("那个", 1, {4, 5}),
        ("小朋友", 2, {3, 5}),
        ("桌子上", 2, {4, 5}),
        ("二十四", 1, {2, 5}),
        ("因为", 1, {2, 4, 5}),
        ("女孩子", 2, {5}),
        ("晚上", 1, {5}),
        ("离开", 1, {1}),
    ],
)
def test_both_tones_pass_only_where_natives_differ(text, index, tones):
    assert parse_target(text).syllables[index].accepted == tones


def test_a_second_spelling_is_known():
    for text, index, other in (("谁", 0, "shui"), ("这个", 0, "zhei"), ("打110", 1, "yao")):
        assert parse_target(text).syllables[index].other_spelling == other


def test_a_number_can_be_said_in_other_ways():
    assert "er4 ling2 wu3 hao4" in [target.pinyin for target in readings("205号")]
    said = parse_target("er4 ling2 wu3 hao4", hanzi="205号")
    assert (said.hanzi, [s.hanzi for s in said.syllables]) == ("205号", list("二零五号"))


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        ("T恤", "T xù"),
        ("T恤 T xù", "T xù"),
        ("我叫David", "wǒ jiào David"),
        ("Anna来了 Anna lái le", "Anna lái le"),
        ("没有wifi", "méiyǒu wifi"),
    ],
)
def test_a_latin_name_is_shown_as_typed_and_not_judged(text, grouped):
    target = parse_target(text)
    assert target.grouped == grouped
    for syllable in target.as_written().syllables:
        assert phones_of(syllable.spelling)
        assert syllable.foreign == syllable.hanzi.isascii() == (len(syllable.accepted) == 5)


@pytest.mark.parametrize(
    ("text", "pinyin", "zhuyin"),
    [("嗯 ńg", "ng2", "ㄫˊ"), ("ǹ", "n4", "ㄋˋ"), ("hm5", "hm5", "˙ㄏㄇ")],
)
def test_hums(text, pinyin, zhuyin):
    target = parse_target(text)
    assert (target.pinyin, target.zhuyin) == (pinyin, zhuyin)
    assert parse_target(target.marked if pinyin[-1] != "5" else zhuyin).pinyin == pinyin
    assert phones_of(target.syllables[0].spelling)


@pytest.mark.parametrize(
    ("typed", "pinyin"),
    [
        ("ㄋㄧˇ ㄏㄠˇ", "ni3 hao3"),
        ("ㄉㄨㄥ˙ㄒㄧ", "dong1 xi5"),
        ("媽媽 ㄇㄚ ㄇㄚ˙", "ma1 ma5"),
        ("ㄧㄉㄧㄢˇㄦ", "yi1 dianr3"),
        ("ㄋㄩˇㄦˊ", "nv3 er2"),
    ],
)
def test_zhuyin_is_read(typed, pinyin):
    assert parse_target(typed).pinyin == pinyin


def test_scripts_convert_by_word():
    simplified = "头发和发现, 干净的面条 (A), 一只狗只怕台风"
    traditional = "頭髮和發現, 乾淨的麵條 (A), 一隻狗只怕颱風"
    assert hanzi.traditional(simplified) == traditional
    assert hanzi.simplified(traditional) == hanzi.simplified(simplified) == simplified


def test_simplified_text_is_not_simplified_further():
    text = "什么，打坏了，显著，" + "，".join(lexicon.listed())
    assert hanzi.simplified(text) == text


@pytest.mark.parametrize("typed", ["乾", "一隻狗", "颱風", "臺灣", "台灣", "裏面"])
def test_traditional_text_is_kept_as_typed(typed):
    target = parse_target(typed)
    assert target.hanzi == target.traditional == hanzi.traditional(typed) == typed


def test_the_reading_chooses_the_traditional_form():
    assert parse_target("T恤").traditional == "T恤"
    assert [parse_target(f"干 {said}").traditional for said in ("gān", "gàn")] == ["乾", "幹"]


def shared_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def test_reported_targets_have_their_right_reading(corpus):
    for typed, right in shared_rows(corpus.parent / "cases" / "typed-targets.tsv"):
        said = [s.hanzi if s.foreign else s.pinyin for s in parse_target(typed).syllables]
        assert " ".join(said) == right


def test_few_sentences_have_their_right_reading_rejected(corpus):
    judge = runpy.run_path(str(SCRIPTS / "measure_readings.py"))["judge"]
    outcomes = [judge(*row) for row in shared_rows(corpus.parent / "lists" / "sentences.tsv")]
    assert sum(bool(outcome.problem) for outcome in outcomes) < 0.005 * len(outcomes)
