"""The trials behind each figure, for one clip and one method.

A refusal or an `unsure` is a miss in accepted, neutral accepted and caught, and is never a false
accept.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
from webapp.mandarin.target import Target
from webapp.scoring.judgement import Method
from webapp.scoring.result import Problem, Verdict
from webapp.scoring.scorer import judge
from webapp.scoring.segmentation import Segmented
from webapp.scoring.voice import VoiceProfile
from webapp.scoring.words import syllables_said
from webapp.training.corpus import UNKNOWN, Clip
from webapp.training.figures import Scoreboard
from webapp.training.targets import asked_as_neutral, wrong_targets

REFUSED = "refused"
FAILURES = (REFUSED, "faulty", "wrong")


@dataclass(frozen=True)
class Examiner:
    """Puts one segmented clip to one method, and keeps the score."""

    clip: Clip
    segmented: Segmented | Problem
    method: Method
    board: Scoreboard
    profile: VoiceProfile | None = None

    def ask(self, target: Target) -> list[tuple[int | str, str]]:
        """The tone heard and the verdict for each syllable."""
        judgements = judge(self.segmented, target, self.method, self.profile)
        if isinstance(judgements, str):
            return [(REFUSED, REFUSED)] * len(target.syllables)
        return [(j.heard, j.verdict) for j in judgements]

    def is_other_word(self, target: Target) -> bool:
        """Whether it is refused as not sounding like the target."""
        segmented = self.segmented
        return (
            isinstance(segmented, Segmented) and syllables_said(segmented, target) == "other_word"
        )

    def count(self, materials: list[str], name: str, outcomes: list[bool]) -> None:
        """Add outcomes to the figure of this name for each material."""
        for material in materials:
            self.board.add(material, name, self.clip.groups, outcomes)

    def natural(self, materials: list[str]) -> None:
        """Speech that is taken to be right: its true target, then every wrong one."""
        clip = self.clip
        answers = self.ask(clip.target)
        known = [(t, *a) for t, a in zip(clip.tones, answers, strict=True) if t != UNKNOWN]
        self.count(materials, "heard", [tone == heard for tone, heard, _ in known])
        self.count(materials, "accepted", [all(v == "correct" for _, v in answers)])
        self.count(materials, "failed", [any(v in FAILURES for _, v in answers)])
        neutrals = [verdict for tone, _, verdict in known if tone == NEUTRAL]
        self.count(materials, "neutral accepted", [v == "correct" for v in neutrals])
        self.count(materials, "neutral wrong", [v == "wrong" for v in neutrals])
        self.board.confusions[materials[0]].update((tone, heard) for tone, heard, _ in known)

        verdicts = [self.ask(target)[index][1] for index, target in wrong_targets(clip)]
        self.count(materials, "caught", [verdict == "wrong" for verdict in verdicts])
        self.count(materials, "false accept", [verdict == "correct" for verdict in verdicts])
        if len(clip.tones) > 1 and set(clip.tones) <= set(FULL_TONES):
            for name, particle in ("neutral false accept", False), ("particle false accept", True):
                verdict = self.ask(asked_as_neutral(clip, particle=particle))[1][1]
                self.count(materials, name, [verdict == "correct"])
        self.count(materials, "refused", [answers[0][1] == REFUSED])

    def altered(self, materials: list[str], name: str, places: Sequence[int]) -> None:
        """Speech whose syllables at these places were made wrong, against its true target."""
        answers = self.ask(self.clip.target)
        self.count(materials, name, [answers[index][1] == "correct" for index in places])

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
        passed, marked = ([v for ok, v in pairs if ok == side] for side in (True, False))
        self.count([material], "their passes marked wrong", [v == "wrong" for v in passed])
        self.count([material], "their passes accepted", [v == "correct" for v in passed])
        self.count([material], "their wrong marks not accepted", [v != "correct" for v in marked])
        self.count([material], "refused as another word", [self.is_other_word(self.clip.target)])
        self.count([material], "refused", [pairs[0][1] == REFUSED])
        self.board.confusions[material].update(("right" if ok else "wrong", v) for ok, v in pairs)
