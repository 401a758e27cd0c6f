"""Every figure, for every method, on one split of a corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
from tqdm import tqdm

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.pitch import to_semitones
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
from webapp.mandarin.target import Target, parse_target
from webapp.scoring.correction import corrected
from webapp.scoring.hints import Slip, clearest_slip
from webapp.scoring.measures import Measures, measure
from webapp.scoring.result import Problem, Verdict
from webapp.scoring.scorer import METHODS, score
from webapp.scoring.segmentation import Segmented, segment, split
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile
from webapp.training import construction
from webapp.training.acoustics import excerpt, in_room, with_noise
from webapp.training.corpus import UNKNOWN, Clip, Corpus
from webapp.training.examples import own_scale
from webapp.training.figures import Scoreboard
from webapp.training.targets import asked_as_neutral, respelt, swapped_sounds, wrong_targets
from webapp.training.trials import Examiner
from webapp.training.utterance import WELL_VOICED, Plan, Utterance

SYLLABLES = "Isolated syllables"
WORDS = "Full-tone words"
NEUTRALS = "Speech with neutral tones"
PHRASES = "Phrases"
RETONED = "Re-toned words and phrases"
NATIVES = "All natives' speech"
SWAPPED = "One sound swapped"
THREE_WAY = "Neutral tone, three-way, constructed"
RATED = "Rated learners' speech"
SHORTEST_PHRASE = 4
NOISE_SNR_DB = 10
NOISE_TRIALS = 500
VOICES = {"child's": (380, 1.25), "deep": (85, 1.0)}


@dataclass
class Evaluation:
    """Fills a scoreboard for each method. All methods judge the very same syllables."""

    corpus: Corpus
    models: ModelStore
    methods: Sequence[str]
    boards: dict[str, Scoreboard] = field(init=False)

    def __post_init__(self) -> None:
        self.boards = {method: Scoreboard() for method in self.methods}
        self.rng = np.random.default_rng(0)
        self.noises = self.corpus.noises(held_out=True)
        self.rooms = self.corpus.rooms()
        self.by_length: dict[int, list[tuple[str, ...]]] = defaultdict(list)
        for spellings in dict.fromkeys(clip.spellings for clip in self.corpus.clips):
            self.by_length[len(spellings)].append(spellings)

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

    def _examiners(self, clip: Clip, segmented: Segmented | Problem) -> list[Examiner]:
        methods = self.boards.items()
        return [Examiner(clip, segmented, METHODS[m], board) for m, board in methods]

    def _examiners_of(self, clip: Clip, samples: Floats) -> list[Examiner]:
        return self._examiners(clip, segment(samples, clip.spellings, self.models))

    def _examine(self, clip: Clip, samples: Floats, profile: VoiceProfile) -> None:
        examiners = self._examiners_of(clip, samples)
        if clip.ratings:
            for examiner in examiners:
                examiner.rated(RATED)
            return
        materials = _materials(clip)
        for examiner in examiners:
            examiner.natural(materials)
            if materials[0] in (SYLLABLES, WORDS):
                replace(examiner, profile=profile).natural([f"{materials[0]}, with a profile"])
        self._other_sounds(clip, measure(samples, self.models))
        self._correct(clip, samples)

        segmented = examiners[0].segmented
        utterance = None
        if isinstance(segmented, Segmented):
            utterance = Utterance(
                samples, segmented.sound.track, segmented.alignment, clip.spellings, clip.tones
            )
            self._flatten(clip, utterance)
            self._retone(clip, utterance)
        if materials[0] == SYLLABLES:
            for material, altered in self._conditions(samples, utterance):
                for examiner in self._examiners_of(clip, altered):
                    examiner.natural([material])
        elif utterance and can_be_constructed(utterance):
            for truth, plan in three_ways(utterance, self.models, self.rng):
                for examiner in self._examiners_of(clip, plan.spoken()):
                    examiner.constructed(THREE_WAY, truth)
                    profiled = replace(examiner, profile=profile)
                    profiled.constructed(f"{THREE_WAY}, with a profile", truth)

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
            for examiner in self._examiners_of(clip, corrected(samples, result)):
                accepted = all(verdict == "correct" for _, verdict in examiner.ask(target))
                examiner.count(["Wrong attempts, corrected"], "accepted", [accepted])

    def _flatten(self, clip: Clip, utterance: Utterance) -> None:
        if moving := [index for index, tone in enumerate(clip.tones) if tone in (2, 3, 4)]:
            material = SYLLABLES if len(clip.tones) == 1 else RETONED
            flat = construction.flattened(Plan.of(utterance)).spoken()
            for examiner in self._examiners_of(clip, flat):
                examiner.altered([material], "tones 2–4 flattened, accepted", moving)

    def _retone(self, clip: Clip, utterance: Utterance) -> None:
        """One full syllable given another tone; and one neutral, if there is one, its own."""
        changes: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for index, (tone, syllable) in enumerate(
            zip(clip.tones, clip.target.syllables, strict=True)
        ):
            if (
                len(clip.tones) > 1
                and tone != UNKNOWN
                and utterance.voiced_share(index) >= WELL_VOICED
            ):
                kind, others = (
                    ("neutral", [syllable.citation]) if tone == NEUTRAL else ("full", FULL_TONES)
                )
                changes[kind] += [(index, t) for t in others if t and t not in syllable.accepted]
        for kind, choices in changes.items():
            if choices:
                index, tone = choices[self.rng.integers(len(choices))]
                scale = own_scale(utterance, self.models)
                plan = construction.with_tone(Plan.of(utterance), index, tone, scale, self.rng)
                for examiner in self._examiners_of(clip, plan.spoken()):
                    for name in "re-toned accept", f"re-toned accept, {kind} tones":
                        examiner.altered([RETONED], name, [index])

    def _other_sounds(self, clip: Clip, measures: Measures) -> None:
        """The clip against its own spelling, another word's, and one with a sound swapped."""
        own = split(measures, clip.spellings)
        slip = _slip(own, clip.target)
        hinted = [bool(slip and slip.index == index) for index in range(len(clip.tones))]
        for examiner in self._examiners(clip, own):
            refused = examiner.is_other_word(clip.target)
            examiner.count([NATIVES], "refused as another word", [refused])
            examiner.count([NATIVES], "right syllables given a hint", hinted)

        if swaps := list(swapped_sounds(clip)):
            index, sounds, target = swaps[self.rng.integers(len(swaps))]
            segmented = split(measures, target.spellings)
            slip = _slip(segmented, target)
            named = bool(slip and (slip.index, slip.wanted, slip.said) == (index, *sounds))
            for examiner in self._examiners(clip, segmented):
                refused = examiner.is_other_word(target)
                examiner.count([SWAPPED], "named by the hint", [named and not refused])
                examiner.count([SWAPPED], "refused as another word", [refused])

        words = self.by_length[len(clip.tones)]
        other = words[self.rng.integers(len(words))]
        if all(theirs != ours for theirs, ours in zip(other, clip.spellings, strict=True)):
            for examiner in self._examiners(clip, split(measures, other)):
                passed = all(v == "correct" for _, v in examiner.ask(respelt(clip, other)))
                length = "one syllable" if len(other) == 1 else "longer"
                for name in "passed", f"passed, {length}":
                    examiner.count(["Another word"], name, [passed])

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
                target = parse_target("ma1 " * (1 + trial % 2))
                result = score(samples * (0.05 / samples.std()), target, models=self.models)
                for board in self.boards.values():
                    board.add("Noise alone", "refused", [], [result.status == "unscorable"])


def _materials(clip: Clip) -> list[str]:
    """The rows that a native's clip counts in, its main one first."""
    count = len(clip.tones)
    if count == 1:
        return ["Lone neutral syllables" if NEUTRAL in clip.tones else SYLLABLES]
    is_in = {
        WORDS: clip.kind != "sentence" and NEUTRAL not in clip.tones,
        PHRASES: clip.kind == "sentence" or count >= SHORTEST_PHRASE,
        NEUTRALS: NEUTRAL in clip.tones,
    }
    return [material for material in is_in if is_in[material]]


def _slip(segmented: Segmented | Problem, target: Target) -> Slip | None:
    if isinstance(segmented, Segmented):
        return clearest_slip(segmented.measures, segmented.spans, target)
    return None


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
