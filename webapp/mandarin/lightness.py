"""Where grammar makes a syllable light, though its word has a full tone in the dictionary."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import accumulate

from webapp.mandarin import cedict, lexicon
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.segmentation import DIRECTIONS, NUMERALS, word_classes

_RESULTS = frozenset("了完到见动起下懂清开住掉着上出来去惯透好会过进回够饱通成走倒明")
# Verbs that lead into another verb, so that 不 or 出去 after them is not their complement.
_LEADING_VERBS = frozenset("是有在会能要该敢肯请让叫爱得去来别没还就也都才可")
_LEADING_WORDS = frozenset(["可以", "应该", "喜欢", "打算", "准备", "觉得", "知道", "希望", "愿意"])
_COUNTING = NUMERALS | frozenset("这那哪每某上下整")
_NOT_PLACES = frozenset(["马上", "公里", "英里", "海里", "千里", "万里", "以上", "早上", "晚上"])
_VERB_WITH_OBJECT = ("画画", "数数", "扇扇", "钉钉")
_TIMES = ("天", "年", "午", "现在", "点")
_BEFORE_LIGHT_SHI = frozenset("还就可但要总只真倒老")


class Light(IntEnum):
    """How often natives say a syllable with the neutral tone. Its full tone always passes."""

    NEVER = 0
    SOMETIMES = 1
    USUALLY = 2


def lightness(words: Sequence[str]) -> list[Light]:
    """How light each character is, in a phrase of simplified words."""
    text = "".join(words)
    starts = [0, *accumulate(map(len, words))]
    light = [
        _Place(words, w, i, text, starts[w] + i).lightness()
        for w, word in enumerate(words)
        for i in range(len(word))
    ]
    return [Light.NEVER, *light[1:]]


class _Place:
    """One character: `words[w][i]`, which is also `text[at]`."""

    def __init__(self, words: Sequence[str], w: int, i: int, text: str, at: int) -> None:
        self.word, self.i, self.text, self.at = words[w], i, text, at
        self.character = text[at]
        self.word_before = words[w - 1] if w else ""
        self.word_after = words[w + 1] if w + 1 < len(words) else ""
        self.ends_word = i == len(self.word) - 1
        # A listed word keeps the reading that its list gives.
        self.is_listed = len(self.word) > 1 and self.word in lexicon.listed()

    def lightness(self) -> Light:
        if not self.at:
            return Light.NEVER
        return max(self._doubled(), self._inherited(), self._direction(), self._function_word())

    def _lead(self, i: int) -> str:
        """What leads up to the word's `i`th character: its own start, or the word before."""
        return self.word[:i] or self.word_before

    def _function_word(self) -> Light:
        lead, after = self._lead(self.i), self.text[self.at + 1 : self.at + 2]
        match self.character:
            case "个" if (self.ends_word and not self.i) or lead[-1] in _COUNTING:  # 这个, 放个假
                return Light.USUALLY
            case "不" | "一" if self._is_between_repeats(lead):
                return Light.SOMETIMES
            case "得" if not self.i:
                return Light.NEVER
            case "不" | "得" if after in _RESULTS and _takes_result(lead):  # 做不好, 看得见
                is_plain = len(lead) == 1 and not self.is_listed
                return Light.USUALLY if is_plain else Light.SOMETIMES
            case "不" if after == "了" or (self.i == 1 and len(self.word) == 3):  # 错不了, 差不多
                return Light.SOMETIMES
            case "上" | "里" if self.ends_word and self.word not in _NOT_PLACES:
                return self._place(lead)
            case "下" | "住" | "见" | "开" if self.i == 1 and self._follows_verb():  # 躺下
                return Light.SOMETIMES
            case "下" if lead == "一" and self.at > 1:  # 等一下
                return Light.SOMETIMES
            case "过" if self.ends_word and not self.is_listed:  # 去过
                return Light.SOMETIMES
            case "十" if lead[-1] in NUMERALS and after in NUMERALS:  # 二十四
                return Light.SOMETIMES
            case "是" if self.word == lead + "是" and lead in _BEFORE_LIGHT_SHI:
                return Light.SOMETIMES
        return Light.NEVER

    def _is_between_repeats(self, lead: str) -> bool:
        """是不是, 喜欢不喜欢 and 看一看, but not 一天一天."""
        before, rest = self.text[: self.at], self.text[self.at + 1 :]
        return rest.startswith((lead, lead[-1])) and not before[:-1].endswith(self.character)

    def _place(self, lead: str) -> Light:
        """桌子上, 房间里, and 上 as a result: 穿上. Before an object, 上 is a verb: 明天上山."""
        classes = word_classes(lead)
        if self.character == "上" and "N" not in classes:
            return Light.SOMETIMES if _takes_result(lead) else Light.NEVER
        has_object = self.character == "上" and word_classes(self.word_after) == {"N"}
        is_plain = "N" in classes and not has_object and not lead.endswith(_TIMES)
        return Light.USUALLY if is_plain and not self.is_listed else Light.SOMETIMES

    def _direction(self) -> Light:
        """看起来, 走进去, 拿来."""
        for i in (self.i, self.i - 1):
            if i >= 0 and self.word[i : i + 2] in DIRECTIONS:
                wants_to = self._lead(i) == "想" and self.word[i : i + 2] not in ("起来", "出来")
                if _takes_result(self._lead(i)) and not wants_to:
                    is_plain = len(self._lead(i)) == 1 and self.word not in ("看上去", "接下来")
                    return Light.USUALLY if is_plain else Light.SOMETIMES
                return Light.SOMETIMES if i < self.i else Light.NEVER
        return Light.SOMETIMES if self.character in "来去" and self._follows_verb() else Light.NEVER

    def _follows_verb(self) -> bool:
        """Whether it closes a verb phrase, as in 拿来, and not a set word such as 到来."""
        return self.ends_word and not self.is_listed and _takes_result(self._lead(self.i))

    def _doubled(self) -> Light:
        """帮帮, and 休息休息. A doubled adjective or noun keeps its tone: 慢慢, 天天."""
        if self.word == self.word_before and len(self.word) == 2:
            return Light.SOMETIMES if "V" in word_classes(self.word) else Light.NEVER
        classes = word_classes(self.character)
        if self.i != 1 or self.word[0] != self.character or "V" not in classes:
            return Light.NEVER
        senses = [entry.first_sense for entry in cedict.entries(self.word)]
        is_verb = not senses or any(sense.startswith("to ") for sense in senses)  # Not 连连.
        if self.is_listed or not is_verb or self.word[:2] in _VERB_WITH_OBJECT:
            return Light.NEVER
        return Light.SOMETIMES if "Adj" in classes else Light.USUALLY

    def _inherited(self) -> Light:
        """A light syllable stays light in a longer word: 小|朋友, 知识|分子."""
        pair = self.word[max(self.i - 1, 0) : self.i + 1]
        rows = lexicon.listed().get(pair)
        if len(self.word) < 3 or len(pair) < 2 or not rows:
            return Light.NEVER
        usual = lexicon.Word(pair, rows[0].reading)
        if usual.tones[-1] != NEUTRAL or len(usual.tones) < 2:
            return Light.NEVER
        is_tail = self.i == 2 and self.ends_word and not lexicon.look_up(self.word[:2])
        is_required = bool(lexicon.psc_readings(pair)) and not lexicon.variants(usual)
        return Light.USUALLY if is_tail and is_required else Light.SOMETIMES


def _takes_result(word: str) -> bool:
    is_leading = word in _LEADING_VERBS or word in _LEADING_WORDS
    return bool(word) and "V" in word_classes(word) and not is_leading
