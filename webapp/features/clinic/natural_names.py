"""Which name a child gave a picture. This runs in the scoring pool, so it imports no Flask."""

from collections.abc import Sequence

from webapp.audio import Floats
from webapp.mandarin.target import Target
from webapp.scoring.alignment import align
from webapp.scoring.measures import measure
from webapp.scoring.store import installed_models

# How much better than the bare word a longer name must fit, in the aligner's log units: about the
# price of three phones that were not heard, so that a dip in a third tone is no second syllable.
LEAST_GAIN = 10.0


def name_said(samples: Floats, word: Target, names: Sequence[Target]) -> Target | None:
    """The longer name that fits clearly better than the word, said once or twice, if any does.

    Only consonants and vowels decide, so the choice cannot favour a right tone.
    """
    heard = measure(samples, installed_models()).heard

    def fit(target: Target, times: int = 1) -> float:
        alignment = align(heard, target.spellings * times)
        return alignment.fit if alignment else float("-inf")

    best = max(names, key=fit)
    return best if fit(best) > max(fit(word) + LEAST_GAIN, fit(word, 2)) else None
