"""The pitch tracker, on signals whose pitch is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from webapp.audio import SAMPLE_RATE
from webapp.audio.frames import HOP
from webapp.audio.pitch import to_hz, to_semitones, track_pitch

INNER = slice(4, -4)  # The window reaches past the ends of the others.
pitches_hz = st.floats(float(to_semitones(50)), float(to_semitones(1100))).map(to_hz)


def buzz(f0_hz, harmonics=range(1, 11), seconds=0.5):
    """Harmonics of one pitch, or of a pitch for each sample."""
    if np.ndim(f0_hz) == 0:
        f0_hz = np.full(round(seconds * SAMPLE_RATE), f0_hz)
    phase = 2 * np.pi * np.cumsum(f0_hz) / SAMPLE_RATE
    partials = [np.sin(k * phase) / k * (k * f0_hz < SAMPLE_RATE / 2) for k in harmonics]
    return (0.2 * sum(partials)).astype(np.float32)


def worst_error_st(samples, f0_hz):
    """NaN, which fails any comparison, if a frame is unvoiced."""
    return np.abs(to_semitones(track_pitch(samples).f0_hz) - to_semitones(f0_hz))[INNER].max()


def test_semitones_count_from_100_hz():
    assert to_semitones([50, 100, 400]) == pytest.approx([-12, 0, 24])
    assert to_hz([-12, 0, 24]) == pytest.approx([50, 100, 400])


@pytest.mark.parametrize("harmonics", [[1], range(1, 11)], ids=["sine", "buzz"])
@pytest.mark.parametrize("f0_hz", [50, 55, 70, 100, 220, 440, 700, 1000, 1100])
def test_tones_over_the_whole_range(f0_hz, harmonics):
    assert worst_error_st(buzz(f0_hz, harmonics), f0_hz) < 0.3


@given(pitches_hz)
def test_any_steady_pitch(f0_hz):
    assert worst_error_st(buzz(f0_hz), f0_hz) < 0.3


@pytest.mark.parametrize(
    ("start_hz", "end_hz", "seconds"),
    [(50, 1100, 4), (1100, 50, 4), (300, 150, 0.25), (90, 180, 0.3), (700, 300, 0.25)],
)
def test_chirps(start_hz, end_hz, seconds):
    f0_hz = np.geomspace(start_hz, end_hz, round(seconds * SAMPLE_RATE) + 1)
    assert worst_error_st(buzz(f0_hz), f0_hz[::HOP]) < 0.5


@given(st.floats(70, 500))
def test_a_missing_fundamental(f0_hz):
    assert worst_error_st(buzz(f0_hz, range(2, 11)), f0_hz) < 0.3


@pytest.mark.parametrize("f0_hz", [85, 110, 150, 220])
def test_a_telephone_line_without_bass(f0_hz):
    harmonics = range(int(300 // f0_hz) + 1, int(3400 // f0_hz))
    assert worst_error_st(buzz(f0_hz, harmonics), f0_hz) < 0.3


@given(st.floats(80, 800), st.floats(-45, 10), st.floats(-0.1, 0.1))
def test_gain_and_offset_change_only_the_level(f0_hz, gain_db, offset):
    samples = buzz(np.geomspace(f0_hz, 1.3 * f0_hz, 8000))
    plain = track_pitch(samples)
    other = track_pitch((samples + np.float32(offset)) * np.float32(10 ** (gain_db / 20)))
    assert other.f0_hz[INNER] == pytest.approx(plain.f0_hz[INNER], rel=1e-3)
    assert other.level_db[INNER] == pytest.approx(plain.level_db[INNER] + gain_db, abs=0.05)


@given(st.floats(80, 600), st.integers(0, 99))
def test_hiss_at_10_db_causes_no_gross_error(f0_hz, seed):
    samples = buzz(f0_hz)
    hiss = np.random.default_rng(seed).normal(0, samples.std() / 10**0.5, len(samples))
    assert worst_error_st(samples + hiss.astype(np.float32), f0_hz) < 1


@pytest.mark.parametrize("constant", [0.0, 0.3])
def test_silence_is_unvoiced(constant):
    track = track_pitch(np.full(SAMPLE_RATE, constant, np.float32))
    assert not track.voiced.any()
    assert track.level_db[INNER].max() < -100
    assert track.median_st() == 0
    assert not track.bridged_st().any()


def test_hiss_is_unvoiced():
    hiss = np.random.default_rng(0).normal(0, 0.1, 2 * SAMPLE_RATE).astype(np.float32)
    assert track_pitch(hiss).voiced.mean() < 0.02


def test_voicing_starts_and_stops_with_the_sound():
    voiced = np.flatnonzero(track_pitch(np.pad(buzz(200), 30 * HOP)).voiced)
    assert voiced[[0, -1]] == pytest.approx([30, 80], abs=2)
    assert (np.diff(voiced) == 1).all()


@pytest.mark.parametrize("length", [0, 1, 2, 15, HOP - 1, HOP, HOP + 1, 5 * HOP])
def test_tiny_inputs_give_a_frame_for_each_hop(length):
    track = track_pitch(buzz(200)[:length])
    assert {len(values) for values in vars(track).values()} == {length // HOP + 1}


@given(arrays(np.float32, st.integers(0, 2000), elements=st.floats(-1, 1, width=32)))
def test_any_samples_give_values_in_range(samples):
    track = track_pitch(samples)
    assert np.isfinite(track.level_db).all()
    assert ((track.strength >= 0) & (track.strength <= 1)).all()
    assert ((track.f0_hz > 48) & (track.f0_hz < 1150))[track.voiced].all()


def test_an_octave_correction_moves_only_its_stretch():
    track = track_pitch(buzz(200))
    f0_hz = track.corrected([(0.1, 0.2, 1), (0.3, 0.4, -1)]).f0_hz
    assert f0_hz[[7, 15, 25, 35, 43]] == pytest.approx([200, 400, 200, 100, 200], rel=0.01)
    assert track.f0_hz[15] == pytest.approx(200, rel=0.01)
