"""Familiar words that a child who cannot read can name from a picture."""

from dataclasses import dataclass
from functools import cache

from webapp.mandarin import lexicon
from webapp.mandarin.target import Target, parse_target

_BALANCED = (
    "猫 花 车 书 猪 鸡 山 灯 刀 鱼 牛 羊 门 糖 球 床 鞋 船 "
    "马 狗 手 水 火 鸟 伞 笔 脚 树 饭 肉 蛋 兔 象 鹿 菜 面"
)
# The four of each tone that a three-year-old is likeliest to know.
_SHORT = "猫 花 车 书 鱼 牛 门 球 马 狗 手 鸟 树 饭 兔 象"
# What children also call a picture. The word keeps its tone in each of these.
_NAMES = {
    "猫": "小猫 猫咪", "花": "小花 花朵 红花", "车": "汽车 小汽车 车子", "书": "书本", "猪": "小猪",
    "鸡": "公鸡 大公鸡 小鸡", "山": "大山 高山", "灯": "灯泡 电灯", "刀": "小刀 菜刀 刀子",
    "鱼": "小鱼", "牛": "奶牛 小牛", "羊": "小羊 绵羊", "门": "大门 房门", "糖": "糖果",
    "球": "足球 皮球", "床": "小床", "鞋": "鞋子 球鞋", "船": "小船 帆船", "马": "小马 大马",
    "狗": "小狗", "手": "小手", "水": "水滴", "火": "火苗 大火", "鸟": "小鸟", "伞": "雨伞",
    "笔": "铅笔", "脚": "小脚 脚丫", "树": "大树 小树", "饭": "米饭", "肉": "牛肉 猪肉",
    "蛋": "鸡蛋", "兔": "兔子 小兔 小兔子 小白兔", "象": "大象", "鹿": "小鹿 梅花鹿",
    "菜": "青菜 白菜", "面": "面条",
}  # fmt: skip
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

    def natural_names(self) -> list[Target]:
        """Longer names for its picture that hold the word, such as 大象 for 象."""
        return [parse_target(name) for name in _NAMES.get(self.hanzi, "").split()]


def picture_file(name: str) -> str:
    """Where a picture is within the static folder: our own file, or one that the build writes."""
    return f"pictures/{name}" if name.endswith(".svg") else f"vendor/pictures/{name}.svg"


@cache
def picture_words() -> dict[str, PictureWord]:
    """Every picture word, by its characters."""
    return {row[0]: PictureWord(*row) for row in lexicon.table("pictures")}


def balanced_words() -> list[PictureWord]:
    """36 words of one syllable, nine in each tone."""
    return [picture_words()[word] for word in _BALANCED.split()]


def short_form_words() -> list[PictureWord]:
    """16 of `balanced_words`, four in each tone."""
    return [picture_words()[word] for word in _SHORT.split()]


def picture_word(hanzi: str, pinyin: str) -> PictureWord | None:
    """The picture word with these characters, if it has this reading."""
    word = picture_words().get(hanzi)
    return word if word and word.pinyin == pinyin else None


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
