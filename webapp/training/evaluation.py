"""Every figure, for every method, on one split of a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
from tqdm import tqdm

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.pitch import to_semitones
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
from webapp.scoring.correction import corrected
from webapp.scoring.hearing import Hearing, hear
from webapp.scoring.result import Verdict
from webapp.scoring.scorer import METHODS, score
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile
from webapp.training import construction
from webapp.training.acoustics import excerpt, in_room, with_noise
from webapp.training.corpus import Clip, Corpus
from webapp.training.examples import WELL_VOICED, own_scale
from webapp.training.figures import EVERYONE, Scoreboard
from webapp.training.trials import Examiner, asked_as_neutral, wrong_targets
from webapp.training.utterance import Plan, Utterance

SYLLABLES = "Isolated syllables"
WORDS = "Full-tone words"
NEW_WORDS = "Full-tone words, sources not in train"
NEUTRAL_WORDS = "Neutral-tone words"
THREE_WAY = "Neutral tone, three-way, constructed"
RATED = "Rated learners' speech"
NOISE_SNR_DB = 10
NOISE_TRIALS = 500
VOICES = {"child's": (380, 1.25), "deep": (85, 1.0)}


@dataclass
class Evaluation:
    """Fills a scoreboard for each method. All methods judge the very same hearings."""

    corpus: Corpus
    models: ModelStore
    methods: Sequence[str]
    boards: dict[str, Scoreboard] = field(init=False)

    def __post_init__(self) -> None:
        self.boards = {method: Scoreboard() for method in self.methods}
        self.rng = np.random.default_rng(0)
        self.noises = self.corpus.noises(held_out=True)
        self.rooms = self.corpus.rooms()
        self.trained_sources = {clip.path.parent for clip in self.corpus.split("train")}

    def run(self, clips: Sequence[Clip]) -> dict[str, Scoreboard]:
        """Examine the clips, and noise alone."""
        progress = tqdm(sorted(clips, key=lambda c: c.speaker), "Evaluating", mininterval=2)
        for _, own in groupby(progress, key=lambda clip: clip.speaker):
            recordings = [(clip, clip.samples()) for clip in own]
            profile = VoiceProfile()
            # As in practice: the profile has grown from earlier attempts, in no special order.
            for index in self.rng.permutation(len(recordings)):
                clip, samples = recordings[index]
                self._examine(clip, samples, profile)
                profile = profile.merged(
                    score(samples, clip.target, profile=profile, models=self.models).voice
                )
        self._noise_alone()
        return self.boards

    def _examiners(self, clip: Clip, samples: Floats) -> list[Examiner]:
        hearing = hear(samples, clip.spellings, self.models)
        return [Examiner(clip, hearing, METHODS[m], self.models, b) for m, b in self.boards.items()]

    def _examine(self, clip: Clip, samples: Floats, profile: VoiceProfile) -> None:
        examiners = self._examiners(clip, samples)
        if clip.ratings:
            for examiner in examiners:
                examiner.rated(RATED)
            return
        materials = self._materials(clip)
        for examiner in examiners:
            examiner.natural(materials)
            replace(examiner, profile=profile).natural([f"{materials[0]}, with a profile"])

        self._correct(clip, samples)

        hearing = examiners[0].hearing
        utterance = None
        if isinstance(hearing, Hearing):
            utterance = Utterance(
                samples, hearing.sound.track, hearing.alignment, clip.spellings, clip.tones
            )
        if materials[0] == SYLLABLES:
            for material, altered in self._conditions(samples, utterance):
                for examiner in self._examiners(clip, altered):
                    examiner.natural([material])
            if utterance and clip.tones != (1,):
                for examiner in self._examiners(
                    clip, construction.flattened(Plan.of(utterance)).spoken()
                ):
                    accepted = examiner.ask(clip.target)[0][1] == "correct"
                    examiner.count(["Tones 2–4 flattened"], "accepted", [accepted])
        elif utterance and can_be_constructed(utterance):
            for truth, plan in three_ways(utterance, self.models, self.rng):
                for examiner in self._examiners(clip, plan.spoken()):
                    examiner.constructed(THREE_WAY, truth)
                    replace(examiner, profile=profile).constructed(
                        f"{THREE_WAY}, with a profile", truth
                    )

    def _correct(self, clip: Clip, samples: Floats) -> None:
        """Take the clip as a wrong attempt at another target, correct it, and score that."""
        targets = [target for _, target in wrong_targets(clip)]
        if len(clip.tones) > 1 and set(clip.tones) <= set(FULL_TONES):
            targets.append(asked_as_neutral(clip))
        if not targets or clip.kind == "sentence":
            return
        target = targets[self.rng.integers(len(targets))]
        result = score(samples, target, models=self.models)
        if result.status == "scored" and not result.accepted:
            for examiner in self._examiners(clip, corrected(samples, result)):
                accepted = all(verdict == "correct" for _, verdict in examiner.ask(target))
                examiner.count(["Wrong attempts, corrected"], "accepted", [accepted])

    def _materials(self, clip: Clip) -> list[str]:
        if clip.kind == "sentence":
            return ["Sentences"]
        if NEUTRAL in clip.tones:
            return (
                [NEUTRAL_WORDS, "All words"] if len(clip.tones) > 1 else ["Lone neutral syllables"]
            )
        if len(clip.tones) == 1:
            return [SYLLABLES]
        return [
            WORDS,
            "All words",
            *([] if clip.path.parent in self.trained_sources else [NEW_WORDS]),
        ]

    def _conditions(
        self, samples: Floats, utterance: Utterance | None
    ) -> Iterator[tuple[str, Floats]]:
        """A syllable in noise, in a room and in other voices. A refused clip stays refused."""
        padded = np.pad(samples, SAMPLE_RATE // 4)
        for name, noise in self.noises.items():
            yield f"Syllables in {name} noise", with_noise(padded, noise, NOISE_SNR_DB, self.rng)
        if self.rooms:
            yield (
                "Syllables in a room",
                in_room(padded, self.rooms[self.rng.integers(len(self.rooms))]),
            )
        for name, (median_hz, formants) in VOICES.items():
            if utterance:
                shift_st = float(to_semitones(median_hz)) - utterance.track.median_st()
                samples = construction.moved(
                    Plan.of(utterance), shift_st=shift_st, formants=formants
                ).spoken()
            yield f"Syllables in a {name} voice", samples

    def _noise_alone(self) -> None:
        """Excerpts of 1 to 3 s at speaking level, offered as one or two syllables."""
        for noise in self.noises.values():
            for trial in range(NOISE_TRIALS):
                samples = excerpt(noise, int(self.rng.uniform(1, 3) * SAMPLE_RATE), self.rng)
                heard = hear(
                    samples * (0.05 / samples.std()), ["ma"] * (1 + trial % 2), self.models
                )
                for board in self.boards.values():
                    board.add("Noise alone", "refused", EVERYONE, [not isinstance(heard, Hearing)])


def can_be_constructed(utterance: Utterance) -> bool:
    """Whether this is a word of two full tones whose second has a pitch to work on."""
    tones = utterance.tones
    return (
        len(tones) == 2
        and set(tones) <= set(FULL_TONES)
        and utterance.voiced_share(1) >= WELL_VOICED
    )


def three_ways(
    utterance: Utterance, models: ModelStore, rng: np.random.Generator
) -> list[tuple[Verdict, Plan]]:
    """The second syllable resynthesised as a good neutral, a faulty one, and its own tone."""
    plan, scale = Plan.of(utterance), own_scale(utterance, models)
    return [
        ("correct", construction.made_neutral(plan, 1, scale, rng)),
        ("faulty", construction.made_faulty(plan, 1, scale, rng)),
        ("wrong", plan),
    ]
