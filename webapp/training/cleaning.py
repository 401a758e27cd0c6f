"""Set aside labels that the recordings contradict.

Labels come from dictionaries, and speakers do not always follow them: some say a listed neutral
tone in full, and some say a full tone lightly. A briefly trained network has learnt the rule and
not yet the exceptions, so it can point them out.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from webapp.mandarin.pinyin import NEUTRAL
from webapp.scoring.features import Sound, tone_inputs
from webapp.scoring.networks import Layer, softmax, tone_network
from webapp.training.corpus import UNKNOWN
from webapp.training.melodies import LONGEST_WORD
from webapp.training.utterance import Utterance

LEAST_PROBABILITY = 0.02
LEAST_NEUTRAL_PROBABILITY = 0.12


def cleaned(utterances: Sequence[Utterance], network: Layer) -> list[Utterance]:
    """The utterances, with `UNKNOWN` for each tone that the network finds very unlikely."""
    result = []
    for utterance in tqdm(utterances, "Checking labels", mininterval=2):
        inputs = tone_inputs(Sound.of(utterance.samples), utterance.spans, None)
        logits = tone_network(network, inputs.steps, inputs.syllables, inputs.points)
        tones = np.array(utterance.tones)
        likelihood = softmax(logits[:, :NEUTRAL])[np.arange(len(tones)), tones - 1]
        # A sentence's neutral tones are mostly particles, which have no other reading.
        listed = (tones == NEUTRAL) & (len(tones) <= LONGEST_WORD)
        least = np.where(listed, LEAST_NEUTRAL_PROBABILITY, LEAST_PROBABILITY)
        kept = np.where(likelihood < least, UNKNOWN, tones)
        result.append(replace(utterance, tones=tuple(kept.tolist())))
    doubted = sum(u.tones.count(UNKNOWN) for u in result) - sum(
        u.tones.count(UNKNOWN) for u in utterances
    )
    tqdm.write(f"Set aside {doubted} of {sum(len(u.tones) for u in result)} labels.")
    return result
