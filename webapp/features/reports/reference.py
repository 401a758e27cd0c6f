"""Forming a clinician's reference group, and training Xu's network on it a fit at a time."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from sqlalchemy import delete, select, update

from webapp.accounts.identity import visitor
from webapp.audio.resynthesis import Doubles
from webapp.drills.shares import Share
from webapp.features.clinic.access import own_children
from webapp.features.clinic.records import child_leaving
from webapp.features.clinic.tables import Child, Visit
from webapp.features.reports.speech import Speech
from webapp.features.reports.tables import ReferenceGroup, ReferenceMember
from webapp.features.reports.visits import Assessment
from webapp.mandarin.pinyin import FULL_TONES
from webapp.messages import N_, InputError
from webapp.scoring.papers.perceptron import Perceptron
from webapp.scoring.papers.xu import fit_network, recognised
from webapp.server.background import start_job
from webapp.storage.database import db, purge_deleted
from webapp.web.transactions import commit

LEAST_CHILDREN = 3
LEAST_OF_EACH_TONE = 3
MOST_TOKENS = 1280  # As many as Xu trained on. It bounds the time and memory of a fit.


def reference_children() -> Sequence[Child]:
    """The visitor's children with normal hearing."""
    marked = own_children().filter_by(reference=True)
    return db.session.scalars(marked.order_by(Child.pseudonym)).all()


def member_from(child: Child) -> ReferenceMember | None:
    """Their latest visit that has enough of every tone, if they may be used."""
    for visit in reversed(child.visits if child.consent_on else []):
        speech = Assessment(visit).speech
        tones = [said.tone for said in speech.pitched]
        if min(map(tones.count, FULL_TONES)) >= LEAST_OF_EACH_TONE:
            inputs = speech.xu_inputs.round(2).tolist()
            return ReferenceMember(
                visit_id=visit.id, inputs=inputs, tones=tones, range_st=speech.range_st
            )
    return None


def form_group() -> ReferenceGroup:
    """Replace the visitor's group with an untrained one of all who can be used."""
    members = [member for child in reference_children() if (member := member_from(child))]
    if len(members) < LEAST_CHILDREN:
        raise InputError(
            N_("A reference group needs at least %(least)s children who can be used."),
            least=LEAST_CHILDREN,
        )
    visitor().lock()
    db.session.execute(delete(ReferenceGroup).filter_by(clinician_id=visitor().id))
    group = ReferenceGroup(clinician_id=visitor().id, size=len(members), hits={}, members=members)
    db.session.add(group)
    db.session.flush()
    return group


def own_group() -> ReferenceGroup | None:
    """The visitor's group, rid of any child who is no longer theirs to use."""
    group = db.session.scalar(select(ReferenceGroup).filter_by(clinician_id=visitor().id))
    if group is None:
        return None
    usable = {child.id for child in reference_children() if child.consent_on}
    staying = [member for member in group.members if member.visit.child_id in usable]
    if len(staying) < group.size:
        _shrink(group, staying)
        commit()
        purge_deleted()
    return group if len(staying) >= LEAST_CHILDREN else None


@child_leaving.connect
def _forget(child: Child, visit: Visit | None = None) -> None:
    """Every network that learnt from them goes in the same transaction as they do."""
    leaving = {each.id for each in ([visit] if visit else child.visits)}
    used = ReferenceGroup.members.any(ReferenceMember.visit_id.in_(leaving))
    for group in db.session.scalars(select(ReferenceGroup).where(used)).all():
        _shrink(group, [member for member in group.members if member.visit_id not in leaving])
    db.session.flush()


def _shrink(group: ReferenceGroup, staying: list[ReferenceMember]) -> None:
    if len(staying) < LEAST_CHILDREN:
        db.session.delete(group)
    else:
        group.members = staying
        # A statement, since a fit may have been stored after the row was read.
        untrained = {"size": len(staying), "hits": {}, "weights": None}
        db.session.execute(update(ReferenceGroup).filter_by(id=group.id).values(untrained))
        start_job("Retrain a reference group", partial(_train, group.id))


def _train(group_id: str) -> None:
    """If the server stops meanwhile, the next page that shows the group goes on."""
    while (group := db.session.get(ReferenceGroup, group_id)) and group.fits_left:
        fit_next(group)
        db.session.close()


def fit_next(group: ReferenceGroup) -> None:
    """Make the next of its `fits_left`, which is dropped if a child leaves meanwhile. Commits."""
    rows = select(ReferenceMember.visit_id, ReferenceMember.inputs, ReferenceMember.tones)
    rows = rows.filter_by(group_id=group.id).order_by(ReferenceMember.visit_id)
    children = {id_: (np.array(inputs), tones) for id_, inputs, tones in db.session.execute(rows)}
    unchanged = update(ReferenceGroup).filter_by(id=group.id, size=group.size)
    commit()  # No read stays open during the fit.
    if len(children) < group.size:
        return
    if left_out := next((id_ for id_ in children if id_ not in group.hits), None):
        unseen = children.pop(left_out)
        hits = _recognition(_fit(list(children.values())), *unseen).hits
        db.session.execute(unchanged.values(hits=group.hits | {left_out: hits}))
    else:
        network = _fit(list(children.values()))
        weights = {name: array.tolist() for name, array in vars(network).items()}
        db.session.execute(unchanged.values(weights=weights))
    commit()


def recognition(group: ReferenceGroup, speech: Speech) -> Share:
    """How many of a visit's syllables the trained network takes for the tone asked for."""
    network = Perceptron(**{name: np.array(rows) for name, rows in (group.weights or {}).items()})
    return _recognition(network, speech.xu_inputs, [said.tone for said in speech.pitched])


def _recognition(network: Perceptron, inputs: Doubles, tones: list[int]) -> Share:
    return Share.of(np.equal(recognised(network(inputs)), tones).tolist())


def _fit(children: list[tuple[Doubles, list[int]]]) -> Perceptron:
    """Seeded, so that the same group always gives the same figures."""
    rng = np.random.default_rng(0)
    inputs, tones = (np.concatenate(column) for column in zip(*children, strict=True))
    drawn = rng.permutation(len(tones))[:MOST_TOKENS]
    return fit_network(inputs[drawn], tones[drawn], rng)
