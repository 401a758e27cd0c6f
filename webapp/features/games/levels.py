"""What each level asks for, and which level comes next."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from random import Random

from webapp.features.games import pitch_play
from webapp.mandarin import pictures
from webapp.mandarin.pictures import PictureWord
from webapp.messages import N_

TONE_STEPS = 6
PAIRS = 3
WORDS = 4
MASTERED = 0.75  # One slip in the shortest round is allowed.
POOR = 0.34  # A third or less. A voice that never moves gets about a quarter.
POOR_ROUNDS_TO_GO_DOWN = 2  # One may be a distraction.
FAIR_ROUNDS_TO_GO_UP = 3  # So that a child who cannot quite master a level still sees the next.

# How much each tone needs work. Those left out are not to be drilled.
Needs = Mapping[int, float]


@dataclass(frozen=True)
class Step:
    """A picture word's characters or a pitch-play sound, and the words shown with it."""

    name: str
    beside: Sequence[str] = ()


@dataclass(frozen=True)
class Level:
    """A kind of round. `pictures` stand for it where its title cannot be read."""

    title: str
    pictures: tuple[str, ...]
    deal: Callable[[Needs, Random], list[Step]]
    chooses_tones: bool = True


@dataclass(frozen=True)
class Played:
    """A round's level, the automatic level at the time, and the share right if that is known."""

    level: str
    automatic_level: str
    share: float | None


def _pitch(_needs: Needs, _random: Random) -> list[Step]:
    return [Step(name) for name in pitch_play.SOUNDS]


def _tones(needs: Needs, random: Random) -> list[Step]:
    """Every tone once and the weak ones again, opening on the easiest."""
    easiest = min(needs, key=lambda tone: (needs[tone], random.random()))
    rest = [tone for tone in needs if tone != easiest]
    rest += random.choices(list(needs), list(needs.values()), k=TONE_STEPS - len(needs))
    random.shuffle(rest)
    words = pictures.balanced_words()
    random.shuffle(words)
    unused = {tone: [word for word in words if word.tone == tone] for tone in needs}
    return [Step(unused[tone].pop().hanzi) for tone in (easiest, *rest)]


def _pairs(needs: Needs, random: Random) -> list[Step]:
    """Both sides of each pair are tones to drill, unless there is only one such tone."""
    pairs = [
        pair
        for pair in pictures.minimal_pairs()
        if sum(word.tone in needs for word in pair) >= min(len(needs), 2)
    ]
    return _together(_draw(pairs, PAIRS, needs, random))


def _sets(_needs: Needs, random: Random) -> list[Step]:
    return _together([random.choice(pictures.four_tone_sets())])


def _words(needs: Needs, random: Random) -> list[Step]:
    words = [(word,) for word in pictures.two_syllable_words() if word.tone in needs]
    return [Step(word.hanzi) for (word,) in _draw(words, WORDS, needs, random)]


def _draw(
    groups: Sequence[tuple[PictureWord, ...]], count: int, needs: Needs, random: Random
) -> list[tuple[PictureWord, ...]]:
    """Without repeats, each with a chance in proportion to the need for its tones."""

    def wait(group: tuple[PictureWord, ...]) -> float:
        return random.expovariate(sum(needs.get(word.tone, 0) for word in group))

    return sorted(groups, key=wait)[:count]


def _together(groups: Sequence[tuple[PictureWord, ...]]) -> list[Step]:
    return [Step(word.hanzi, [w.hanzi for w in group]) for group in groups for word in group]


PITCH = "pitch"
LEVELS = {
    PITCH: Level(N_("High and low"), ("baby-chick", "bear"), _pitch, chooses_tones=False),
    "tones": Level(N_("Single tones"), ("cat",), _tones),
    "pairs": Level(N_("Pairs"), ("fish", "cloud-with-rain"), _pairs),
    "sets": Level(
        N_("Four tones"),
        ("eight.svg", "pull.svg", "bullseye", "man-light"),
        _sets,
        chooses_tones=False,
    ),
    "words": Level(N_("Words"), ("watermelon", "locomotive", "balloon"), _words),
}


def next_level(played: Sequence[Played]) -> str:
    """The automatic level after these rounds, the latest first.

    Rounds at that level move it by one. An easier game says nothing about it, and neither does
    failing a harder one. Mastering a harder one makes that the level.
    """
    if not played:
        return PITCH
    order, latest = list(LEVELS), played[0]
    level = latest.automatic_level
    rank = order.index(level)
    if latest.share is None:
        return level
    if latest.level != level:
        is_harder = order.index(latest.level) > rank
        return latest.level if is_harder and latest.share >= MASTERED else level
    since_moving = takewhile(lambda each: each.automatic_level == level, played)
    poor = [r.share < POOR for r in since_moving if r.level == level and r.share is not None]
    if poor[:POOR_ROUNDS_TO_GO_DOWN] == [True] * POOR_ROUNDS_TO_GO_DOWN:
        return order[max(rank - 1, 0)]
    if latest.share >= MASTERED or poor[:FAIR_ROUNDS_TO_GO_UP] == [False] * FAIR_ROUNDS_TO_GO_UP:
        return order[min(rank + 1, len(order) - 1)]
    return level
