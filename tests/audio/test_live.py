import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import binary_opening

from tests.support.harness import in_a_room, silence, vowel
from webapp.audio import MAX_RECORDING_S, SAMPLE_RATE, live
from webapp.audio.live import MAX_WAIT_S, Listener
from webapp.audio.pcm import from_pcm, to_pcm
from webapp.audio.pitch import HOP_S, to_semitones


def listen(samples, syllables=1, chunk=1280, **options):
    """The trace, when speech began, and when the listener stopped (None if it never did)."""
    listener, trace = Listener(syllables, **options), []
    for offset in range(0, len(samples), chunk):
        progress = listener.hear(samples[offset : offset + chunk])
        trace.extend(progress.f0_hz)
        if progress.finished:
            return np.array(trace), progress.speech_start_s, (offset + chunk) / SAMPLE_RATE
    return np.array(trace), progress.speech_start_s, None


@settings(max_examples=15)
@given(chunk=st.integers(50, 1600), start_hz=st.floats(80, 600))
def test_the_trace_follows_a_glide_however_it_is_cut(chunk, start_hz):
    trace, start_s, stop_s = listen(in_a_room(vowel(0.5, start_hz, start_hz * 1.5)), chunk=chunk)
    frames = np.arange(65, 105)
    true_hz = start_hz * 1.5 ** ((frames * HOP_S - 0.6) / 0.5)
    assert np.abs(to_semitones(trace[frames]) - to_semitones(true_hz)).max() < 0.3
    assert np.isnan(trace[:55]).all()
    assert start_s == pytest.approx(0.6, abs=0.06)
    assert 1.6 < stop_s < 2.0


@pytest.mark.parametrize("noise_db", [-200, -65, -35])
def test_a_long_pause_before_speaking_is_waited_out(noise_db):
    _, start_s, stop_s = listen(in_a_room(vowel(0.4), before_s=15, noise_db=noise_db))
    assert start_s == pytest.approx(15, abs=0.1)
    assert 15.8 < stop_s < 16.3


def test_clicks_and_a_breath_are_not_speech():
    noise = np.random.default_rng(1).normal(0, 0.2, SAMPLE_RATE // 2).astype(np.float32)
    before = [noise[:80], silence(1), vowel(0.03), silence(1), noise, silence(2)]
    _, start_s, stop_s = listen(in_a_room(np.concatenate([*before, vowel(0.4)])))
    assert start_s == pytest.approx(5.14, abs=0.1)
    assert stop_s > 5.6


@pytest.mark.parametrize("waking_s", [0, 1])
def test_a_steady_hum_is_not_speech(waking_s):
    samples = in_a_room(vowel(0.4), before_s=3)
    samples += 0.02 * np.sin(2 * np.pi * 120 * np.arange(len(samples)) / SAMPLE_RATE)
    trace, start_s, stop_s = listen(np.append(silence(waking_s), samples))
    assert np.isnan(trace[130:290]).all()
    assert start_s == pytest.approx(3 + waking_s, abs=0.1)
    assert 3.8 < stop_s - waking_s < 4.3


def test_a_distant_voice_gives_way_to_the_speaker():
    speech = np.concatenate([vowel(0.3, gain=0.004), silence(0.4), vowel(0.4)])
    _, start_s, _ = listen(in_a_room(speech))
    assert start_s == pytest.approx(1.3, abs=0.1)


@pytest.mark.parametrize(("syllables", "pause_s"), [(2, 1.3), (5, 1.5), (20, 0.6), (20, 0)])
def test_pauses_between_syllables_do_not_end_a_phrase(syllables, pause_s):
    speech = np.concatenate([vowel(0.3), silence(pause_s)] * syllables)
    end_s = 0.6 + len(speech) / SAMPLE_RATE - pause_s
    _, start_s, stop_s = listen(in_a_room(speech), syllables)
    assert start_s == pytest.approx(0.6, abs=0.1)
    assert end_s + 0.5 < stop_s < end_s + 2.2


def test_a_missing_syllable_is_not_awaited_for_ever():
    assert listen(in_a_room(vowel(0.3)), syllables=3)[2] < 3


def test_speech_from_the_first_sample_is_noticed():
    _, start_s, stop_s = listen(in_a_room(vowel(0.4), before_s=0))
    assert start_s < 0.1
    assert stop_s < 1.3


def test_only_chunks_with_sound_are_tracked(monkeypatch):
    tracked, track = [], live.track_spectra
    monkeypatch.setattr(live, "track_spectra", lambda *x: tracked.append(x) or track(*x))
    trace, _, _ = listen(in_a_room(vowel(0.4), before_s=5))
    assert np.count_nonzero(~np.isnan(trace)) >= 38
    assert len(tracked) <= 7


@given(st.lists(st.booleans(), min_size=1), st.integers(1, 6))
def test_runs_are_a_binary_opening(frames, least):
    frames = np.array(frames)
    assert (live._runs_of(least, frames) == binary_opening(frames, np.ones(least))).all()


def test_a_whisper_ends_the_recording():
    whisper = np.random.default_rng(1).normal(0, 0.02, SAMPLE_RATE // 2).astype(np.float32)
    _, start_s, stop_s = listen(in_a_room(whisper, after_s=5))
    assert start_s is None
    assert stop_s == pytest.approx(1.1 + live.WHISPER_PATIENCE_S, abs=0.2)


@pytest.mark.parametrize(
    ("is_whole", "brisk", "wait_s"),
    [(False, False, 2.0), (False, True, 2.0), (True, False, 0.7), (True, True, 0.45)],
)
def test_a_pause_may_be_longer_until_the_last_syllable_is_heard(is_whole, brisk, wait_s):
    two_peaks = np.concatenate([vowel(0.3), vowel(0.3)])
    stop_s = listen(in_a_room(two_peaks), 2, is_whole=lambda part: is_whole, brisk=brisk)[2]
    assert stop_s - 1.2 == pytest.approx(wait_s, abs=0.13)


def test_a_pause_is_checked_once_and_what_was_checked_is_judged():
    """The room falls quiet in the pause, so more of the fading vowel comes to count as speech."""
    fading = vowel(0.6) * np.geomspace(1, 0.01, 9600, dtype=np.float32)
    samples = in_a_room(np.concatenate([vowel(0.3), fading]), after_s=3, noise_db=-45)
    samples[round(1.6 * SAMPLE_RATE) :] *= np.geomspace(1, 0.01, len(samples) - 25_600)
    parts = []
    listener = Listener(12, is_whole=lambda part: parts.append(part) or True)
    for offset in range(0, len(samples), 1600):
        if listener.hear(samples[offset : offset + 1600]).finished:
            break
    assert parts == [listener.utterance()]


def test_a_last_syllable_too_soft_to_notice_is_still_judged():
    speech = np.concatenate([vowel(0.3), silence(0.8), vowel(0.3, gain=0.005)])
    listener, samples = Listener(2, is_whole=lambda part: False), in_a_room(speech, after_s=3)
    for offset in range(0, len(samples), 1600):
        if listener.hear(samples[offset : offset + 1600]).finished:
            break
    assert listener.utterance().stop / SAMPLE_RATE > 0.6 + len(speech) / SAMPLE_RATE


def test_it_gives_up_on_silence():
    _, start_s, stop_s = listen(silence(25))
    assert start_s is None
    assert stop_s == pytest.approx(MAX_WAIT_S, abs=0.2)


def test_endless_speech_stops_at_the_limit_with_the_same_work_for_each_chunk(monkeypatch):
    tracked, spectra = [], live.voice_spectra
    monkeypatch.setattr(live, "voice_spectra", lambda x: tracked.append(len(x)) or spectra(x))
    _, _, stop_s = listen(np.concatenate([vowel(0.3), silence(0.2)] * 70))
    assert stop_s == MAX_RECORDING_S
    assert len(set(tracked[5:])) == 1


@given(st.lists(st.binary(max_size=2000).map(lambda data: data * 2), max_size=8))
def test_any_samples_give_a_frame_every_hop(chunks):
    listener = Listener(2)
    frames = sum(len(listener.hear(from_pcm(chunk)).f0_hz) for chunk in chunks)
    assert frames == max(len(b"".join(chunks)) // 320 - 2, 0)
    assert all(to_pcm(from_pcm(chunk)) == chunk for chunk in chunks)
