"""Score recordings from files, one at a time, with one voice profile for each speaker."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from webapp.audio import Floats
from webapp.audio.decoding import decode
from webapp.commands.score.trial_list import Trial
from webapp.mandarin.target import Target
from webapp.messages import InputError
from webapp.scoring.result import Result
from webapp.scoring.voice import VoiceProfile

PROFILE_RECORDINGS = 60


class Judge(Protocol):
    """`scorer.score`, with its method chosen."""

    def __call__(
        self, samples: Floats, target: Target, /, *, profile: VoiceProfile | None
    ) -> Result: ...


@dataclass(frozen=True)
class ScoredTrial:
    """A trial that reached the scorer."""

    trial: Trial
    target: Target
    result: Result

    def to_json(self) -> dict[str, Any]:
        """Its line of the `score` contract."""
        return {"path": self.trial.path, **self.result.to_json(), "target": self.target.pinyin}


@dataclass(frozen=True)
class FailedTrial:
    """A trial whose recording or target cannot be used."""

    trial: Trial
    reason: str

    def to_json(self) -> dict[str, Any]:
        """Its line of the `score` contract."""
        return {"path": self.trial.path, "status": "error", "reason": self.reason, "syllables": []}


def score_trial(
    trial: Trial, judge: Judge, profile: VoiceProfile | None = None
) -> ScoredTrial | FailedTrial:
    """The outcome of one trial."""
    try:
        target = trial.target()
        return ScoredTrial(trial, target, judge(decode(trial.file()), target, profile=profile))
    except InputError as error:
        return FailedTrial(trial, str(error))


def score_trials(trials: Sequence[Trial], judge: Judge) -> Iterator[ScoredTrial | FailedTrial]:
    """The outcomes in the trials' order. That order changes none of them."""
    by_speaker: dict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        if trial.speaker:
            by_speaker[trial.speaker].append(trial)

    @cache
    def profile_of(speaker: str) -> VoiceProfile | None:
        return _profile(by_speaker[speaker], judge)

    for trial in trials:
        yield score_trial(trial, judge, profile_of(trial.speaker))


def _profile(trials: list[Trial], judge: Judge) -> VoiceProfile | None:
    """A speaker's profile, from a first hearing of some of their recordings.

    They are picked by a hash of the path, so a list sorted by tone still gives a fair sample.
    """
    by_path = {trial.path: trial for trial in sorted(trials)}
    if len(by_path) < 2:
        return None
    sample = sorted(by_path, key=lambda path: zlib.crc32(path.encode()))[:PROFILE_RECORDINGS]
    profile = VoiceProfile()
    for path in sample:
        if isinstance(outcome := score_trial(by_path[path], judge), ScoredTrial):
            profile = profile.merged(outcome.result.voice)
    return profile if profile.syllables else None
