"""Familiar words that a child who cannot read can name from a picture."""

from dataclasses import dataclass
from functools import cache

from webapp.mandarin import lexicon
from webapp.mandarin.target import Target, parse_target

_BALANCED = (
    "猫 花 车 书 猪 鸡 山 灯 刀 鱼 牛 羊 门 糖 球 床 鞋 船 "
    "马 狗 手 水 火 鸟 伞 笔 脚 树 饭 肉 蛋 兔 象 鹿 菜 面"
)
_PAIRS = "汤糖 窗床 鸭牙 书鼠 三伞 妈马 书树 猫帽 花画 鱼雨 鼻笔 壶虎 毛帽 鞋蟹 爷叶 鼠树 水睡 剪箭"
_FOUR_TONES = "妈麻马骂 八拔靶爸 汤糖躺烫 衣姨椅翼"


@dataclass(frozen=True)
class PictureWord:
    """A word, its dictionary reading with tone numbers, and the name of its picture."""

    hanzi: str
    pinyin: str
    meaning: str
    picture: str

    @property
    def tone(self) -> int:
        """The tone of its first syllable."""
        return lexicon.Word(self.hanzi, self.pinyin).tones[0]

    @property
    def picture_file(self) -> str:
        """Where its picture is, within the static folder."""
        return picture_file(self.picture)

    def target(self) -> Target:
        """What to say."""
        return parse_target(self.pinyin, hanzi=self.hanzi)


def picture_file(name: str) -> str:
    """Where the package build puts a picture, within the static folder."""
    return f"vendor/pictures/{name}.svg"


@cache
def picture_words() -> dict[str, PictureWord]:
    """Every picture word, by its characters."""
    return {row[0]: PictureWord(*row) for row in lexicon.table("pictures")}


def balanced_words() -> list[PictureWord]:
    """36 words of one syllable, nine in each tone."""
    return [picture_words()[word] for word in _BALANCED.split()]


def minimal_pairs() -> list[tuple[PictureWord, ...]]:
    """Pairs that differ in tone alone, lower tone first: three for each of the six contrasts."""
    return _groups(_PAIRS)


def four_tone_sets() -> list[tuple[PictureWord, ...]]:
    """Syllables with a picture for each tone, in the order of the tones."""
    return _groups(_FOUR_TONES)


def two_syllable_words() -> list[PictureWord]:
    """Simple words, a few of them with a neutral tone."""
    return [word for word in picture_words().values() if len(word.hanzi) == 2]


def _groups(groups: str) -> list[tuple[PictureWord, ...]]:
    return [tuple(picture_words()[word] for word in group) for group in groups.split()]
