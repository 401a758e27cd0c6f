"""The built-in drill sets."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from webapp.mandarin import cedict, everyday, lexicon, pictures
from webapp.mandarin.carriers import carrier_word
from webapp.mandarin.drill import DrillSet, Entry, Item, WordItems
from webapp.mandarin.lexicon import Word
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL, read_pinyin
from webapp.messages import N_, InputError

__all__ = ["STARTER_IDS", "DrillSet", "Item", "builtin_groups", "builtin_sets", "four_tones"]

_STARTERS = {
    "four-tones": (
        N_("The four tones"),
        "妈 麻 马 骂 八 拔 把 爸 汤 糖 躺 烫 温 文 稳 问 湿 十 使 是",
    ),
    "tone-pairs": (
        N_("Tone pairs"),
        "今天 中国 身体 天气 妈妈 时间 学习 牛奶 学校 朋友 "
        "老师 旅行 你好 考试 喜欢 汽车 去年 电脑 再见 谢谢",
    ),
    "neutral-tone": (
        N_("Neutral-tone words"),
        "妈妈 桌子 东西 衣服 休息 爷爷 孩子 名字 学生 什么 "
        "奶奶 椅子 我们 晚上 眼睛 爸爸 筷子 漂亮 认识 月亮",
    ),
}
STARTER_IDS = tuple(_STARTERS)

_PAIR_TITLES = (
    *(N_("Tones 1 + 1"), N_("Tones 1 + 2"), N_("Tones 1 + 3"), N_("Tones 1 + 4")),
    N_("Tones 1 + neutral"),
    *(N_("Tones 2 + 1"), N_("Tones 2 + 2"), N_("Tones 2 + 3"), N_("Tones 2 + 4")),
    N_("Tones 2 + neutral"),
    *(N_("Tones 3 + 1"), N_("Tones 3 + 2"), N_("Tones 3 + 3"), N_("Tones 3 + 4")),
    N_("Tones 3 + neutral"),
    *(N_("Tones 4 + 1"), N_("Tones 4 + 2"), N_("Tones 4 + 3"), N_("Tones 4 + 4")),
    N_("Tones 4 + neutral"),
)
_PSC_TITLES = {
    "psc-all": N_("All PSC neutral-tone words"),
    "psc-after-1": N_("Neutral after tone 1"),
    "psc-after-2": N_("Neutral after tone 2"),
    "psc-after-3": N_("Neutral after tone 3"),
    "psc-after-4": N_("Neutral after tone 4"),
    "psc-zi": N_("Words ending in 子"),
    "psc-tou": N_("Words ending in 头"),
    "psc-men": N_("Words ending in 们"),
    "psc-doubled": N_("Doubled syllables"),
    "psc-particle": N_("Words with 么, 了, 的 or 得"),
    "psc-place": N_("Words ending in 上 or 下"),
    "psc-other": N_("Words to learn one by one"),
}
_PSC_TYPES = {"子": "zi", "头": "tou", "们": "men", "上": "place", "下": "place"}
_CONTRASTS = (
    "东西 地道 大意 兄弟 地方 精神 实在 买卖 大爷 对头 人家 本事 "
    "故事 生意 废物 开通 大方 自然 运气 地下 下水 世故 自在 孙子"
)
_PHRASE_TITLES = {
    "phrases-de": N_("Phrases with 的"),
    "phrases-le": N_("Phrases with 了"),
    "phrases-ma": N_("Phrases with 吗"),
    "phrases-ba": N_("Phrases with 吧"),
    "phrases-ne": N_("Phrases with 呢"),
}
# Dictionary words, which the set's phrases follow.
_SANDHI = {
    "sandhi-third": (N_("Third tones in a row"), "你好 水果 手表 洗澡 了解 永远 表演 老板"),
    "sandhi-half-third": (
        N_("The half third"),
        "老师 北京 手机 旅行 语言 起床 考试 米饭 姐姐 我们",
    ),
    "sandhi-yi": (N_("The tones of 一"), "一般 一直 一起 一点儿 一样 一定 一共 第一 统一"),
    "sandhi-bu": (N_("The tones of 不"), "不同 不久 不错 不用 不客气 对不起 差不多"),
}
_CHILD_TITLES = {
    "child-first-words": N_("First words"),
    "child-more-words": N_("More first words"),
    "child-last-words": N_("Still more words"),
    "child-pairs": N_("Words that sound alike"),
    "child-more-pairs": N_("More words that sound alike"),
    "child-two-syllables": N_("Longer words"),
}
_HSK_TITLES = {
    "hsk3-1": N_("HSK 3.0, level 1"),
    "hsk3-2": N_("HSK 3.0, level 2"),
    "hsk3-3": N_("HSK 3.0, level 3"),
    "hsk3-4": N_("HSK 3.0, level 4"),
    "hsk3-5": N_("HSK 3.0, level 5"),
    "hsk3-6": N_("HSK 3.0, level 6"),
    "hsk3-7": N_("HSK 3.0, levels 7 to 9"),
    "hsk2-1": N_("HSK 2.0, level 1"),
    "hsk2-2": N_("HSK 2.0, level 2"),
    "hsk2-3": N_("HSK 2.0, level 3"),
    "hsk2-4": N_("HSK 2.0, level 4"),
    "hsk2-5": N_("HSK 2.0, level 5"),
    "hsk2-6": N_("HSK 2.0, level 6"),
}


@cache
def builtin_sets() -> dict[str, DrillSet]:
    """Every built-in set by its id, in the order to show them."""
    drill_sets = (
        *(*_starters(), *_pairs(), *_psc(), _contrasts(), *_phrases(), *_sandhi()),
        *(*everyday.phrase_sets(), *everyday.dialogues(), *_for_children(), *_hsk()),
    )
    return {drill_set.id: drill_set for drill_set in drill_sets}


def builtin_groups() -> dict[str, list[DrillSet]]:
    """The built-in sets under the title of each group."""
    groups: dict[str, list[DrillSet]] = {}
    for drill_set in builtin_sets().values():
        groups.setdefault(drill_set.group, []).append(drill_set)
    return groups


def four_tones(syllable: str) -> DrillSet:
    """One syllable in each tone, with an everyday character where there is one."""
    written = read_pinyin(syllable, default_tone=1)
    if len(written) != 1:
        raise InputError(N_("Type one syllable, such as “ma”."))
    spelling = written[0].spelling
    words = (Word(_character_for(f"{spelling}{tone}"), f"{spelling}{tone}") for tone in FULL_TONES)
    title = _STARTERS["four-tones"][0]
    return DrillSet(f"four-tones-{spelling}", title, N_("Start here"), WordItems(words))


@cache
def _character_for(reading: str) -> str:
    """The easiest character that is mostly read like this, or failing that the commonest."""
    characters = (
        character
        for word in sorted(lexicon.everyday_words(), key=lambda word: len(word.simplified))
        for character, said in zip(word.simplified, word.reading.split(), strict=False)
        if said == reading
    )
    usual = (c for c in characters if Word(c, reading) in lexicon.look_up(c)[:1])
    return next(usual, "") or cedict.commonest_character(reading)


def _as_listed(word: Word) -> Entry:
    return Entry(word, teaches_tones=True)


def _starters() -> Iterator[DrillSet]:
    for name, (title, words) in _STARTERS.items():
        items = WordItems(_as_listed(lexicon.usual(word)) for word in words.split())
        yield DrillSet(name, title, N_("Start here"), items)


def _pairs() -> Iterator[DrillSet]:
    for (first, second, words), title in zip(lexicon.table("pairs"), _PAIR_TITLES, strict=True):
        said = (_in_tones(word, (int(first), int(second))) for word in words.split())
        items = WordItems(map(_as_listed, said))
        yield DrillSet(f"pair-{first}-{second}", title, N_("Tone pairs"), items)


def _in_tones(word: str, tones: tuple[int, int]) -> Word:
    usual = lexicon.usual(word)
    ways = (usual, *(Word(word, reading) for reading in lexicon.variants(usual)))
    return next(way for way in ways if way.tones == tones)


def _psc() -> Iterator[DrillSet]:
    members: dict[str, list[Entry]] = defaultdict(list)
    for word in lexicon.words_on("psc"):
        before = word.tones[word.tones.index(NEUTRAL) - 1]
        for name in ("all", f"after-{before}", _psc_type(word.simplified)):
            members[f"psc-{name}"].append(_as_listed(word))
    for name, title in _PSC_TITLES.items():
        yield DrillSet(name, title, N_("PSC neutral-tone words"), WordItems(members[name]))


def _psc_type(word: str) -> str:
    if word[-1] == word[-2]:
        return "doubled"
    return _PSC_TYPES.get(word[-1]) or ("particle" if set("么了的得") & set(word[1:]) else "other")


def _contrasts() -> DrillSet:
    """Each word with its neutral tone, then in full."""
    words = (
        Word(word, reading)
        for word in _CONTRASTS.split()
        for reading in sorted(lexicon.own_meanings()[word], reverse=True)
    )
    return DrillSet(
        "contrasts", N_("Neutral or full: two meanings"), N_("Contrasts"), WordItems(words)
    )


def _phrases_of(name: str) -> list[Word]:
    return [Word(row[1], row[2]) for row in lexicon.table("phrases") if row[0] == name]


def _phrases() -> Iterator[DrillSet]:
    for name, title in _PHRASE_TITLES.items():
        yield DrillSet(name, title, N_("Short phrases"), WordItems(_phrases_of(name)))


def _sandhi() -> Iterator[DrillSet]:
    for name, (title, words) in _SANDHI.items():
        items = WordItems([*map(lexicon.usual, words.split()), *_phrases_of(name)])
        yield DrillSet(name, title, N_("Tone changes"), items)


def _for_children() -> Iterator[DrillSet]:
    """The picture words, whose meanings are those of their pictures."""
    by_tone = [[word for word in pictures.balanced_words() if word.tone == t] for t in FULL_TONES]
    in_turn = [word for words in zip(*by_tone, strict=True) for word in words]
    pairs = [word for pair in pictures.minimal_pairs() for word in pair]
    members = [in_turn[:12], in_turn[12:24], in_turn[24:], pairs[:18], pairs[18:]]
    members.append(pictures.two_syllable_words())
    for (name, title), words in zip(_CHILD_TITLES.items(), members, strict=True):
        items = WordItems(Entry(Word(w.hanzi, w.pinyin), meaning=w.meaning) for w in words)
        yield DrillSet(name, title, N_("For children"), items)


def _hsk() -> Iterator[DrillSet]:
    for name, title in _HSK_TITLES.items():
        items = WordItems(map(carrier_word, lexicon.words_on(name)))
        yield DrillSet(name, title, N_("HSK vocabulary"), items)
