"""The lessons. Every sentence is a translation key."""

from dataclasses import dataclass

from webapp.messages import N_


@dataclass(frozen=True)
class Point:
    """One thing to learn. Each example is text that the practice page can read."""

    title: str
    text: str
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Lesson:
    """`set_prefixes` begin the ids of the sets that practise it."""

    title: str
    summary: str
    points: tuple[Point, ...]
    set_prefixes: tuple[str, ...]


LESSONS = {
    "four-tones": Lesson(
        N_("The four tones"),
        N_("The same syllable on another melody is another word."),
        (
            Point(
                N_("Tone 1: high and level"),
                N_("Start near the top of your voice and hold the note, as if singing it."),
                ("妈 ma1", "汤 tang1"),
            ),
            Point(
                N_("Tone 2: rising"),
                N_("Start in the middle and climb to the top, like a surprised “What?”"),
                ("麻 ma2", "糖 tang2"),
            ),
            Point(
                N_("Tone 3: low"),
                N_("Sink to the bottom; a creak is fine. It may rise again before a pause."),
                ("马 ma3", "躺 tang3"),
            ),
            Point(
                N_("Tone 4: falling"),
                N_("Start at the very top and drop quickly, like a firm “No!”"),
                ("骂 ma4", "烫 tang4"),
            ),
        ),
        ("four-tones",),
    ),
    "tone-pairs": Lesson(
        N_("Tone pairs"),
        N_("Most words have two syllables. Learn each pair as one melody."),
        (
            Point(
                N_("Start the second tone afresh"),
                N_("With two rises or two falls, go back to the starting height in between."),
                ("学习 xue2 xi2", "再见 zai4 jian4"),
            ),
            Point(
                N_("Join them where they meet"),
                N_("When one tone ends where the next begins, carry straight on."),
                ("学校 xue2 xiao4", "天气 tian1 qi4"),
            ),
            Point(
                N_("Keep high and low apart"),
                N_("Tones 2 and 3 are easily confused. Tone 2 ends high; tone 3 stays low."),
                ("中国 zhong1 guo2", "身体 shen1 ti3"),
            ),
        ),
        ("tone-pairs", "pair-"),
    ),
    "neutral-tone": Lesson(
        N_("The neutral tone"),
        N_("Short and light, it takes its height from the tone before."),
        (
            Point(
                N_("After tone 1 or 2, it drops"),
                N_("Lean on the first syllable, then let the second fall away in half the time."),
                ("妈妈 ma1 ma5", "爷爷 ye2 ye5"),
            ),
            Point(
                N_("After tone 3, it lifts"),
                N_("Keep the first syllable low. The light one sits above it."),
                ("奶奶 nai3 nai5", "椅子 yi3 zi5"),
            ),
            Point(
                N_("After tone 4, it stays low"),
                N_("Finish the fall, and touch the light syllable at the bottom."),
                ("爸爸 ba4 ba5", "筷子 kuai4 zi5"),
            ),
            Point(
                N_("Where to expect it"),
                N_("In 子, 头 and 们 as endings, and in doubled words. Learn the rest singly."),
                ("石头 shi2 tou5", "我们 wo3 men5"),
            ),
        ),
        ("neutral-tone", "psc-"),
    ),
    "contrasts": Lesson(
        N_("Neutral or full: two meanings"),
        N_("In some words, a light second syllable changes the meaning."),
        (
            Point(
                N_("A thing, or east and west"),
                N_("Cut the second syllable short for “thing”. Hold it high for the directions."),
                ("东西 dong1 xi5", "东西 dong1 xi1"),
            ),
            Point(
                N_("Authentic, or a tunnel"),
                N_("One fall and a light touch is “authentic”. Two full falls make a tunnel."),
                ("地道 di4 dao5", "地道 di4 dao4"),
            ),
        ),
        ("contrasts",),
    ),
    "particles": Lesson(
        N_("Particles"),
        N_("的, 了, 吗, 吧 and 呢 are light, even at the end of a question."),
        (
            Point(
                N_("Attach it to the word before"),
                N_("Leave no gap, and give the particle no melody of its own."),
                ("我的 wo3 de5", "来了 lai2 le5"),
            ),
            Point(
                N_("A question keeps its tones"),
                N_("Do not turn the particle into a rise. The particle itself asks the question."),
                ("对吗 dui4 ma5", "你呢 ni3 ne5"),
            ),
        ),
        ("phrases-",),
    ),
    "third-tone": Lesson(
        N_("The third tone in words"),
        N_("It is written the same, but what follows changes how it is said."),
        (
            Point(
                N_("Before another third tone, it rises"),
                N_("Say the first of the two as tone 2."),
                ("你好 ni3 hao3", "水果 shui3 guo3"),
            ),
            Point(
                N_("Before other tones, it stays low"),
                N_("This is the half third: sink, and go on without rising."),
                ("老师 lao3 shi1", "考试 kao3 shi4"),
            ),
        ),
        ("sandhi-third", "sandhi-half-third"),
    ),
    "yi-bu": Lesson(
        N_("The tones of 一 and 不"),
        N_("Two everyday words change their tone to suit the next syllable."),
        (
            Point(
                N_("Before tone 4, both rise"),
                N_("Say them as tone 2, so that two falls do not meet."),
                ("一样 yi1 yang4", "不错 bu4 cuo4"),
            ),
            Point(
                N_("Before other tones, both fall"),
                N_("Say them as tone 4."),
                ("一般 yi1 ban1", "不同 bu4 tong2"),
            ),
            Point(
                N_("At the end of a word, 一 is level"),
                N_("It also keeps tone 1 in counting, and in ordinals such as “first”."),
                ("第一 di4 yi1", "统一 tong3 yi1"),
            ),
        ),
        ("sandhi-yi", "sandhi-bu"),
    ),
}
