"""Our pitch tracker and scorer beside Praat's pitch, on one core (Linux), from `train` clips.

python scripts/benchmark_scorer.py MANIFEST
"""

import json
import os
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import click
import numpy as np
import parselmouth
import requests
from parselmouth.praat import call
from scipy.ndimage import binary_erosion
from threadpoolctl import threadpool_limits

from scripts.benchmark_server import peak_memory_mb
from tests.support.harness import in_a_room, new_attempt, running_server, wav
from tests.support.praat import praat_f0_hz, praat_pitch
from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.pitch import HOP_S, to_hz, to_semitones, track_pitch
from webapp.audio.resynthesis import Doubles
from webapp.mandarin.pinyin import FULL_TONES
from webapp.mandarin.target import Target, parse_target
from webapp.scoring.scorer import METHODS, score
from webapp.scoring.store import installed_models
from webapp.training.acoustics import with_noise
from webapp.training.corpus import Clip, Corpus, read_corpus
from webapp.training.report import table

Random = np.random.Generator

# By the length of the audio in seconds: its two-syllable words, and the timings to take.
TIMED = {1: (1, 200), 20: (15, 25)}
CLIPS_PER_SOURCE = 40
VOICES_HZ = (80, 500)
SNRS_DB = (10, 0)
GROSS = 0.2
TRACKERS = {"Ours": lambda samples: track_pitch(samples).f0_hz, "Praat": praat_f0_hz}


@click.command(help=__doc__)
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(manifest: Path) -> None:
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    threadpool_limits(1)
    corpus = read_corpus(manifest)
    recordings = {s: words(corpus.split("train"), s, count) for s, (count, _) in TIMED.items()}
    rows = [row for s, each in recordings.items() for row in timings(*each, TIMED[s][1])]
    print(table(["Audio, s", "Work", "Median CPU time, ms", "Against Praat"], rows), end="\n\n")
    header = ["Speech", "Frames", "Tracker", "Gross errors", "Missed voicing"]
    print(table(header, pitch_errors(corpus, np.random.default_rng(0))), end="\n\n")
    size = sum(path.stat().st_size for path in installed_models().folder.iterdir())
    print(f"Models: {size / 1e6:.1f} MB")
    print(f"Serving process, at its peak: {serving_memory_mb(recordings.values()):.0f} MB")


def serving_memory_mb(recordings: Iterable[tuple[Floats, Target]]) -> float:
    """The worker's peak after showing the practice page and judging each recording."""
    with running_server() as server, requests.Session() as visitor:
        token = re.findall('name="csrf-token" content="(.*?)"', visitor.get(server.url).text)[0]
        for samples, target in recordings:
            visitor.post(
                f"{server.url}api/attempts",
                {"attempt": json.dumps(new_attempt(target.pinyin))},
                files={"audio": wav(samples)},
                headers={"X-CSRF-Token": token},
            ).raise_for_status()
        return peak_memory_mb(server.pid)


def words(clips: Sequence[Clip], seconds: int, count: int) -> tuple[Floats, Target]:
    """One speaker's two-syllable words at even intervals over faint hiss, and their target."""
    slot = seconds * SAMPLE_RATE // count
    samples = np.zeros(seconds * SAMPLE_RATE, np.float32)
    chosen: list[Clip] = []
    for clip in clips:
        usable = len(clip.tones) == 2 and set(clip.tones) <= set(FULL_TONES)
        if usable and clip.speaker == (chosen or [clip])[0].speaker:
            speech = clip.samples()
            if len(speech) <= slot:
                samples[len(chosen) * slot :][: len(speech)] = speech
                chosen.append(clip)
        if len(chosen) == count:
            return in_a_room(samples, 0, 0), parse_target(
                ", ".join(c.target.pinyin for c in chosen)
            )
    raise click.ClickException(f"The train split needs {count} short words from one speaker.")


def timings(samples: Floats, target: Target, repeats: int) -> Iterator[list[object]]:
    """The kinds of work take turns, so that a busy spell slows them all alike."""
    if reason := score(samples, target).reason:
        raise click.ClickException(f"A refusal would be timed instead of a score: {reason}")
    sound = parselmouth.Sound(samples.astype(float), SAMPLE_RATE)
    work: dict[str, Callable[[], object]] = {
        "Praat's pitch": partial(praat_pitch, sound),
        "Our pitch": partial(track_pitch, samples),
        **{f"Whole score, {m}": partial(score, samples, target, method=m) for m in METHODS},
    }
    times_s = defaultdict(list)
    for _ in range(repeats):
        for name, action in work.items():
            started = time.process_time()
            action()
            times_s[name].append(time.process_time() - started)
    medians = {name: 1000 * statistics.median(each) for name, each in times_s.items()}
    praat_ms = medians["Praat's pitch"]
    for name, ms in medians.items():
        yield [len(samples) // SAMPLE_RATE, name, f"{ms:.2f}", f"{ms / praat_ms:.2f}"]


def pitch_errors(corpus: Corpus, rng: Random) -> Iterator[list[object]]:
    """Shares of the frames of known pitch that are over 20% off, and that are called unvoiced."""
    sources = defaultdict(list)
    for clip in corpus.split("train"):
        sources[clip.path.parent].append(clip)
    known = [
        with_known_pitch(own[index].samples()[: 3 * SAMPLE_RATE], rng)
        for own in sources.values()
        for index in rng.permutation(len(own))[:CLIPS_PER_SOURCE]
    ]
    noises = list(corpus.noises(held_out=False).values())
    conditions = {"Clean": [samples for samples, _ in known]}
    for snr_db in SNRS_DB if noises else ():
        conditions[f"Noise at {snr_db} dB SNR"] = [
            with_noise(samples, noises[index % len(noises)], snr_db, rng)
            for index, samples in enumerate(conditions["Clean"])
        ]
    truth = np.concatenate([f0_hz for _, f0_hz in known])
    for condition, recordings in conditions.items():
        for name, tracker in TRACKERS.items():
            ratio = (np.concatenate([tracker(r) for r in recordings]) / truth)[~np.isnan(truth)]
            shares = np.mean(np.abs(ratio - 1) > GROSS), np.isnan(ratio).mean()
            yield [condition, len(ratio), name, *(f"{share:.2%}" for share in shares)]


def with_known_pitch(samples: Floats, rng: Random) -> tuple[Floats, Doubles]:
    """Speech given a wandering pitch by Praat's overlap-add, and that pitch, NaN where unsure.

    The new pitch is only sure where the old one was, so frames count where both trackers agree
    on the original, less 20 ms at each edge.
    """
    ours, theirs = (tracker(samples) for tracker in TRACKERS.values())
    sure = binary_erosion(np.abs(ours / theirs - 1) < 0.05, iterations=2)
    times_s = np.arange(len(sure)) * HOP_S
    swing = np.sin(2 * np.pi * (rng.uniform(1, 4) * times_s + rng.random()))
    f0_hz = to_hz(rng.uniform(*to_semitones(VOICES_HZ)) + rng.uniform(2, 6) * swing)
    sound = parselmouth.Sound(samples.astype(float), SAMPLE_RATE)
    manipulation = call([sound, praat_pitch(sound)], "To Manipulation")
    tier = call("Create PitchTier", "known", 0, sound.duration)
    for time_s, hz in zip(times_s, f0_hz, strict=True):
        call(tier, "Add point", time_s, hz)
    call([manipulation, tier], "Replace pitch tier")
    made = call(manipulation, "Get resynthesis (overlap-add)").values[0]
    return made.astype(np.float32), np.where(sure, f0_hz, np.nan)


if __name__ == "__main__":
    main()
