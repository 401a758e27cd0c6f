"""A voice that no model was trained on, played into Chromium against a real server."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browsing import button
from webapp.audio.decoding import decode
from webapp.scoring.segmentation import segment
from webapp.scoring.store import installed_models
from webapp.training.construction import with_tone
from webapp.training.examples import own_scale
from webapp.training.utterance import Plan, Utterance

pytestmark = pytest.mark.browser

PINYIN = "ma1 ma5 de5 ba4 ba5"


def with_last_syllable_in_full(samples):
    spellings, tones = zip(*((each[:-1], int(each[-1])) for each in PINYIN.split()), strict=True)
    found = segment(samples, spellings, installed_models())
    utterance = Utterance(samples, found.sound.track, found.alignment, spellings, tones)
    scale = own_scale(utterance, installed_models())
    return with_tone(Plan.of(utterance), 4, 4, scale, np.random.default_rng(0)).spoken()


def test_a_neutral_tone_phrase_passes_but_not_as_other_words_nor_re_toned(page, say, corpus):
    phrase = decode(corpus / "seedlingo" / "0128.opus")
    verdicts = page.locator(".chart .verdict")

    say(phrase)
    page.goto("/?text=妈妈的爸爸")
    button(page, "Record").click()
    expect(page.locator(".chart .live")).to_have_attribute("d", re.compile("L"))
    expect(verdicts).to_have_text(["Correct"] * 5)

    page.goto("/?text=叔叔的弟弟")
    button(page, "Record").click()
    expect(page.locator("main .notice")).to_contain_text("did not sound like shūshu de dìdi")
    expect(verdicts).to_have_count(0)

    say(with_last_syllable_in_full(phrase))
    page.goto("/?text=妈妈的爸爸")
    button(page, "Record").click()
    expect(verdicts).to_have_count(5)
    expect(verdicts.last).not_to_have_text("Correct")
