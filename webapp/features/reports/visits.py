"""A child's visits as the report sees them, and the change from one to another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import defer

from webapp.accounts.identity import visitor
from webapp.drills.shares import Estimate, Share
from webapp.features.clinic.tables import Child, ListeningTrial, Visit, VisitToken
from webapp.features.reports.agreement import Agreement
from webapp.features.reports.marks import Marks, rated_syllables
from webapp.features.reports.speech import SaidSyllable, Speech
from webapp.scoring.scorer import model_version
from webapp.storage.database import db

GUESSING = 0.5  # There are two pictures.
NEAR = timedelta(days=31)

Source = Literal["ear", "machine"]


def stale_tokens(*conditions: ColumnElement[bool]) -> Select[str]:
    """The ids of the tokens that meet these conditions and that another model scored."""
    tokens = select(VisitToken.id).join(Visit).where(*conditions)
    return tokens.where(VisitToken.model_version != model_version())


def tokens_of(visit: Visit) -> Sequence[VisitToken]:
    """Unlike `visit.tokens`, these leave memory once used, so a long history takes little."""
    theirs = select(VisitToken).filter_by(visit_id=visit.id).options(defer(VisitToken.original))
    return db.session.scalars(theirs.order_by(VisitToken.position, VisitToken.created_at)).all()


class Listening:
    """The answered trials of a listening test."""

    def __init__(self, trials: list[ListeningTrial]) -> None:
        self.trials = [trial for trial in trials if trial.correct is not None]

    def __bool__(self) -> bool:
        return bool(self.trials)

    def heard(self, *contrast: int) -> Share:
        """The right choices between these two tones, or in the whole test."""
        asked = (t for t in self.trials if {t.spoken_tone, t.other_tone} >= set(contrast))
        return Share.of(bool(trial.correct) for trial in asked)

    @property
    def hears(self) -> bool:
        """Whether the whole interval is above guessing."""
        return self.heard().low > GUESSING


class Assessment:
    """What the report needs of a visit. Excluded and replaced tokens are only counted."""

    def __init__(self, visit: Visit) -> None:
        everything = tokens_of(visit)
        tokens = [token for token in everything if token.counted]
        unscorable = [token for token in tokens if token.status != "scored"]
        self.visit = visit
        self.hearing_age_months = visit.child.hearing_age_months(visit.day)
        self.speech = Speech(SaidSyllable(m, t.elicitation) for t in tokens for m in t.measured)
        self.ear = Marks(syllable for token in tokens for syllable in rated_syllables(token))
        self.agreement = Agreement(self.ear.said)
        self.marks: dict[Source, Marks[Any]] = {"ear": self.ear, "machine": self.speech}
        self.lead: Source = "ear" if self.ear.said else "machine"
        self.quiet = Listening([trial for trial in visit.trials if trial.snr_db is None])
        self.noise = Listening([trial for trial in visit.trials if trial.snr_db is not None])

        self.counted, self.unscorable = len(tokens), len(unscorable)
        self.replaced = sum(token.replaced for token in everything)
        self.excluded = len(everything) - self.counted - self.replaced
        self.edited = sum(token.edited and token.status == "scored" for token in tokens)
        self.unjudged = sum(not token.judgements for token in tokens if token.has_answer)
        self.longer_names = sum("said_as" in t.result and t.status == "scored" for t in tokens)
        self._shown_to = [
            {rating.rater_id for rating in token.ratings if rating.revealed}
            for token in tokens
            if token.has_answer
        ]
        self.reasons = Counter(token.result["reason"] for token in unscorable)
        self.unscorable_tones = Counter(s.expected for t in unscorable for s in t.target.syllables)

        words = [item["pinyin"] for item in visit.items] + [token.pinyin for token in everything]
        mostly_imitated = 2 * sum(token.elicitation == "imitated" for token in tokens) > len(tokens)
        self.task = frozenset(words), mostly_imitated

    @cached_property
    def withheld(self) -> bool:
        """Whether it has answers that the visitor has not yet chosen to see."""
        return any(visitor().id not in raters for raters in self._shown_to)

    @property
    def leading(self) -> Marks[Any]:
        """The clinicians' marks, or the machine's if nothing was judged by ear."""
        return self.marks[self.lead]

    @property
    def listened(self) -> bool:
        """Whether it has a listening test."""
        return bool(self.quiet or self.noise)


@dataclass(frozen=True)
class Change:
    """From one visit to a later one, with both marked by the same `source`."""

    before: Assessment
    after: Assessment
    source: Source

    @property
    def accuracy(self) -> Estimate:
        """The gain in the share that is correct."""
        return self.after.marks[self.source].accuracy.minus(self.before.marks[self.source].accuracy)

    @property
    def same_task(self) -> bool:
        """If not, the difference may be the task's and not the child's."""
        return self.before.task == self.after.task


class History:
    """Every visit of a child, oldest first."""

    def __init__(self, child: Child) -> None:
        everything = map(Assessment, child.visits)
        self.assessments = [each for each in everything if each.counted or each.listened]

    @property
    def latest(self) -> Assessment | None:
        """The last with recordings, or else the last listening test."""
        spoken = [each for each in self.assessments if each.counted]
        return next(reversed(spoken or self.assessments), None)

    def find(self, visit_id: str) -> Assessment | None:
        """That of this visit, unless it is empty."""
        return next((each for each in self.assessments if each.visit.id == visit_id), None)

    @cached_property
    def compared(self) -> list[Assessment]:
        """Those with marks. Even a total could sway a blind judgement that is still to come."""
        return [each for each in self.assessments if not each.withheld and each.leading.said]

    def steps(self, source: Source) -> list[Change]:
        """Each visit that this source marked, against the one before that it marked."""
        marked = (each for each in self.compared if each.marks[source].said)
        return [Change(before, after, source) for before, after in pairwise(marked)]

    def changes(self, source: Source) -> list[Change]:
        """The `steps`, then the last visit against the first."""
        steps = self.steps(source)
        overall = [Change(steps[0].before, steps[-1].after, source)] if len(steps) > 1 else []
        return steps + overall

    def step_to(self, assessment: Assessment, source: Source) -> Change | None:
        """The change since the last time."""
        return next((step for step in self.steps(source) if step.after is assessment), None)

    def listening_near(self, assessment: Assessment) -> Assessment | None:
        """The visit's own listening test, or else the nearest within a month."""
        if assessment.listened:
            return assessment
        tests = (each for each in self.assessments if each.listened)
        gaps = {each: abs(each.visit.day - assessment.visit.day) for each in tests}
        near = (each for each, gap in gaps.items() if gap <= NEAR)
        return min(near, key=gaps.__getitem__, default=None)
