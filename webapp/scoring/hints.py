"""One hint about a consonant or vowel that was clearly another. It never touches a verdict."""

from dataclasses import dataclass

from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target
from webapp.messages import N_, Sentence
from webapp.scoring.features import Spans
from webapp.scoring.measures import Measures
from webapp.scoring.networks import softmax
from webapp.scoring.phones import FIRST_RIME, PHONES, phones_of

CURL = N_("“%(wanted)s” sounded like “%(said)s”. Curl the tip of your tongue up and back.")
FLAT = N_("“%(wanted)s” sounded like “%(said)s”. Keep your tongue flat, its tip at your teeth.")
SPREAD = N_("“%(wanted)s” sounded like “%(said)s”. Keep your tongue’s tip behind your lower teeth.")
PUFF = N_("“%(wanted)s” sounded like “%(said)s”. Give it a strong puff of air.")
NO_PUFF = N_("“%(wanted)s” sounded like “%(said)s”. Say it with no puff of air.")
FRONT = N_("“%(wanted)s” sounded like “%(said)s”. Say “ee”, then round your lips.")
BACK = N_("“%(wanted)s” sounded like “%(said)s”. Pull your tongue back, as in “food”.")
TIP_UP = N_("“%(wanted)s” sounded like “%(said)s”. End with your tongue behind your upper teeth.")
TIP_DOWN = N_("“%(wanted)s” sounded like “%(said)s”. End at the back of your mouth, as in “song”.")

_PLACES = (("zh", "z", "j"), ("ch", "c", "q"), ("sh", "s", "x"))
_ASPIRATES = {"b": "p", "d": "t", "g": "k", "zh": "ch", "z": "c", "j": "q"}
# By (the sound wanted, the sound said): the sentence.
SWAPS = {
    **{
        (wanted, said): sentence
        for sounds in _PLACES
        for wanted, sentence in zip(sounds, (CURL, FLAT, SPREAD), strict=True)
        for said in sounds
        if said != wanted
    },
    **{(puffed, plain): PUFF for plain, puffed in _ASPIRATES.items()},
    **dict.fromkeys(_ASPIRATES.items(), NO_PUFF),
    ("v", "u"): FRONT,
    ("u", "v"): BACK,
    ("-n", "-ng"): TIP_UP,
    ("-ng", "-n"): TIP_DOWN,
}

LEAST_STEPS = 0.8  # For which the other sound is heard.
LEAST_ODDS = 10.0  # Of the other sound against the one wanted.


@dataclass(frozen=True)
class Slip:
    """In the syllable at `index`, the sound `said` stood for `wanted`, with these odds."""

    index: int
    wanted: str
    said: str
    odds: float

    def hint(self, target: Target) -> Sentence:
        """The slip in words, with how to mend it."""
        wanted, said = (sound.replace("v", "ü") for sound in (self.wanted, self.said))
        values = {"wanted": wanted, "said": said}
        return Sentence(SWAPS[self.wanted, self.said], values, target.syllables[self.index].marked)


def clearest_slip(measures: Measures, spans: Spans, target: Target) -> Slip | None:
    """The plainest of `SWAPS` in the target's syllables at `spans`, if any is plain.

    It passes over neutral syllables, whose sounds natives blur, and those with two spellings.
    """
    encoded = measures.encoded
    phones = softmax(encoded.sounds[:, :-1])
    slips = []
    for index, syllable in enumerate(target.syllables):
        start, rime, end = (spans[index] - encoded.steps.start).clip(0)
        is_fixed = NEUTRAL not in syllable.accepted and not syllable.other_spelling
        sounds = phones_of(syllable.spelling) if is_fixed else ()
        for sound in sounds:
            part = slice(max(start - 1, 0), rime + 1) if sound < FIRST_RIME else slice(rime, end)
            steps = dict(zip(PHONES, phones[part].sum(0).tolist(), strict=True))
            slips += [
                Slip(index, wanted, said, steps[said] / (steps[wanted] + 0.05))
                for wanted, said in SWAPS
                if wanted == PHONES[sound] and steps[said] >= LEAST_STEPS
            ]
    return max((s for s in slips if s.odds >= LEAST_ODDS), key=lambda s: s.odds, default=None)
