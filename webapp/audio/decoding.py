"""Turn an audio file into samples."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer

from webapp.audio import MAX_RECORDING_S, SAMPLE_RATE, Floats
from webapp.messages import N_, InputError

MAX_RATE_HZ = 768_000
MAX_CHANNELS = 16

# Only containers that hold their own audio: playlists and concat scripts name other files.
_OPEN_OPTIONS = {
    "format_whitelist": "wav,w64,aiff,caf,mp3,aac,mov,matroska,ogg,flac,amr,asf",
    "protocol_whitelist": "none",
}
# Opening a video decodes its first picture, and a small file can hold one of a gigabyte.
_CODEC_OPTIONS = {"max_pixels": "1"}
# Encoders pad, so a recording of exactly the limit decodes a little longer.
_PADDING_S = 0.25
# Tags and a cut-short last frame fail in files that are otherwise sound.
_TOLERATED_BAD_PACKETS = 2
_AMR_PACKET_S = 0.02
_LEAST_SHARE_DECODED = 0.9

_UNREADABLE = N_(
    "The file is damaged or is not audio. Use a wav, mp3, m4a, webm, ogg, flac or amr recording."
)


def decode(file: Path | BinaryIO, *, limit_s: float = MAX_RECORDING_S) -> Floats:
    """The loudest channel of a recording, at `SAMPLE_RATE` and at its own level.

    Channels are never mixed: that would cancel an inverted pair, and hide clipping beside a dead
    channel. Nor are samples limited to full scale, which resampled clipping overshoots.
    """
    if isinstance(file, Path):
        return _decode_path(file, limit_s)
    file.seek(0)
    if not file.read(1):
        raise InputError(N_("The file is empty."))
    file.seek(0)
    try:
        with av.open(file, "r", options=_CODEC_OPTIONS, container_options=_OPEN_OPTIONS) as source:
            # Joined files can change format midway.
            parts = groupby(_within_limits(_frames(source), limit_s), _format_of)
            samples = [_loudest_channel(frames, len(layout)) for (layout, _, _), frames in parts]
            stated_s = _stated_length_s(source)
    except av.FFmpegError as error:
        raise InputError(_UNREADABLE) from error
    if not sum(map(len, samples)):
        raise InputError(N_("The file holds no sound."))
    if sum(map(len, samples)) / SAMPLE_RATE < _LEAST_SHARE_DECODED * stated_s - _PADDING_S / 2:
        raise InputError(_UNREADABLE)
    return np.concatenate(samples)


def _decode_path(path: Path, limit_s: float) -> Floats:
    try:
        if not path.is_file():
            raise InputError(N_("There is no file at %(path)s."), path=path)
        with path.open("rb") as file:
            return decode(file, limit_s=limit_s)
    except OSError as error:
        raise InputError(
            N_("%(path)s cannot be read: %(cause)s."), path=path, cause=error.strerror
        ) from error


def _stated_length_s(source: InputContainer) -> float:
    """The length in a FLAC or WebM header, else 0. Their readers skip damage without an error."""
    if source.format.name not in ("flac", "matroska,webm") or len(source.streams) > 1:
        return 0
    return ((source.duration or 0) - (source.start_time or 0)) / av.time_base


def _frames(source: InputContainer) -> Iterator[av.AudioFrame]:
    if not source.streams.audio:
        raise InputError(N_("The file holds no sound."))
    stream = source.streams.audio[0]
    if stream.codec_context is None:
        raise InputError(_UNREADABLE)
    failures = 0
    for packet in source.demux(stream):
        try:
            yield from packet.decode()
        except av.FFmpegError:
            # AMR sends silence as comfort-noise packets, which FFmpeg does not decode.
            if stream.codec_context.name.startswith("amr"):
                yield _silence(stream.codec_context, _AMR_PACKET_S)
            elif (failures := failures + 1) > _TOLERATED_BAD_PACKETS:
                raise


def _silence(codec: av.AudioCodecContext, length_s: float) -> av.AudioFrame:
    zeros = np.zeros((1, round(length_s * codec.sample_rate)), np.float32)
    frame = av.AudioFrame.from_ndarray(zeros, format="fltp", layout="mono")
    frame.sample_rate = codec.sample_rate
    return frame


def _within_limits(frames: Iterable[av.AudioFrame], limit_s: float) -> Iterator[av.AudioFrame]:
    """Stops at the length limit by counting samples, since headers may lack a length or lie."""
    length_s = 0.0
    for frame in frames:
        if not 0 < frame.sample_rate <= MAX_RATE_HZ:
            raise InputError(_UNREADABLE)
        if frame.layout.nb_channels > MAX_CHANNELS:
            raise InputError(
                N_("The recording has over %(limit)s channels. Save it as mono or stereo."),
                limit=MAX_CHANNELS,
            )
        length_s += frame.samples / frame.sample_rate
        if length_s > limit_s + _PADDING_S:
            raise InputError(
                N_(
                    "The recording is longer than %(limit)s seconds. Trim it to the word or phrase."
                ),
                limit=limit_s,
            )
        yield frame


def _format_of(frame: av.AudioFrame) -> tuple[tuple[str, ...], str, int]:
    channels = tuple(channel.name for channel in frame.layout.channels)
    return channels, frame.format.name, frame.sample_rate


def _loudest_channel(frames: Iterable[av.AudioFrame], channels: int) -> Floats:
    resampler = av.AudioResampler(format="flt", rate=SAMPLE_RATE)
    interleaved = bytearray()
    for frame in chain(frames, [None]):
        for block in resampler.resample(frame):
            interleaved += block.to_ndarray().tobytes()
    samples = np.frombuffer(interleaved, np.float32).reshape(-1, channels).T
    if not np.isfinite(samples).all():
        raise InputError(_UNREADABLE)
    loudest: Floats = max(samples, key=lambda one: one.std(dtype=np.float64) if len(one) else 0)
    return loudest
