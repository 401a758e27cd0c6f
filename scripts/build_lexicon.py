"""Write webapp/mandarin/data/words.tsv from the PSC and HSK word lists.

    python scripts/build_lexicon.py psc-neutral.tsv hsk.tsv hsk30-official.tsv

The PSC list has the columns hanzi, pinyin and pinyin_alt. The HSK list has hanzi, pinyin and
levels (o1 to o6 for HSK 2.0, n1 to n7 for HSK 3.0), and gives a word every reading that a
dictionary knows. The official HSK 3.0 list has simplified, traditional, pinyin, part_of_speech
and level, and settles which reading, traditional form and word classes a learner means.
"""

import argparse
import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from webapp.mandarin.pinyin import read_pinyin

OUTPUT = Path(__file__).parents[1] / "webapp" / "mandarin" / "data" / "words.tsv"
HEADING = (
    "# Word, reading, lists, a second accepted reading, traditional form and word classes.\n"
    "# From scripts/build_lexicon.py. Attempts refer to an HSK word by its place in this order.\n"
)

# Words whose usual reading is not the one that `usual_reading` would arrive at.
USUAL = """
啊 a5, 吧 ba5, 薄 bao2, 扁 bian3, 剥 bao1, 差 cha4, 朝 chao2, 秤 cheng4, 幢 zhuang4, 逮 dai3,
弹 tan2, 地 di4, 得 de2, 都 dou1, 恶 e4, 干 gan4, 更 geng4, 还 hai2, 哄 hong3, 划 hua2, 几 ji3,
将 jiang1, 教 jiao1, 锯 ju4, 卷 juan3, 倔 jue4, 扛 kang2, 啦 la5, 了 le5, 勒 lei1, 累 lei4,
搂 lou3, 吗 ma5, 嘛 ma5, 闷 men1, 眯 mi1, 嗯 en4, 呢 ne5, 哦 o4, 刨 pao2, 铺 pu1, 翘 qiao4,
切 qie1, 塞 sai1, 数 shu3, 拾 shi2, 趟 tang4, 挑 tiao1, 吐 tu3, 哇 wa1, 为 wei4, 虾 xia1,
削 xiao1, 咽 yan4, 应 ying1, 熨 yun4, 攒 zan3, 脏 zang1, 挣 zheng4, 着 zhe5, 拽 zhuai4, 的 de5,
子 zi3, 揣 chuai1, 量 liang2, 撇 pie1, 种 zhong3, 把手 ba3 shou5, 罢了 ba4 le5,
摆设 bai3 she5, 背着 bei4 zhe5, 大都 da4 dou1, 倒车 dao4 che1, 当天 dang4 tian1,
当晚 dang4 wan3, 当日 dang4 ri4, 得了 de2 le5, 分量 fen4 liang5, 好处 hao3 chu5,
好学 hao4 xue2, 教学 jiao4 xue2, 结果 jie2 guo3, 空地 kong4 di4, 口音 kou3 yin5,
妻子 qi1 zi5, 管子 guan3 zi5, 所长 suo3 zhang3, 下调 xia4 tiao2, 重点 zhong4 dian3,
照应 zhao4 ying5, 两边 liang3 bian1, 延误 yan2 wu4, 一番 yi1 fan1, 纽扣儿 niu3 kour4,
系领带 ji4 ling3 dai4, 刚刚 gang1 gang1, 实在 shi2 zai4, 温和 wen1 he2, 精神 jing1 shen2,
开通 kai1 tong1, 大意 da4 yi4, 兄弟 xiong1 di4, 废物 fei4 wu4, 片子 pian1 zi5,
肚子 du4 zi5, 把子 ba4 zi5, 地道 di4 dao5, 滴水 di1 shui3, 利害 li4 hai4,
多少 duo1 shao5
"""
# The official list gives these another reading. That passes too, but ours is the usual one.
USUAL_IN_SPEECH = """
不客气 回来 回去 起来 下来 看来 看起来 看上去 那里 那边 心里 夜里 后面 记住 小姐 值得 照顾 味道 态度
价钱 聪明 老是 倒是 是不是 基本上 不见得 心里话 大都 尽可能 下载 出血 献血 泄露
"""
# Of the traditional forms that the official list gives these, the usual one is not the first.
USUAL_FORMS = {"于": "於", "余": "餘", "征": "徵", "卷": "捲", "铲": "鏟", "台": "臺"}


class Official(NamedTuple):
    """A line of the official HSK 3.0 list."""

    word: str
    reading: str
    traditional: str
    classes: list[str]
    level: str


def read_rows(path: Path) -> list[dict[str, str]]:
    """The rows of a tab-separated list, by the names in its header."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def official_words(rows: list[dict[str, str]]) -> Iterator[Official]:
    """Each form on the official list, without its examples, and with 一 and 不 unchanged."""
    for row in rows:
        columns = (row[name].split("|") for name in ("simplified", "traditional", "pinyin"))
        for written in zip(*columns, strict=False):  # Of several traditional forms, the first.
            word, traditional, pinyin = (re.sub(r"[（(].*?[）)]|[…\d]", "", w) for w in written)
            syllables = read_pinyin(pinyin.split("/")[0], default_tone=5)
            reading = " ".join(
                {"一yi": "yi1", "不bu": "bu4"}.get(character + spelling, f"{spelling}{tone}")
                if tone != 5
                else f"{spelling}5"
                for character, (spelling, tone, _) in zip(word, syllables, strict=False)
            )
            classes = row["part_of_speech"].split("/")
            yield Official(word, reading, traditional, classes, row["level"][0])


def usual_reading(word: str, readings: list[str], counts: Counter[tuple[str, str]]) -> str:
    """For a character, the reading that most words use; for a longer word, the first."""
    return max(readings, key=lambda reading: counts[word, reading])


def word_rows(
    word: str, compiled: str, levels: set[str], required: dict[str, str], official: list[Official]
) -> Iterator[list[str]]:
    """A word's rows, its usual reading first. `compiled` is the HSK list's likeliest reading."""
    readings = [entry.reading for entry in official]
    usual, also = compiled, dict(required)
    if readings and compiled not in readings:
        stands = compiled in required or word in USUAL_IN_SPEECH.split()
        usual, other = (compiled, readings[0]) if stands else (readings[0], compiled)
        if stands or differ_by_neutrals(usual, other):
            also[usual] = also.get(usual) or other
            readings[0] = usual
    lists = defaultdict(list, {reading: ["psc"] for reading in required})
    for prefix, edition in (("o", "hsk2"), ("n", "hsk3")):
        if level := min((name[1:] for name in levels if name[0] == prefix), default=""):
            here = [r for r, entry in zip(readings, official, strict=True) if entry.level == level]
            is_usual = edition == "hsk2" or usual in here or not here
            lists[usual if is_usual else here[0]].append(f"{edition}-{level}")
    for reading in dict.fromkeys([usual, *required, *readings]):
        alike = [entry for r, entry in zip(readings, official, strict=True) if r == reading]
        classes = dict.fromkeys(name for entry in alike for name in entry.classes if name)
        traditional = USUAL_FORMS.get(word, alike[0].traditional) if alike else ""
        names = " ".join(lists[reading])
        yield [word, reading, names, also.get(reading, ""), traditional, " ".join(classes)]


def differ_by_neutrals(one: str, other: str) -> bool:
    """Whether two readings of a longer word differ only where one has a neutral tone."""
    pairs = list(zip(one.split(), other.split(), strict=True))
    return len(pairs) > 1 and all(a == b or "5" in a + b for a, b in pairs)


def build(
    psc: list[dict[str, str]], hsk: list[dict[str, str]], hsk30: list[dict[str, str]]
) -> list[list[str]]:
    """The rows of the lexicon."""
    psc_readings: dict[str, dict[str, str]] = defaultdict(dict)
    for row in psc:
        psc_readings[row["hanzi"]][row["pinyin"]] = row["pinyin_alt"]
    hsk_readings: dict[str, list[str]] = defaultdict(list)
    levels: dict[str, set[str]] = defaultdict(set)
    for row in hsk:
        hsk_readings[row["hanzi"]].append(row["pinyin"])
        levels[row["hanzi"]].update(row["levels"].split(","))
    official: dict[str, list[Official]] = defaultdict(list)
    for entry in official_words(hsk30):
        official[entry.word].append(entry)
    counts = Counter(
        pair
        for word, readings in hsk_readings.items()
        for reading in set(readings)
        for pair in zip(word, reading.split(), strict=False)
        if len(word) > 1
    )
    chosen = dict(entry.strip().split(" ", 1) for entry in USUAL.split(","))
    compiled = {
        word: chosen.get(word)
        or usual_reading(word, [*psc_readings.get(word, {})] or hsk_readings[word], counts)
        for word in psc_readings.keys() | hsk_readings.keys()
    }
    # Sorted by the reading before correction, so that mending a word does not move it.
    return [
        row
        for word in sorted(compiled, key=lambda word: (compiled[word], word))
        for row in word_rows(word, compiled[word], levels[word], psc_readings[word], official[word])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the lexicon from the word lists.")
    for name in ("psc", "hsk", "official"):
        parser.add_argument(name, type=Path)
    rows = build(*map(read_rows, vars(parser.parse_args()).values()))
    lines = "".join("\t".join(row).rstrip() + "\n" for row in rows)
    OUTPUT.write_text(HEADING + lines, encoding="utf-8", newline="\n")
    print(f"{len(rows)} readings written to {OUTPUT}")


if __name__ == "__main__":
    main()
