"""A child's visits as the report sees them, and the change from one to another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import pairwise

from sqlalchemy import Select, select
from sqlalchemy.orm import defer

from webapp.drills.shares import Estimate, Share
from webapp.features.clinic.tables import Child, Visit, VisitToken
from webapp.features.reports.speech import SaidSyllable, Speech
from webapp.scoring.scorer import model_version
from webapp.storage.database import db

GUESSING = 0.5  # There are two pictures.
NEAR = timedelta(days=31)


def stale_tokens(child: Child) -> Select[str]:
    """The ids of those that another model scored."""
    theirs = select(VisitToken.id).join(Visit).where(Visit.child_id == child.id)
    return theirs.where(VisitToken.model_version != model_version())


def tokens_of(visit: Visit) -> Sequence[VisitToken]:
    """Unlike `visit.tokens`, these leave memory once used, so a long history takes little."""
    theirs = select(VisitToken).filter_by(visit_id=visit.id).options(defer(VisitToken.original))
    return db.session.scalars(theirs.order_by(VisitToken.position, VisitToken.created_at)).all()


class Assessment:
    """What the report needs of a visit. Excluded and replaced tokens are only counted."""

    def __init__(self, visit: Visit) -> None:
        everything = tokens_of(visit)
        tokens = [token for token in everything if token.counted]
        unscorable = [token for token in tokens if token.status != "scored"]
        self.visit = visit
        self.hearing_age_months = visit.child.hearing_age_months(visit.day)
        self.speech = Speech(SaidSyllable(m, t.elicitation) for t in tokens for m in t.measured)

        self.counted, self.unscorable = len(tokens), len(unscorable)
        self.replaced = sum(token.replaced for token in everything)
        self.excluded = len(everything) - self.counted - self.replaced
        self.edited = sum(token.edited and token.status == "scored" for token in tokens)
        self.withheld = sum(token.awaits_judgement for token in tokens)
        self.reasons = Counter(token.result["reason"] for token in unscorable)
        self.unscorable_tones = Counter(s.expected for t in unscorable for s in t.target.syllables)

        words = [item["pinyin"] for item in visit.items] or [token.pinyin for token in everything]
        mostly_imitated = 2 * sum(token.elicitation == "imitated" for token in tokens) > len(tokens)
        self.task = frozenset(words), mostly_imitated

    @cached_property
    def trials(self) -> list[tuple[set[int], bool]]:
        """The two tones of each answered trial, and whether the right picture was chosen."""
        return [
            ({trial.spoken_tone, trial.other_tone}, trial.correct)
            for trial in self.visit.trials
            if trial.correct is not None
        ]

    def heard(self, *contrast: int) -> Share:
        """The right choices between these two tones, or in the whole listening test."""
        return Share.of(correct for tones, correct in self.trials if tones >= set(contrast))

    @property
    def hears(self) -> bool:
        """Whether the listening test's whole interval is above guessing."""
        return self.heard().low > GUESSING


@dataclass(frozen=True)
class Change:
    """From one visit to a later one."""

    before: Assessment
    after: Assessment

    @property
    def accuracy(self) -> Estimate:
        """The gain in the share that is correct."""
        return self.after.speech.accuracy.minus(self.before.speech.accuracy)

    @property
    def same_task(self) -> bool:
        """If not, the difference may be the task's and not the child's."""
        return self.before.task == self.after.task


class History:
    """Every visit of a child, oldest first."""

    def __init__(self, child: Child) -> None:
        everything = map(Assessment, child.visits)
        self.assessments = [each for each in everything if each.counted or each.trials]

    @property
    def latest(self) -> Assessment | None:
        """The last with recordings, or else the last listening test."""
        spoken = [each for each in self.assessments if each.counted]
        return next(reversed(spoken or self.assessments), None)

    @cached_property
    def compared(self) -> list[Assessment]:
        """Those with scores. Even a total could sway a blind judgement that is still to come."""
        return [each for each in self.assessments if not each.withheld and each.speech.said]

    @property
    def changes(self) -> list[Change]:
        """Each visit against the one before, then the last against the first."""
        steps = [Change(*pair) for pair in pairwise(self.compared)]
        return [*steps, Change(self.compared[0], self.compared[-1])] if len(steps) > 1 else steps

    def listening_near(self, assessment: Assessment) -> Assessment | None:
        """The visit's own listening test, or else the nearest within a month."""
        if assessment.trials:
            return assessment
        tests = (each for each in self.assessments if each.trials)
        gaps = {each: abs(each.visit.day - assessment.visit.day) for each in tests}
        near = (each for each, gap in gaps.items() if gap <= NEAR)
        return min(near, key=gaps.__getitem__, default=None)
