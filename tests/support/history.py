"""A made-up history of practice, written straight into a database. scripts/ uses it too."""

import random
from datetime import timedelta
from itertools import islice

from sqlalchemy import insert

from tests.support.harness import in_a_room, vowel
from webapp.audio.flac import to_flac
from webapp.drills.tables import Attempt, Card, Recording
from webapp.mandarin.sets import builtin_sets
from webapp.scoring.result import Contour, Result, SyllableResult
from webapp.scoring.scorer import model_version
from webapp.storage.base import new_id, now
from webapp.storage.database import db

MISHEARD = {1: 4, 2: 3, 3: 2, 4: 1, 5: 1}
ERROR_RATES = {1: 0.1, 2: 0.5, 3: 0.6, 4: 0.15, 5: 0.4}
CONTOUR = Contour.of(0.3, 0.3, [3.21] * 20)


def add_history(person, *, attempts, days, words):
    """Attempts on HSK words, with recordings, by someone who slowly gets better."""
    rng = random.Random(0)
    levels = (builtin_sets()[f"hsk3-{level}"] for level in range(1, 8))
    placed = ((s.id, at, item) for s in levels for at, item in enumerate(s.items))
    vocabulary = [(*word, word[2].target()) for word in islice(placed, words)]
    flac = to_flac(in_a_room(vowel(0.6), before_s=0.5, after_s=0.5, noise_db=-50))
    cards = {}
    for day in range(days):
        numbers = range(day * attempts // days, (day + 1) * attempts // days)
        ids = [new_id() for _ in numbers]
        for left, attempt_id in zip(range(len(ids), 0, -1), ids, strict=True):
            set_id, position, item, target = rng.choice(vocabulary)
            at = now() - timedelta(days=days - 1 - day, seconds=8 * left)
            attempt = made_up(person, target, _heard(rng, target, 1 - 0.7 * day / days), at)
            attempt.id, attempt.set_id, attempt.position = attempt_id, set_id, position
            attempt.meaning, attempt.counted = item.meaning, True
            db.session.add(attempt)
            cards[item.hanzi, item.pinyin] = item.meaning, attempt.day
        db.session.flush()
        db.session.execute(insert(Recording), [{"attempt_id": id_, "flac": flac} for id_ in ids])
        db.session.commit()
    db.session.add_all(
        Card(
            person_id=person.id,
            hanzi=hanzi,
            pinyin=pinyin,
            meaning=meaning,
            stability=5,
            difficulty=5,
            reviewed_on=day,
            due_on=day + timedelta(days=rng.randint(1, 90)),
        )
        for (hanzi, pinyin), (meaning, day) in cards.items()
    )
    db.session.commit()


def result_of(target, heard):
    """A result in which these tones were heard. 0 is the right one made badly; None, unsure."""
    syllables = []
    for syllable, tone in zip(target.syllables, heard, strict=True):
        verdict = "correct" if tone in syllable.accepted else "wrong" if tone else "faulty"
        verdict = "unsure" if tone is None else verdict
        tones = syllable.expected, tone or syllable.expected
        syllables.append(
            SyllableResult(syllable.pinyin, *tones, verdict, 0.3, 0.6, 0.9, None, CONTOUR, CONTOUR)
        )
    return Result("scored", syllables=tuple(syllables))


def made_up(person, target, heard, at):
    attempt = Attempt(
        person_id=person.id,
        created_at=at,
        day=at.date(),
        source="microphone",
        model_version=model_version(),
        target=target,
        offset_s=0,
    )
    attempt.keep_result(result_of(target, heard))
    return attempt


def _heard(rng, target, clumsiness):
    return [
        MISHEARD[s.expected] if rng.random() < clumsiness * ERROR_RATES[s.expected] else s.expected
        for s in target.syllables
    ]
