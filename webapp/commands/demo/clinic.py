"""A sample child whose flat voice opens up over three visits, and a small reference group."""

import random
from datetime import timedelta

from flask import url_for

from webapp.accounts.identity import sign_in
from webapp.accounts.tables import Person
from webapp.commands.demo.sample_accounts import SampleAccount
from webapp.features.clinic import protocols
from webapp.features.clinic.tables import Child, Elicitation, Protocol, Rating, Visit
from webapp.features.clinic.tokens import new_token
from webapp.mandarin.drill import Item
from webapp.mandarin.pictures import balanced_words, short_form_words
from webapp.messages import N_
from webapp.scoring.voice import VoiceProfile
from webapp.storage.base import new_id, now
from webapp.storage.database import db
from webapp.synthesis.simulation import spoken
from webapp.web.transactions import commit

CENTRE_ST = 18  # 283 Hz.
# Days ago, the protocol, the voice's span in semitones, how often a tone slips, and how often the
# child hears one right.
VISITS: tuple[tuple[int, Protocol, float, float, float], ...] = (
    (368, "short", 0.8, 0.0, 0.7),
    (186, "pictures", 7.0, 0.55, 0.8),
    (4, "pictures", 9.0, 0.25, 0.85),
)
DISAGREEING = 0.08  # How often a rater hears another tone.
LOST_IN_NOISE = 0.15
SLIPS = {1: 4, 2: 3, 3: 2, 4: 1}
REFERENCE_CHILDREN = "BCDE"


def add_sample() -> list[SampleAccount]:
    """The reference children are left to train on, and the last for the colleague to judge."""
    rng = random.Random(0)
    clinician, colleague = (
        Person(id=new_id(), role="clinician", name=f"Sample {name}")
        for name in ("clinician", "colleague")
    )
    child = _child([clinician, colleague], "A", age_months=58)
    child.implanted_on, child.side = now().date() - timedelta(days=730), "right"
    child.device_notes = "Sample data: a synthetic voice, and made-up judgements."
    for days_ago, protocol, span_st, slipping, hearing in VISITS:
        visit = Visit(day=now().date() - timedelta(days=days_ago), protocol=protocol)
        child.visits.append(visit)
        said = _speak(visit, VoiceProfile(CENTRE_ST, span_st), slipping, rng)
        heard = said if span_st > 1 else [1] * len(said)
        for rater in (clinician, colleague):
            _judge(visit, rater, [SLIPS[t] if rng.random() < DISAGREEING else t for t in heard])
        _listen(visit, hearing, rng)
    visit.conclusion = "Sample note: the range has opened up. Keep working on tones 2 and 3."
    visit.family_comment = "Sample comment: what a lovely try at every picture today!"
    visit.family_signature = clinician.name
    for letter in REFERENCE_CHILDREN:
        peer = _child([clinician, colleague], letter, age_months=rng.randrange(42, 72))
        peer.reference = True
        peer.visits.append(Visit(day=now().date() - timedelta(days=20), protocol="short"))
        voice = VoiceProfile(rng.uniform(16, 20), rng.uniform(9, 12))
        said = _speak(peer.visits[0], voice, 0.06, rng)
    _judge(peer.visits[0], clinician, said)
    sign_in(clinician, remember=False)  # Later samples read the child's visits as they would.
    commit()
    about = N_("Read a child’s report across three visits, and print the page for the family.")
    second = N_("Judge a visit blind, then see how far you agree with a colleague and the machine.")
    unjudged = url_for("clinic_visits.visit", visit_id=peer.visits[0].id)
    return [
        SampleAccount(
            N_("Clinician"), about, clinician.id, url_for("clinic.child", child_id=child.id)
        ),
        SampleAccount(N_("Second clinician"), second, colleague.id, unjudged),
    ]


def _judge(visit: Visit, rater: Person, tones: list[int]) -> None:
    for token, tone in zip(visit.tokens, tones, strict=True):
        who = {"rater_id": rater.id, "rater_name": rater.name, "rated_at": now()}
        token.ratings.append(Rating(**who, heard=str(tone), blind=True, revealed=True))


def _listen(visit: Visit, hearing: float, rng: random.Random) -> None:
    quiet = protocols.listening_trials()
    visit.trials = quiet + protocols.listening_trials(protocols.SNR_DB, len(quiet))
    for trial in visit.trials:
        trial.correct = rng.random() < hearing - (0 if trial in quiet else LOST_IN_NOISE)
        trial.voice, trial.answered_at = "built-in", now()


def _child(clinicians: list[Person], letter: str, *, age_months: int) -> Child:
    born_on = (now().date() - timedelta(days=30.44 * age_months)).replace(day=1)
    child = Child(
        pseudonym=f"Sample child {letter}",
        born_on=born_on,
        consent_on=now().date() - timedelta(days=VISITS[0][0]),
        consent_by="Sample guardian",
        clinicians=clinicians,
    )
    db.session.add(child)
    return child


def _speak(visit: Visit, voice: VoiceProfile, slipping: float, rng: random.Random) -> list[int]:
    """Record the picture words, and give the tone that each was said in."""
    words = short_form_words() if visit.protocol == "short" else balanced_words()
    items = [Item(word.hanzi, word.hanzi, word.pinyin, word.meaning) for word in words]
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
