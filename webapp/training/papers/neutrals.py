"""Marked neutral tones for Tang and Yin's graders.

The paper's marks are examiners'. These are constructed: each word is resynthesised to deserve its
mark. Natives' own neutrals pass through the same resynthesis, so that it gives no class away.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from webapp.audio.resynthesis import Doubles
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
from webapp.scoring.papers.neutral_features import features_of
from webapp.scoring.papers.pitch_range import pitch_range
from webapp.scoring.result import Verdict
from webapp.scoring.segmentation import Segmented, segment
from webapp.scoring.store import ModelStore
from webapp.training import construction
from webapp.training.evaluation import can_be_constructed, three_ways
from webapp.training.examples import own_scale
from webapp.training.papers.sampling import across_speakers
from webapp.training.utterance import WELL_VOICED, Plan, Utterance

WORDS_PER_CLASS = 160


@dataclass(frozen=True)
class Token:
    """A second syllable and its mark. `features` has a row without a profile and a row with one.

    `own` is None for a native's neutral, whose pitch follows the preceding tone whatever its own.
    """

    preceding: int
    own: int | None
    verdict: Verdict
    features: Doubles


def neutral_tokens(
    utterances: Sequence[Utterance], models: ModelStore, rng: np.random.Generator
) -> list[Token]:
    """Tokens from two-syllable words, heard just as the scorer will hear them."""
    by_tones = defaultdict(list)
    for u in utterances:
        if can_be_constructed(u) or (u.tones[1:] == (NEUTRAL,) and u.tones[0] in FULL_TONES):
            by_tones[u.tones].append(u)
    words = [u for own in by_tones.values() for u in across_speakers(own, WORDS_PER_CLASS, rng)]
    tokens = []
    for word in tqdm(words, "Constructing neutral tones", mininterval=2):
        preceding, own = word.tones
        for verdict, plan in _marked(word, models, rng):
            segmented = segment(plan.spoken(), word.spellings, models)
            if isinstance(segmented, Segmented):
                voices = pitch_range(segmented.rimes, None)[0], word.voice
                features = np.array([features_of(segmented, [preceding], v) for v in voices])
                tokens.append(Token(preceding, None if own == NEUTRAL else own, verdict, features))
    return tokens


def _marked(
    word: Utterance, models: ModelStore, rng: np.random.Generator
) -> Iterator[tuple[Verdict, Plan]]:
    if word.tones[1] != NEUTRAL:
        yield from three_ways(word, models, rng)
        return
    plan = Plan.of(word)
    yield "correct", plan
    if word.voiced_share(1) >= WELL_VOICED:
        yield "faulty", construction.made_faulty(plan, 1, own_scale(word, models), rng)
