"""Importing this loads the scorer's models, so that no attempt has to wait for them.

On Linux the fork server imports it once. Every scoring process then shares that memory, and a new
one is ready at once. Elsewhere each imports it for itself. The web worker never does.
"""

import gc
from contextlib import suppress

from webapp.mandarin.target import parse_target
from webapp.scoring.scorer import score
from webapp.server import live_pitch  # noqa: F401 (every process needs it)
from webapp.synthesis.simulation import spoken

_WORD = parse_target("ma1 ma5")  # In pinyin: characters would load the dictionaries.

# A missing or damaged model is then the error of each attempt that needs it, and is logged there.
with suppress(Exception):
    score(spoken(_WORD), _WORD)  # Only speech reaches the encoder.

gc.freeze()  # Or every full collection would go through all this, and unshare its pages.
