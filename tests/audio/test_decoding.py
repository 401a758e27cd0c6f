import io
import socket
import wave

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.audio import SAMPLE_RATE
from webapp.audio.decoding import decode
from webapp.messages import InputError


def sine(rate, length_s=1.0, peak=0.5):
    return peak * np.sin(2 * np.pi * 220 * np.arange(round(rate * length_s)) / rate)


def wav(rate, *channels):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((len(channels), 2, rate, 0, "NONE", ""))
        writer.writeframes((np.stack(channels, axis=1) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def encoded(container, codec, rate=48_000, length_s=1.0, samples=None):
    file = io.BytesIO()
    samples = sine(rate, length_s) if samples is None else samples
    with av.open(file, "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None].astype("f4"), format="flt", layout="mono")
        frame.sample_rate = rate
        output.mux(stream.encode(frame) + stream.encode(None))
    return file.getvalue()


def decoded(data):
    return decode(io.BytesIO(data))


def assert_is_the_sine(samples, length_s=1.0):
    assert samples.dtype == np.float32
    assert len(samples) / SAMPLE_RATE == pytest.approx(length_s, abs=0.15)
    peak_hz = np.abs(np.fft.rfft(samples)).argmax() * SAMPLE_RATE / len(samples)
    assert peak_hz == pytest.approx(220, abs=3)
    assert samples.std() == pytest.approx(0.5 / np.sqrt(2), rel=0.15)


@pytest.mark.parametrize(
    ("container", "codec"),
    [
        ("wav", "pcm_s24le"),
        ("wav", "pcm_u8"),
        ("wav", "pcm_f32le"),
        ("mp3", "libmp3lame"),
        ("mp4", "aac"),
        ("adts", "aac"),
        ("webm", "libopus"),
        ("ogg", "libopus"),
        ("flac", "flac"),
    ],
)
def test_formats(container, codec):
    assert_is_the_sine(decoded(encoded(container, codec)))


@given(st.integers(4000, 192_000), st.integers(1, 12), st.data())
def test_any_rate_with_one_live_channel_of_any_number(rate, count, data):
    channels = [np.full(rate // 2, 0.6)] * count
    channels[data.draw(st.integers(0, count - 1))] = sine(rate)[: rate // 2]
    assert_is_the_sine(decoded(wav(rate, *channels)), 0.5)


def test_inverted_channels_do_not_cancel():
    assert_is_the_sine(decoded(wav(44_100, sine(44_100), -sine(44_100))))


def test_clipping_stays_visible_beside_a_dead_channel():
    clipped = np.clip(sine(48_000, peak=5), -1, 1)
    assert np.mean(np.abs(decoded(wav(48_000, clipped * 0, clipped))) > 0.95) > 0.8


def test_joined_files_may_change_rate():
    halves = [encoded("adts", "aac", rate) for rate in (48_000, 32_000)]
    assert_is_the_sine(decoded(b"".join(halves)), 2.1)


def test_tags_in_another_encoding_do_no_harm():
    tag = b"INFO" + b"INAM" + (4).to_bytes(4, "little") + "录音".encode("gbk")
    data = wav(16_000, sine(16_000))
    assert_is_the_sine(
        decoded(data[:36] + b"LIST" + len(tag).to_bytes(4, "little") + tag + data[36:])
    )


def test_files_as_browsers_and_phones_save_them(corpus):
    files = sorted((corpus / "formats").iterdir())
    assert len(files) >= 6
    for file in files:
        samples = decode(file)
        assert 2.5 < len(samples) / SAMPLE_RATE < 3.5, file
        assert np.abs(samples).max() == pytest.approx(0.31 * ("silent" not in file.name), abs=0.02)


def test_the_length_limit():
    assert len(decoded(encoded("mp4", "aac", 8000, 30))) >= 30 * SAMPLE_RATE
    with pytest.raises(InputError, match="longer than 30 seconds"):
        decoded(wav(8000, sine(8000, 31)))


def test_a_long_file_is_refused_before_it_is_all_read():
    file = io.BytesIO(wav(8000, np.zeros(8000 * 600)))
    with pytest.raises(InputError, match="longer than 30 seconds"):
        decode(file)
    assert file.tell() < len(file.getvalue()) / 4


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"not audio at all\n" * 50, "damaged or is not audio"),
        (wav(16_000, np.zeros(0)), "holds no sound"),
        (wav(8000, *[sine(8000)] * 17), "over 16 channels"),
        (wav(16_000, sine(16_000))[:30], "damaged"),
        (encoded("mp4", "aac")[:2000], "damaged"),
        (encoded("wav", "pcm_f32le", samples=np.full(4800, np.nan)), "damaged"),
    ],
    ids=["empty", "text", "no samples", "channels", "cut header", "cut m4a", "not numbers"],
)
def test_unusable_files(data, message):
    with pytest.raises(InputError, match=message):
        decoded(data)


@pytest.mark.parametrize(
    "kind", [("mp3", "libmp3lame"), ("mp4", "aac"), ("webm", "libopus"), ("flac", "flac")]
)
def test_a_ruined_middle_is_not_skipped_in_silence(kind):
    data = bytearray(encoded(*kind, length_s=3))
    middle = slice(len(data) // 3, len(data) * 2 // 3)
    data[middle] = np.random.default_rng(1).bytes(len(data[middle]))
    with pytest.raises(InputError, match="damaged"):
        decoded(bytes(data))


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "missing.wav", tmp_path):
        with pytest.raises(InputError, match="There is no file at"):
            decode(path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.ffconcat", "ffconcat version 1.0\nfile other.mp3\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp3\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_opens_nothing(tmp_path, name, text):
    (tmp_path / "other.mp3").write_bytes(encoded("mp3", "libmp3lame"))
    playlist = tmp_path / name
    playlist.write_text(text)
    with av.open(playlist) as unguarded:
        assert next(unguarded.decode(audio=0)).samples
    with pytest.raises(InputError, match="not audio"):
        decode(playlist)


def test_a_playlist_calls_no_address(tmp_path, monkeypatch):
    monkeypatch.delenv("http_proxy", raising=False)
    playlist = tmp_path / "list.m3u8"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/other.mp3"
        playlist.write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n"
        )
        listener.setblocking(False)
        with pytest.raises(InputError, match="not audio"):
            decode(playlist)
        with pytest.raises(BlockingIOError):
            listener.accept()

        unguarded = {"protocol_whitelist": "file,http,tcp"}
        with pytest.raises(av.FFmpegError):
            av.open(playlist, container_options=unguarded, timeout=0.3)
        listener.accept()[0].close()


def test_a_videos_sound_is_taken():
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as output:
        video = output.add_stream("mpeg4", rate=1, width=64, height=64)
        audio = output.add_stream("aac", rate=16_000, layout="mono")
        sound = av.AudioFrame.from_ndarray(sine(16_000)[None].astype("f4"), "fltp", "mono")
        sound.sample_rate = 16_000
        output.mux(video.encode(av.VideoFrame(64, 64)) + video.encode(None))
        output.mux(audio.encode(sound) + audio.encode(None))
    assert_is_the_sine(decoded(file.getvalue()))


SOUND_FILES = [
    wav(8000, sine(8000, 0.2)),
    *(
        encoded(*kind, length_s=0.2)
        for kind in (("mp3", "libmp3lame"), ("mp4", "aac"), ("webm", "libopus"), ("flac", "flac"))
    ),
]


@given(st.sampled_from(SOUND_FILES), st.floats(0, 1), st.binary(min_size=1, max_size=40))
def test_damage_gives_samples_or_a_message(data, where, junk):
    start = round(where**3 * len(data))
    try:
        samples = decoded(data[:start] + junk + data[start + len(junk) :])
    except InputError:
        return
    assert len(samples) > 0
    assert np.isfinite(samples).all()
