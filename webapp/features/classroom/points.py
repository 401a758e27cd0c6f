"""An assignment's rule, and the points that it gives for a student's totals."""

from typing import NamedTuple

from webapp.features.classroom.standings import points_changed as points_changed
from webapp.features.classroom.standings import standings, update_all
from webapp.features.classroom.tables import Assignment, Standing
from webapp.messages import N_, InputError

MAX_POINTS = 1000
RULES = {
    "best": N_("Syllables right at the best try"),
    "first": N_("Syllables right at the first try"),
    "taking_part": N_("Taking part"),
}
# With more of the work than this unsettled, marking could move the points by over a letter grade.
MOST_UNSETTLED = 0.2


class Points(NamedTuple):
    """`provisional` points wait for the teacher, and must not be passed on as final."""

    earned: float
    possible: int
    provisional: bool = False


class Totals(NamedTuple):
    """The columns of a `Standing` that points depend on."""

    done: int
    unjudged_words: int
    said: int
    first_right: float
    first_unsure: int
    best_right: float
    best_unsure: int


class Scale(NamedTuple):
    """The columns of an `Assignment` that points depend on."""

    rule: str | None
    possible: int
    words: int
    syllables: int

    @classmethod
    def of(cls, assignment: Assignment) -> Scale:
        """An assignment that has a rule has its count of syllables."""
        return cls(assignment.rule, assignment.points, assignment.size, assignment.syllables or 0)

    def points(self, totals: Totals | Standing, *, held: bool = False) -> Points:
        """What the rule gives. `held` makes it provisional in any case.

        A word that was not said, or could not be judged, earns nothing. An unsure syllable is left
        out of both the syllables right and the syllables asked for.
        """
        if self.rule == "taking_part":
            return Points(round(self.possible * totals.done / self.words, 2), self.possible, held)
        if self.rule == "first":
            right, unsure = totals.first_right, totals.first_unsure
        else:
            right, unsure = totals.best_right, totals.best_unsure
        earned = self.possible * right / max(self.syllables - unsure, 1)
        unsettled = unsure / max(totals.said, 1) + totals.unjudged_words / self.words
        return Points(round(earned, 2), self.possible, held or unsettled > MOST_UNSETTLED)


def set_rule(assignment: Assignment, rule: str | None, points: int) -> None:
    """Give up to `points` by one of `RULES`, or with None give no points."""
    if (rule and rule not in RULES) or not 0 < points <= MAX_POINTS:
        raise InputError(N_("An assignment is worth 1 to %(limit)s points."), limit=MAX_POINTS)
    if (rule, points) == (assignment.rule, assignment.points):
        return
    assignment.rule, assignment.points = rule, points
    if assignment.syllables is None:
        update_all(assignment)
    points_changed.send(assignment, student_id=None)


def points_of(assignment: Assignment, student_id: str) -> Points | None:
    """What a student may be told. None without a rule or an answer, or while a test is withheld."""
    if not assignment.rule or assignment.withholds_from(student_id):
        return None
    return points_for(assignment, standings(assignment, student_id).get(student_id))


def points_for(assignment: Assignment, standing: Standing | None) -> Points | None:
    """What the teacher sees. A test's points are provisional until their student may see them."""
    if not (assignment.rule and standing):
        return None
    held = assignment.withholds_from(standing.student_id)
    return Scale.of(assignment).points(standing, held=held)
