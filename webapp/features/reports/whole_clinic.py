"""Every judgement of the visitor's children, pooled."""

from collections import defaultdict

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import defer

from webapp.features.clinic import judging
from webapp.features.clinic.access import own_children
from webapp.features.clinic.tables import Child, Rating, Visit, VisitToken
from webapp.features.reports.agreement import Agreement
from webapp.features.reports.marks import Marks, RatedSyllable, rated_syllables
from webapp.storage.database import db

TOKENS_AT_ONCE = 500


def judged() -> list[ColumnElement[bool]]:
    """Conditions on a token and its visit: it is the visitor's, with consent, judged, counted."""
    children = own_children().where(Child.consent_on.is_not(None))
    return [
        Visit.child_id.in_(children.with_only_columns(Child.id)),
        VisitToken.ratings.any(Rating.heard != ""),
        ~VisitToken.excluded,
        ~VisitToken.replaced,
    ]


class WholeClinic:
    """Children with normal hearing are easier to score, so they are pooled apart.

    A token that the visitor has yet to see is left out, since it could sway their judgement.
    """

    def __init__(self) -> None:
        rows = select(VisitToken, Child.id, Child.reference).join(VisitToken.visit).join(Child)
        rows = rows.where(*judged()).options(defer(VisitToken.original), defer(VisitToken.result))
        self._syllables: dict[bool, list[RatedSyllable]] = defaultdict(list)
        self._children: dict[bool, set[str]] = defaultdict(set)
        self.withheld = 0
        batches = db.session.execute(rows.execution_options(yield_per=TOKENS_AT_ONCE))
        for token, child_id, reference in batches:
            if judging.is_shown(token):
                self._syllables[reference] += rated_syllables(token)
                self._children[reference].add(child_id)
            else:
                self.withheld += 1

    @property
    def child_ids(self) -> set[str]:
        """The children who are in it."""
        return set().union(*self._children.values())

    def children(self, *, reference: bool) -> int:
        """How many have normal hearing, or how many do not."""
        return len(self._children[reference])

    def agreement(self, *, reference: bool) -> Agreement:
        """Over their syllables in a full tone."""
        return Agreement(Marks(self._syllables[reference]).said)
