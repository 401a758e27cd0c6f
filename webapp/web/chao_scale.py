"""Chao's scale for the page's scripts, which place live pitch on it as the scorer does."""

import numpy as np
from flask import Flask

from webapp.audio.pitch import to_hz
from webapp.scoring.voice import VoiceProfile


def init_app(app: Flask) -> None:
    """Offer `chao_scale` to templates. Its numbers are read off the scorer's own conversions."""
    voice = VoiceProfile()
    middle, span_above = voice.level_of(voice.centre_st + np.array([0, voice.span_st]))
    app.jinja_env.globals["chao_scale"] = {
        "reference_hz": float(to_hz(0)),
        "middle_level": float(middle),
        "span_levels": float(span_above - middle),
        "unknown_voice": vars(voice),
    }
