"""The page's scripts get the scale that the scorer uses."""

import json
import math
import re

import pytest

from webapp.scoring.voice import VoiceProfile


def test_a_page_has_the_numbers_that_place_a_pitch_as_the_scorer_does(client):
    scale = json.loads(re.search("""chao-scale" content='(.*)'""", client.get("/").text)[1])
    voice = VoiceProfile(centre_st=14, span_st=9)
    spans = (12 * math.log2(260 / scale["reference_hz"]) - voice.centre_st) / voice.span_st
    assert scale["middle_level"] + scale["span_levels"] * spans == pytest.approx(voice.level(260))
    assert VoiceProfile(**scale["unknown_voice"]) == VoiceProfile()
