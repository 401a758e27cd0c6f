"""The noise of the listening test."""

import numpy as np
import pytest
from scipy.signal import welch

from tests.support.harness import silence
from webapp.audio import SAMPLE_RATE
from webapp.features.clinic.sounds import in_noise


@pytest.mark.parametrize("snr_db", [0, 5, 10])
def test_the_noise_has_its_level_and_the_slope_of_speech(snr_db):
    tone = 0.1 * np.sin(2 * np.pi * 250 * np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE)
    mixed = in_noise(np.concatenate([tone, silence(0.5)]), snr_db)
    during, after = mixed[SAMPLE_RATE // 2 :][: len(tone)], mixed[SAMPLE_RATE:-1000]
    speech = tone * (during @ tone) / (tone @ tone)
    assert 20 * np.log10(speech.std() / after.std()) == pytest.approx(snr_db, abs=0.7)
    hz, power = welch(after, SAMPLE_RATE, nperseg=256)
    above = (hz > 700) & (hz < 7000)
    slope = np.polyfit(np.log2(hz[above]), 10 * np.log10(power[above]), 1)[0]
    assert slope == pytest.approx(-9, abs=0.5)
    assert (len(mixed), np.abs(mixed).max() < 1) == (2 * SAMPLE_RATE, True)
