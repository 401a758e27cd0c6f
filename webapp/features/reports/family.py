"""What a visit means for practice at home: tones to be glad of, tones to work on, and words."""

from itertools import chain

from webapp.features.clinic.tables import Child
from webapp.features.reports.visits import Assessment, History
from webapp.mandarin.pictures import PictureWord, balanced_words
from webapp.mandarin.pinyin import FULL_TONES

# A tone is going well once three words in four are right. It chooses advice, and is no norm.
GOING_WELL = 0.75
LEAST_OF_A_TONE = 2  # One word says too little about its tone.
MOST_WEAK_TONES = 2  # A family can keep two things in mind.
WORDS = 6


class Advice:
    """From the visit's leading marks: the clinicians' where it was judged by ear."""

    def __init__(self, assessment: Assessment) -> None:
        marks = assessment.leading
        rates = {
            tone: part.accuracy.rate
            for tone, part in marks.by_tone.items()
            if len(part.said) >= LEAST_OF_A_TONE
        }
        self.strong = [tone for tone, rate in rates.items() if rate >= GOING_WELL]
        weak = (tone for tone in rates if tone not in self.strong)
        self.weak = sorted(weak, key=rates.__getitem__)[:MOST_WEAK_TONES]
        self._missed = {syllable.pinyin for syllable in marks.said if not syllable.correct}

    @property
    def words(self) -> list[PictureWord]:
        """Picture words in the weak tones by turns, or else in all four. Missed words lead."""
        ranked = sorted(balanced_words(), key=lambda word: word.pinyin not in self._missed)
        by_tone = [[w for w in ranked if w.tone == tone] for tone in self.weak or FULL_TONES]
        return list(chain.from_iterable(zip(*by_tone, strict=True)))[:WORDS]


def weak_tones(child: Child) -> list[int]:
    """The tones to work on, weakest first. It is empty if all go well, or nothing is known.

    They come from the latest visit whose answers the visitor may see.
    """
    compared = History(child).compared
    return Advice(compared[-1]).weak if compared else []
