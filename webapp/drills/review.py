"""Spaced review: every word that a person says gets a card, which FSRS schedules by the day."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta

import fsrs
from sqlalchemy import Select, func, select

from webapp.accounts import signals
from webapp.accounts.tables import Person
from webapp.drills.same_word import is_same_word
from webapp.drills.sources import item_of
from webapp.drills.tables import Attempt, Card
from webapp.mandarin.drill import Item
from webapp.storage.database import db

ROUND_WORDS = 30
# Time zones differ by up to 26 hours. A card reviewed further ahead than this was dated by a wrong
# clock: it is due now, and starts afresh.
FURTHEST_AHEAD = timedelta(days=2)

# No steps within a day: the practice page already invites another try at once.
SCHEDULER = fsrs.Scheduler(learning_steps=(), relearning_steps=(), maximum_interval=365)


def count(*attempts: Attempt) -> None:
    """Make one speaker's scored attempts, oldest first, part of their progress.

    Only a word's first attempt of the day moves its card. The later ones follow a correction,
    so they say little about memory. An unsure one says nothing, and leaves that to the next.
    """
    cards = _cards_by_reading({a.person_id for a in attempts}, {a.pinyin for a in attempts})
    for attempt in attempts:
        attempt.counted = True
        if attempt.unsure:
            continue
        card = _card_for(attempt, cards[attempt.pinyin])
        if not card:
            cards[attempt.pinyin].append(_reviewed(None, attempt))
        elif card.reviewed_on < attempt.day or _is_misdated(card):
            _reviewed(card, attempt)


@signals.adopting.connect
def _join_cards(person: Person, guest: Person) -> None:
    """Where both have a word, the account's card stands, unless the guest missed the word."""
    misses = select(Attempt.pinyin).where(
        Attempt.person_id == guest.id, Attempt.counted, ~Attempt.accepted, ~Attempt.unsure
    )
    missed = set(db.session.scalars(misses))
    brought = db.session.scalars(select(Card).filter_by(person_id=guest.id)).all()
    cards = _cards_by_reading([person.id], {card.pinyin for card in brought})
    for card in brought:
        if own := next((own for own in cards[card.pinyin] if is_same_word(own, card)), None):
            if card.pinyin in missed:
                _take_sooner(own, card)
            db.session.delete(card)


def _cards_by_reading(person_ids: Iterable[str], readings: Iterable[str]) -> dict[str, list[Card]]:
    held = select(Card).where(Card.person_id.in_(person_ids), Card.pinyin.in_(readings))
    cards = defaultdict(list)
    for card in db.session.scalars(held.order_by(Card.due_on, Card.hanzi)):
        cards[card.pinyin].append(card)
    return cards


def _card_for(attempt: Attempt, cards: list[Card]) -> Card | None:
    """The word's card, among those with its reading. If it has several, they become one."""
    same = [card for card in cards if is_same_word(card, attempt)]
    if not (same and attempt.hanzi):  # Pinyin alone may match several words: 他 and 她.
        return next(iter(same), None)
    kept, *others = sorted(same, key=lambda card: not card.hanzi)
    for other in others:
        _take_sooner(kept, other)
        cards.remove(other)
        db.session.delete(other)
    kept.hanzi, kept.meaning = kept.hanzi or attempt.hanzi, kept.meaning or attempt.meaning
    return kept


def _take_sooner(card: Card, other: Card) -> None:
    if other.due_on < card.due_on:
        card.stability, card.difficulty = other.stability, other.difficulty
        card.reviewed_on, card.due_on = other.reviewed_on, other.due_on


def _reviewed(card: Card | None, attempt: Attempt) -> Card:
    key = {"person_id": attempt.person_id, "hanzi": attempt.hanzi, "pinyin": attempt.pinyin}
    memory, _log = SCHEDULER.review_card(_memory(card), _rating(attempt), _start_of(attempt.day))
    assert memory.stability
    assert memory.difficulty
    card = card or Card(**key, meaning="")
    card.meaning, card.exact = attempt.meaning or card.meaning, attempt.exact
    card.stability, card.difficulty = memory.stability, memory.difficulty
    card.reviewed_on, card.due_on = attempt.day, memory.due.date()
    db.session.add(card)
    return card


def due_count(person: Person) -> int:
    """How many words are waiting."""
    return db.session.execute(_due(person).with_only_columns(func.count())).scalar_one()


def due_items(person: Person) -> list[Item]:
    """A round of the words that have waited longest."""
    cards = _due(person).order_by(Card.due_on, Card.stability).limit(ROUND_WORDS)
    return [item_of(card) for card in db.session.scalars(cards)]


def next_due(person: Person) -> date | None:
    """The first day on which any word is due."""
    return db.session.scalar(select(func.min(Card.due_on)).where(Card.person_id == person.id))


def _due(person: Person) -> Select[Card]:
    misdated = Card.reviewed_on > person.today() + FURTHEST_AHEAD
    return select(Card).where(
        Card.person_id == person.id, (Card.due_on <= person.today()) | misdated
    )


def _is_misdated(card: Card) -> bool:
    return card.reviewed_on > db.session.get_one(Person, card.person_id).today() + FURTHEST_AHEAD


def _rating(attempt: Attempt) -> fsrs.Rating:
    if "w" in attempt.verdicts:
        return fsrs.Rating.Again
    return fsrs.Rating.Good if attempt.accepted else fsrs.Rating.Hard


def _memory(card: Card | None) -> fsrs.Card:
    if card is None or _is_misdated(card):
        return fsrs.Card(card_id=0)
    return fsrs.Card(
        card_id=0,
        state=fsrs.State.Review,
        stability=card.stability,
        difficulty=card.difficulty,
        last_review=_start_of(card.reviewed_on),
    )


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
