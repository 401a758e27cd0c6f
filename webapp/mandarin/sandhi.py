"""How tones change beside one another: third tones, 一 and 不."""

import re
from collections.abc import Sequence
from dataclasses import replace

from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.syllable import Join, Syllable

RISING, LOW = 2, 3

# A third tone rises before a neutralised third tone (打扫, 想想), except in these and before 子.
_STAYS_LOW = {"奶奶", "姐姐", "姥姥", "婶婶", "嫂嫂", "宝宝", "痒痒", "耳朵", "马虎"}
# Without characters, these spellings and a repeated syllable may hide a third tone.
_NEUTRALISED_THIRDS = "bi dian duo fa gu hu huo jia jie kou li qi sao shou shu shui wu yi zhu zi"

_DIGITS = frozenset("〇零一二三四五六七八九")
_NUMERALS = _DIGITS | frozenset("十百千万亿")
_PARTICLES = frozenset("的了吗吧呢啊")
_ORDINAL_AFTER = frozenset("第初")
_ORDINAL_BEFORE = ("月", "号", "楼", "年级")
_ORDINAL_OR_COUNT_BEFORE = (*"日班等级层流线期季", "路车", "路公", "单元")
# Around these 一 is a number, not a count: 一加一等于二, 下午一点, 一点半.
_OPERATOR = "(?:[加减比]|[乘除]以?)"
_SUM_BEFORE = re.compile(f"(?:[{''.join(_NUMERALS)}]{_OPERATOR}|等于)$")
_SUM_AFTER = re.compile(f"{_OPERATOR}[{''.join(_NUMERALS)}]")
_TIMES_OF_DAY = ("午", "凌晨", "夜里", "半夜", "晚上", "现在", "今天", "明天", "昨天", "已经")
_CLOCK_TIMES = tuple(f"点{after}" for after in "钟半整多零一二三四五十")
# 一 closes a dictionary word after these (同一, 另一), yet still counts what follows.
_DETERMINERS = frozenset("同另每这那哪某上下有")
_WORD_ENDINGS = ((Join.TIGHT, Join.LOOSE), (Join.TIGHT, Join.WORD), (Join.LOOSE, Join.WORD))


def apply_sandhi(syllables: Sequence[Syllable], joins: Sequence[Join]) -> tuple[Syllable, ...]:
    """The syllables with `expected` and `accepted` as natives say them.

    `joins[i]` lies after `syllables[i]`, and characters are simplified. A pause blocks sandhi.
    """
    spoken: list[Syllable] = []
    for end in (i + 1 for i, join in enumerate(joins) if join is Join.PAUSE):
        phrase = slice(len(spoken), end)
        spoken += _Phrase(syllables[phrase], joins[phrase]).spoken()
        spoken[-1] = replace(spoken[-1], pause=end < len(syllables))
    return tuple(spoken)


class _Phrase:
    """Syllables said in one breath. Each rule gives the tones that pass, the usual one first."""

    def __init__(self, syllables: Sequence[Syllable], joins: Sequence[Join]) -> None:
        self.syllables = syllables
        self.joins = joins

    def spoken(self) -> list[Syllable]:
        # Backwards, since whether a third tone rises depends on what became of the next.
        spoken = list(self.syllables)
        for i in reversed(range(len(spoken) - 1)):
            syllable = spoken[i]
            own = syllable.citation or syllable.tone
            if own not in syllable.accepted or syllable.foreign:
                continue
            if (syllable.hanzi, syllable.spelling, own) == ("一", "yi", 1):
                tones = self._yi(i)
            elif (syllable.hanzi, syllable.spelling, own) == ("不", "bu", 4):
                tones = self._bu(i)
            elif own == LOW:
                tones = self._third(i, spoken[i + 1])
            else:
                continue
            if spoken[i + 1].foreign:  # Its tone is anyone's guess, and so is the change.
                tones = (*tones, RISING, LOW if own == LOW else 4)
            accepted = syllable.accepted - {own} | set(tones)
            spoken[i] = replace(
                syllable,
                expected=NEUTRAL if syllable.tone == NEUTRAL else tones[0],
                accepted=accepted,
                citation=own if NEUTRAL in accepted else None,
            )
        return spoken

    def _third(self, i: int, following: Syllable) -> tuple[int, ...]:
        if not self._is_third(i + 1):
            return self._third_before_neutral(i) if following.tone == NEUTRAL else (LOW,)
        join = self.joins[i]
        may_stay_low = self._hanzi(i) + following.hanzi in _STAYS_LOW  # 宝宝 bǎobao
        may_be_other = following.accepted & {1, 4}  # 好好 hǎohāo
        if may_be_other or (may_stay_low and NEUTRAL in following.accepted):
            return (RISING, LOW) if following.tone == LOW else (LOW, RISING)
        if join is Join.TIGHT:
            return (RISING,)
        if following.tone == NEUTRAL:  # 水里, 想起来
            return (RISING, LOW)
        if RISING in following.accepted:  # 小|老虎, 我|很好
            usually_low = following.expected == RISING and join is not Join.UNKNOWN
            return (LOW, RISING) if usually_low else (RISING, LOW)
        # A break needs a foot of two syllables on each side: 汉语|老师, 我想|买书.
        closes_foot = i > 0 and (self._is_third(i - 1) or self.joins[i - 1] is Join.TIGHT)
        beyond = self.syllables[i + 2 :]
        goes_on = len(beyond) > 1 or any(s.tone != NEUTRAL or s.hanzi == "个" for s in beyond)
        opens_foot = self.joins[i + 1] is Join.TIGHT or (join is not Join.LOOSE and goes_on)
        return (RISING, LOW) if closes_foot and opens_foot else (RISING,)

    def _third_before_neutral(self, i: int) -> tuple[int, ...]:
        syllable, neutral = self.syllables[i : i + 2]
        if neutral.hanzi:
            low = neutral.hanzi == "子" or syllable.hanzi + neutral.hanzi in _STAYS_LOW
            return (RISING,) if neutral.citation == LOW and not low else (LOW,)
        may_be_third = neutral.spelling in (*_NEUTRALISED_THIRDS.split(), syllable.spelling)
        hides_third = neutral.citation == LOW if neutral.citation else may_be_third
        return (LOW, RISING) if hides_third else (LOW,)

    def _yi(self, i: int) -> tuple[int, ...]:
        before, after = self._hanzi(i - 1), self._hanzi(i + 1)
        rest = "".join(syllable.hanzi for syllable in self.syllables[i + 1 :])
        changed = RISING if self._falls(i + 1) else 4
        in_word = self.joins[i] is not Join.WORD
        closes_word = i > 0 and (self.joins[i - 1], self.joins[i]) in _WORD_ENDINGS
        ends_clause = after in _PARTICLES
        if ends_clause or before in _ORDINAL_AFTER or rest.startswith(_ORDINAL_BEFORE):
            return (1,)
        so_far = "".join(syllable.hanzi for syllable in self.syllables[:i])
        is_sum = _SUM_BEFORE.search(so_far) or _SUM_AFTER.match(rest)
        is_time = after == "点" and so_far.endswith(_TIMES_OF_DAY)
        if is_sum or is_time or (rest.startswith(_CLOCK_TIMES) and not rest.startswith("点一点")):
            return (1, changed)
        if after in _DIGITS:  # 一九八四, but 一五一十
            return (1, changed) if in_word and self._hanzi(i + 2) not in _DIGITS - {"一"} else (1,)
        if before in _DIGITS - {"零"} and after not in _NUMERALS:  # 二〇二一年
            return (1,)
        is_wanyi = before == "万" and self._hanzi(i - 2) not in _NUMERALS
        if (before in _NUMERALS and not is_wanyi) or after == "十":  # 十一个, 一百一十
            return (changed, 1) if after in _NUMERALS - {"十"} else (1, changed)
        if before == after and self._hanzi(i - 2) != "一":  # 看一看, but not 一个一个
            return (NEUTRAL, changed)
        if closes_word and before not in _DETERMINERS:  # 统一思想
            return (1,)
        if self._falls(i + 1) and self._is_third(i + 1):  # 一会儿 is yíhuìr or yìhuǐr.
            return (RISING, 4)
        return (1, changed) if rest.startswith(_ORDINAL_OR_COUNT_BEFORE) else (changed,)

    def _bu(self, i: int) -> tuple[int, ...]:
        before, after = self._hanzi(i - 1), self._hanzi(i + 1)
        changed = RISING if self._falls(i + 1) else 4
        pair_repeats = (self._hanzi(i - 2), before) == (after, self._hanzi(i + 2))
        if (before == after and self._hanzi(i - 2) != "不") or pair_repeats:  # 是不是, 喜欢不喜欢
            return (NEUTRAL, changed)
        return (changed,)

    def _is_third(self, i: int) -> bool:
        return LOW in self.syllables[i].accepted and not self.syllables[i].foreign

    def _falls(self, i: int) -> bool:
        return (self.syllables[i].citation or self.syllables[i].tone) == 4

    def _hanzi(self, i: int) -> str:
        return self.syllables[i].hanzi if 0 <= i < len(self.syllables) else ""
