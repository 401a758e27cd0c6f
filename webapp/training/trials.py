"""The trials behind each figure, for one clip and one method.

A refusal is a miss in heard, accepted, neutral accepted and caught, and is never a false accept.
"""

from dataclasses import dataclass
from itertools import pairwise

from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
from webapp.mandarin.target import Target, parse_target
from webapp.scoring.hearing import Hearing
from webapp.scoring.judgement import Method
from webapp.scoring.result import Problem, Verdict
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile
from webapp.training.corpus import UNKNOWN, Clip
from webapp.training.figures import Scoreboard

REFUSED = "refused"


@dataclass(frozen=True)
class Examiner:
    """Puts one hearing of a clip to one method, and keeps the score."""

    clip: Clip
    hearing: Hearing | Problem
    method: Method
    models: ModelStore
    board: Scoreboard
    profile: VoiceProfile | None = None

    def ask(self, target: Target) -> list[tuple[int | str, str]]:
        """The tone heard and the verdict for each syllable."""
        if not isinstance(self.hearing, Hearing):
            return [(REFUSED, REFUSED)] * len(target.syllables)
        judgements = self.method(self.hearing, target, self.profile, self.models)
        return [(j.heard, j.verdict) for j in judgements]

    def count(self, materials: list[str], name: str, outcomes: list[bool]) -> None:
        """Add outcomes to the figure of this name for each material."""
        for material in materials:
            self.board.add(material, name, self.clip.speaker, outcomes)

    def natural(self, materials: list[str]) -> None:
        """Speech that is taken to be right: its true target, then every wrong one."""
        clip = self.clip
        known = [
            (t, *a) for t, a in zip(clip.tones, self.ask(clip.target), strict=True) if t != UNKNOWN
        ]
        self.count(materials, "heard", [tone == heard for tone, heard, _ in known])
        self.count(materials, "accepted", [all(v == "correct" for _, v in self.ask(clip.target))])
        self.count(
            materials, "neutral accepted", [v == "correct" for t, _, v in known if t == NEUTRAL]
        )
        self.board.confusions[materials[0]].update((tone, heard) for tone, heard, _ in known)

        verdicts = [self.ask(target)[index][1] for index, target in wrong_targets(clip)]
        self.count(materials, "caught", [verdict == "wrong" for verdict in verdicts])
        self.count(materials, "false accept", [verdict == "correct" for verdict in verdicts])
        if len(clip.tones) > 1 and set(clip.tones) <= set(FULL_TONES):
            for name, particle in ("neutral false accept", False), ("particle false accept", True):
                verdict = self.ask(asked_as_neutral(clip, particle=particle))[1][1]
                self.count(materials, name, [verdict == "correct"])
        self.count(materials, "refused", [not isinstance(self.hearing, Hearing)])

    def constructed(self, material: str, truth: Verdict) -> None:
        """A word whose second syllable was made to deserve `truth` as a neutral tone."""
        verdict = self.ask(asked_as_neutral(self.clip))[1][1]
        self.count([material], "agreement", [verdict == truth])
        self.count(
            [material], "correct and wrong confused", [{verdict, truth} == {"correct", "wrong"}]
        )
        self.board.confusions[material][truth, verdict] += 1

    def rated(self, material: str) -> None:
        """A learner's sentence against its raters' majority, who said only right or wrong."""
        right = [marks.count("1") > len(marks) / 2 for marks in self.clip.ratings]
        pairs = list(zip(right, (v for _, v in self.ask(self.clip.target)), strict=True))
        self.count(
            [material], "agreement", [v != REFUSED and ok == (v != "wrong") for ok, v in pairs]
        )
        self.count(
            [material], "their wrong marks caught", [v == "wrong" for ok, v in pairs if not ok]
        )
        self.count([material], "refused", [not isinstance(self.hearing, Hearing)])
        self.board.confusions[material].update(("right" if ok else "wrong", v) for ok, v in pairs)


def wrong_targets(clip: Clip) -> list[tuple[int, Target]]:
    """Every change of one known syllable to another full tone that makes no 3+3."""
    changed = []
    for index, spoken in enumerate(clip.tones):
        for tone in FULL_TONES:
            tones = _spoken_tones(clip)
            tones[index] = tone
            if spoken not in (tone, UNKNOWN) and (3, 3) not in pairwise(
                tones[max(index - 1, 0) : index + 2]
            ):
                changed.append((index, _spelt(clip, tones, tones)))
    return changed


def asked_as_neutral(clip: Clip, *, particle: bool = False) -> Target:
    """The clip's word with its second syllable neutral; a `particle` has no tone of its own."""
    own = _spoken_tones(clip)
    asked = [own[0], NEUTRAL, *own[2:]]
    return _spelt(clip, asked, asked if particle else own)


def _spoken_tones(clip: Clip) -> list[int]:
    return [tone or s.expected for tone, s in zip(clip.tones, clip.target.syllables, strict=True)]


def _spelt(clip: Clip, tones: list[int], own: list[int]) -> Target:
    pinyin, citation = (
        " ".join(f"{spelling}{tone}" for spelling, tone in zip(clip.spellings, each, strict=True))
        for each in (tones, own)
    )
    return parse_target(pinyin, citation=citation)
