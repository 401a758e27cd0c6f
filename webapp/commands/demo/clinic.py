"""A sample child whose flat voice opens up over three visits, and a small reference group."""

import random
from datetime import timedelta

from flask import url_for

from webapp.accounts.tables import Person
from webapp.commands.demo.sample_accounts import SampleAccount
from webapp.features.clinic import protocols, review
from webapp.features.clinic.tables import Child, Elicitation, Visit
from webapp.features.clinic.tokens import new_token
from webapp.mandarin.drill import Item
from webapp.mandarin.pictures import balanced_words
from webapp.messages import N_
from webapp.scoring.voice import VoiceProfile
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.synthesis.simulation import spoken

CENTRE_ST = 18  # 283 Hz.
# Days ago, the voice's span in semitones, how often a tone slips, and how often one is heard right.
VISITS = ((368, 0.8, 0.0, 0.7), (186, 7.0, 0.5, 0.8), (4, 9.0, 0.2, 0.85))
SLIPS = {1: 4, 2: 3, 3: 2, 4: 1}
REFERENCE_CHILDREN = "BCDE"


def add_sample() -> list[SampleAccount]:
    """The reference children are left for the visitor to judge blind, and to train on."""
    clinician, rng = Person(role="clinician", name="Sample clinician"), random.Random(0)
    child = _child(clinician, "A", age_months=58)
    child.implanted_on, child.side = now().date() - timedelta(days=730), "right"
    child.device_notes = "Sample data: a synthetic voice, and made-up judgements."
    for days_ago, span_st, slipping, hearing in VISITS:
        visit = Visit(day=now().date() - timedelta(days=days_ago), protocol="pictures")
        child.visits.append(visit)
        said = _speak(visit, VoiceProfile(CENTRE_ST, span_st), slipping, rng)
        for token, tone in zip(visit.tokens, said, strict=True):
            review.judge(token, str(tone if span_st > 1 else 1))
        visit.trials = protocols.listening_trials()
        for trial in visit.trials:
            trial.correct, trial.voice = rng.random() < hearing, "recording"
            trial.answered_at = now()
    for letter in REFERENCE_CHILDREN:
        peer = _child(clinician, letter, age_months=rng.randrange(42, 72))
        peer.reference = True
        peer.visits.append(Visit(day=now().date() - timedelta(days=20), protocol="pictures"))
        _speak(peer.visits[0], VoiceProfile(rng.uniform(16, 20), rng.uniform(9, 12)), 0.06, rng)
    db.session.commit()
    about = N_("Read a child’s report across three visits, and train a reference group.")
    return [
        SampleAccount(N_("Clinician"), about, clinician, url_for("clinic.child", child_id=child.id))
    ]


def _child(clinician: Person, letter: str, *, age_months: int) -> Child:
    born_on = (now().date() - timedelta(days=30.44 * age_months)).replace(day=1)
    child = Child(
        pseudonym=f"Sample child {letter}",
        born_on=born_on,
        consent_on=now().date() - timedelta(days=VISITS[0][0]),
        consent_by="Sample guardian",
        clinicians=[clinician],
    )
    db.session.add(child)
    return child


def _speak(visit: Visit, voice: VoiceProfile, slipping: float, rng: random.Random) -> list[int]:
    """Record the picture words, and give the tone that each was said in."""
    items = [Item(word.hanzi, word.hanzi, word.pinyin, word.meaning) for word in balanced_words()]
    rng.shuffle(items)
    visit.items, visit.reached = [vars(item) for item in items], len(items)
    said = []
    for position, item in enumerate(items):
        tone = item.target().syllables[0].expected
        said.append(SLIPS[tone] if rng.random() < slipping else tone)
        today = VoiceProfile(rng.gauss(voice.centre_st, 0.6), voice.span_st * rng.uniform(0.8, 1.2))
        samples = spoken(item.target(), said[-1:], voice=today, seed=rng.getrandbits(32))
        how: Elicitation = "imitated" if rng.random() < 0.25 else "named"
        visit.tokens.append(new_token(item, samples, position=position, elicitation=how))
    return said
