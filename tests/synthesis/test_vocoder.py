import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webapp.audio.pitch import to_semitones, track_pitch
from webapp.synthesis.vocoder import ENVELOPE_HZ, PERIODICITY_HZ, Frames, vocode
from webapp.training.voice.analysis import analyse

COUNT = 60
MIDDLE = slice(10, -10)
# One broad formant, at 1,200 Hz.
ENVELOPE_DB = -40 + 20 * np.exp(-(((ENVELOPE_HZ - 1200) / 700) ** 2))


def steady(f0_hz, voicing=1.0, periodicity=1.0):
    rows = [ENVELOPE_DB, np.full(len(PERIODICITY_HZ), periodicity), voicing, f0_hz]
    return Frames(*(np.array([row] * COUNT, np.float32) for row in rows))


def measured(frames, **options):
    return analyse(vocode(frames, **options), frames.f0_hz, frames.voicing > 0)


@settings(max_examples=15)
@given(st.floats(70, 600))
def test_the_pitch_is_the_one_asked_for(f0_hz):
    heard = track_pitch(vocode(steady(f0_hz))).f0_hz[MIDDLE]
    assert to_semitones(heard) == pytest.approx(to_semitones(f0_hz), abs=0.15)


@pytest.mark.parametrize(("f0_hz", "voicing"), [(110, 1), (260, 1), (260, 0)])
def test_analysis_gives_back_the_envelope(f0_hz, voicing):
    power = 10 ** (measured(steady(f0_hz, voicing)).envelope_db[MIDDLE] / 10)
    error_db = (10 * np.log10(power.mean(0)) - ENVELOPE_DB)[ENVELOPE_HZ > 600][:-1]
    assert np.abs(error_db).max() < 2.5


def test_analysis_tells_a_breathy_voice_from_a_clear_one():
    noise, breathy, clear = (
        measured(steady(230, periodicity=share)).periodicity[MIDDLE].mean() for share in (0, 0.7, 1)
    )
    assert noise < 0.3 < breathy < 0.9 < clear


@pytest.mark.parametrize("ratio", [0.8, 1.2])
def test_formants_move_by_their_ratio(ratio):
    envelope_db = measured(steady(100), formants=ratio).envelope_db[MIDDLE].mean(0)
    assert ENVELOPE_HZ[envelope_db.argmax()] == pytest.approx(1200 * ratio, rel=0.06)


def test_an_unvoiced_sound_has_no_pitch():
    assert track_pitch(vocode(steady(200, voicing=0))).voiced.mean() < 0.1
