"""The speech that examples start from: clips, pieces of sentences, and phrases made of words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from webapp.mandarin.pinyin import NEUTRAL
from webapp.training.corpus import UNKNOWN
from webapp.training.melodies import LONGEST_WORD
from webapp.training.utterance import Plan, Utterance, joined

Random = np.random.Generator

NEUTRAL_WORD_WEIGHT = 4.0
SENTENCE_WEIGHT = 2.2
LONE_NEUTRAL_WEIGHT = 0.3  # Cut from their context, they are like nothing that a user says.
PAUSE_STEPS = 6


class Sources:
    """Draws speech so that no one speaker's many clips outweigh the rest."""

    def __init__(self, utterances: Sequence[Utterance]) -> None:
        self.utterances = utterances
        groups = Counter((u.speaker, len(u.tones) == 1) for u in utterances)
        repeats = Counter((u.speaker, u.spellings, u.tones) for u in utterances)
        self.weights = np.array(
            [
                _interest(u)
                * (groups[u.speaker, len(u.tones) == 1] * repeats[u.speaker, u.spellings, u.tones])
                ** -0.35
                for u in utterances
            ]
        )
        self.odds = self.weights.cumsum()
        self.lengths = np.array([len(u.tones) for u in utterances])
        self.by_length = defaultdict(list)
        self.by_spelling = defaultdict(list)
        for utterance in utterances:
            self.by_length[utterance.speaker, len(utterance.tones)].append(utterance)
            self.by_spelling[utterance.speaker, utterance.spellings].append(utterance)
        self.words = [u.spellings for u in utterances if 1 < len(u.tones) <= LONGEST_WORD]

    def draw(self, rng: Random) -> tuple[Plan, bool]:
        """A stretch of speech, and whether its tones suit their neighbours as they stand."""
        utterance = self.utterances[self.odds.searchsorted(rng.random() * self.odds[-1])]
        count = len(utterance.tones)
        if count == 1 and rng.random() < (0.9 if utterance.tones == (NEUTRAL,) else 0.22):
            return self._halting(utterance, rng), False
        if count == 2 and rng.random() < 0.1:
            return self._phrase(utterance, rng), True
        if count > LONGEST_WORD and rng.random() < 0.4:
            return _careful_piece(utterance, rng), True
        first, last = 0, count
        if count > LONGEST_WORD:
            last = int(rng.choice(_phrase_ends(utterance)))
            first = max(last - int(rng.integers(2, 11)), 0)
            first -= first > 0 and utterance.tones[first] == NEUTRAL
        return Plan.of(utterance.part(first, last, margin=int(rng.choice([0, 2, 8, 15])))), True

    def of_length(self, count: int, rng: Random) -> Utterance | None:
        """Anybody's whole clip of so many syllables, if there is one."""
        odds = self.weights * (self.lengths == count)
        return self.utterances[rng.choice(len(odds), p=odds / odds.sum())] if odds.any() else None

    def _other(self, utterance: Utterance, length: int, rng: Random) -> Utterance:
        """Another of the speaker's clips, with this many syllables if they have any such."""
        clips = self.by_length.get((utterance.speaker, length), [utterance])
        return clips[rng.integers(len(clips))]

    def _halting(self, syllable: Utterance, rng: Random) -> Plan:
        """Lone syllables in a row, as a beginner says a word.

        Where the speaker has its syllables, it is a real word in whatever tones they come in: the
        right word with a wrong tone, and no resynthesis to give it away.
        """
        word = self.words[rng.integers(len(self.words))] if self.words else ("",)
        choices = [self.by_spelling.get((syllable.speaker, (spelling,))) for spelling in word]
        if all(choices) and syllable.tones != (NEUTRAL,):
            parts = [each[rng.integers(len(each))] for each in choices if each]
        else:
            others = [self._other(syllable, 1, rng) for _ in range(rng.choice([1, 1, 1, 2, 3]))]
            parts = [*others, syllable]
        pause = int(rng.choice([0, 0, 0, 1, 3, 9]))
        return Plan.of(joined([u.part(0, 1, margin=pause) for u in parts]))

    def _phrase(self, word: Utterance, rng: Random) -> Plan:
        """A word and one more, at a careful pace."""
        words = [word, self._other(word, int(rng.choice([1, 2, 2])), rng)]
        if words[1].tones == (NEUTRAL,) or rng.random() < 0.25:
            words.reverse()
        pause = int(rng.choice([0, 0, 0, 1, 4]))
        plan = Plan.of(joined([u.part(0, len(u.tones), margin=pause) for u in words]))
        stretch = np.ones(len(plan.grades))
        stretch[len(words[0].tones) - 1] = rng.uniform(0.7, 1.05)
        return plan.retimed(plan.rime_steps * stretch)


def _careful_piece(sentence: Utterance, rng: Random) -> Plan:
    """A few syllables, around a neutral one if there is one, slowed to a teacher's pace."""
    count = len(sentence.tones)
    neutrals = [at for at, tone in enumerate(sentence.tones) if at and tone == NEUTRAL]
    middle = int(rng.choice(neutrals or range(1, count)))
    first = max(middle - int(rng.integers(1, 3)), 0)
    first -= first > 0 and sentence.tones[first] == NEUTRAL
    last = min(middle + int(rng.integers(1, 4)), count)
    piece = sentence.part(first, last, margin=int(rng.choice([0, 2, 8])))
    if last not in _phrase_ends(sentence) and piece.tones[-1] != NEUTRAL:
        # A full tone cut off in mid-phrase is unlike one that ends a phrase.
        piece = replace(piece, tones=(*piece.tones[:-1], UNKNOWN))
    tempo = rng.uniform(1.1, 1.9)
    stretch = np.where(np.array(piece.tones) == NEUTRAL, tempo ** rng.uniform(0.3, 1), tempo)
    plan = Plan.of(piece)
    return plan.retimed(plan.rime_steps * stretch, tempo**0.5)


def _phrase_ends(sentence: Utterance) -> list[int]:
    """How many syllables come before each pause, and before the end."""
    gaps = sentence.spans[1:, 0] - sentence.spans[:-1, 2]
    return [*(np.flatnonzero(gaps >= PAUSE_STEPS) + 1).tolist(), len(sentence.tones)]


def _interest(utterance: Utterance) -> float:
    if utterance.tones == (NEUTRAL,):
        return LONE_NEUTRAL_WEIGHT
    if len(utterance.tones) > LONGEST_WORD:
        return SENTENCE_WEIGHT if len(utterance.tones) < 40 else 0
    return NEUTRAL_WORD_WEIGHT if NEUTRAL in utterance.tones[1:] else 1
