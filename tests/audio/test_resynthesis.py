"""Resynthesis, with Praat as the judge of the pitch that comes out."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import binary_erosion
from scipy.signal import lfilter, welch

from tests.support.praat import praat_f0_hz
from webapp.audio import SAMPLE_RATE
from webapp.audio.decoding import decode
from webapp.audio.frames import HOP
from webapp.audio.pitch import to_semitones, track_pitch
from webapp.audio.resynthesis import resynthesise

FRAMES = 51
INNER = slice(5, -5)
FORMANTS_HZ = (700, 1800)


def vowel(f0_hz):
    """Half a second of pulses through two formants."""
    phase = 2 * np.pi * f0_hz * np.arange((FRAMES - 1) * HOP) / SAMPLE_RATE
    samples = sum(np.cos(k * phase) / k for k in range(1, int(4000 / f0_hz)))
    for hz in FORMANTS_HZ:
        pole = 0.97 * np.exp(2j * np.pi * hz / SAMPLE_RATE)
        samples = lfilter([1], np.poly([pole, pole.conjugate()]), samples)
    return (0.5 * samples / np.abs(samples).max()).astype(np.float32)


def remade(samples, source_frame, pitch_st):
    pitch_st = np.broadcast_to(pitch_st, len(source_frame))
    return resynthesise(samples, track_pitch(samples), source_frame, pitch_st)


def errors_st(samples, wanted_st):
    return np.abs(to_semitones(praat_f0_hz(samples)) - wanted_st)


@given(st.floats(100, 300), st.floats(-6, 8), st.floats(-6, 8))
def test_a_vowel_takes_any_glide(f0_hz, start_st, end_st):
    wanted_st = to_semitones(f0_hz) + np.linspace(start_st, end_st, FRAMES)
    made = remade(vowel(f0_hz), np.arange(FRAMES), wanted_st)
    assert errors_st(made, wanted_st)[INNER].max() < 0.5


@given(st.floats(100, 300), st.integers(20, 120))
def test_retiming_keeps_the_pitch(f0_hz, frames):
    made = remade(vowel(f0_hz), np.linspace(0, FRAMES - 1, frames), np.nan)
    assert (len(made), made.dtype) == ((frames - 1) * HOP, np.float32)
    assert errors_st(made, to_semitones(f0_hz))[INNER].max() < 0.3


@pytest.mark.parametrize("shift_st", [-5, 0, 5])
def test_the_formants_and_loudness_stay(shift_st):
    samples = vowel(110)
    made = remade(samples, np.arange(FRAMES), to_semitones(110) + shift_st)
    hz, power = welch(made, SAMPLE_RATE, nperseg=128, nfft=1024)
    for formant_hz in FORMANTS_HZ:
        near = np.abs(hz - formant_hz) < 350
        assert hz[near][power[near].argmax()] == pytest.approx(formant_hz, abs=90)
    assert 20 * np.log10(made.std() / samples.std()) == pytest.approx(0, abs=4)


def test_each_frame_comes_from_its_source():
    samples = np.append(np.zeros(50 * HOP, np.float32), vowel(150))
    made = remade(samples, np.interp(np.arange(101), [0, 20, 100], [0, 50, 100]), np.nan)
    assert np.flatnonzero(np.abs(made) > 0.05)[0] / HOP == pytest.approx(20, abs=1)


@pytest.mark.parametrize("stretch", [0.6, 1, 1.5, 2])
def test_stretched_noise_gains_no_pitch(stretch):
    hiss = np.random.default_rng(0).normal(0, 0.1, (FRAMES - 1) * HOP).astype(np.float32)
    made = remade(hiss, np.linspace(0, FRAMES - 1, round(FRAMES * stretch)), np.nan)
    assert np.isnan(praat_f0_hz(made)).mean() > 0.9
    assert made.std() == pytest.approx(0.1, rel=0.25)


def test_silence_stays_silent():
    made = remade(np.zeros((FRAMES - 1) * HOP, np.float32), np.arange(FRAMES), 5.0)
    assert len(made) == (FRAMES - 1) * HOP
    assert not made.any()


@pytest.mark.parametrize("clip", ["wei-gao/0519", "chen-wang/0002", "gcin-liu/0001"])
@pytest.mark.parametrize("fall_st", [-6, 0, 8])
def test_real_speech_takes_a_new_contour(corpus, clip, fall_st):
    samples = decode(corpus / f"{clip}.opus")
    track = track_pitch(samples)
    frames = np.arange(len(track.f0_hz))
    wanted_st = track.median_st() + fall_st * np.linspace(0.5, -0.5, len(frames))
    made = resynthesise(samples, track, frames, np.where(track.voiced, wanted_st, np.nan))
    # Praat can only judge where it hears the original's pitch: it halves a rough voice.
    clear = errors_st(samples, to_semitones(track.f0_hz)) < 0.5
    clear &= track.level_db > track.level_db.max() - 15
    assert np.mean(errors_st(made, wanted_st)[binary_erosion(clear, iterations=2)] < 0.5) > 0.85
