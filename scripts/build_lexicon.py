"""Write webapp/mandarin/data/words.tsv from the PSC and HSK word lists.

    python scripts/build_lexicon.py psc-neutral.tsv hsk.tsv

The PSC list has the columns hanzi, pinyin and pinyin_alt. The HSK list has hanzi, pinyin and
levels (o1 to o6 for HSK 2.0, n1 to n7 for HSK 3.0). It gives a word every reading that a
dictionary knows, so this script picks the one that a learner means.
"""

import argparse
import csv
from collections import Counter, defaultdict
from pathlib import Path

OUTPUT = Path(__file__).parents[1] / "webapp" / "mandarin" / "data" / "words.tsv"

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


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def usual_reading(word: str, readings: list[str], counts: Counter[tuple[str, str]]) -> str:
    """For a character, the reading that most words use; for a longer word, the first."""
    return max(readings, key=lambda reading: counts[word, reading])


def build(psc: list[dict[str, str]], hsk: list[dict[str, str]]) -> list[list[str]]:
    """Rows of word, reading, lists and second reading. A word's usual reading comes first."""
    psc_readings: dict[str, dict[str, str]] = defaultdict(dict)
    for row in psc:
        psc_readings[row["hanzi"]][row["pinyin"]] = row["pinyin_alt"]
    hsk_readings: dict[str, list[str]] = defaultdict(list)
    levels: dict[str, set[str]] = defaultdict(set)
    for row in hsk:
        hsk_readings[row["hanzi"]].append(row["pinyin"])
        levels[row["hanzi"]].update(row["levels"].split(","))
    counts = Counter(
        pair
        for word, readings in hsk_readings.items()
        for reading in set(readings)
        for pair in zip(word, reading.split(), strict=False)
        if len(word) > 1
    )
    chosen = dict(entry.strip().split(" ", 1) for entry in USUAL.split(","))

    rows = []
    for word in sorted(psc_readings.keys() | hsk_readings.keys()):
        required = psc_readings.get(word, {})
        usual = chosen.get(word) or usual_reading(word, [*required] or hsk_readings[word], counts)
        first_levels = [
            f"{edition}-{min(found)}"
            for prefix, edition in (("o", "hsk2"), ("n", "hsk3"))
            if (found := [level[1:] for level in levels[word] if level[0] == prefix])
        ]
        for reading in dict.fromkeys([usual, *required]):
            lists = ["psc"] * (reading in required) + first_levels * (reading == usual)
            rows.append([word, reading, " ".join(lists), required.get(reading, "")])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the lexicon from the word lists.")
    parser.add_argument("psc", type=Path)
    parser.add_argument("hsk", type=Path)
    arguments = parser.parse_args()
    rows = build(read_rows(arguments.psc), read_rows(arguments.hsk))
    lines = ["# word, reading, lists, a second accepted reading; from scripts/build_lexicon.py"]
    lines += ["\t".join(row).rstrip() for row in rows]
    OUTPUT.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    print(f"{len(rows)} readings written to {OUTPUT}")


if __name__ == "__main__":
    main()
