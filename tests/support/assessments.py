"""Children and visits with known contours and verdicts, written straight into a database."""

from datetime import date

import numpy as np

from tests.support.harness import vowel
from webapp.audio.flac import to_flac
from webapp.features.clinic.tables import Child, ListeningTrial, Rating, Visit, VisitToken
from webapp.features.reports.speech import SaidSyllable, Speech
from webapp.mandarin.target import parse_target
from webapp.messages import Sentence
from webapp.scoring.result import Contour, Result, SyllableResult
from webapp.scoring.scorer import model_version
from webapp.scoring.segmentation import REASONS
from webapp.scoring.voice import VoiceProfile
from webapp.storage.base import new_id, now
from webapp.storage.database import db

SHAPES_ST = {1: (3, 3, 3), 2: (-2, -1, 4), 3: (-2, -5, -3), 4: (5, 1, -4), 5: (0, -1, -2)}
SCALE = VoiceProfile(18, 8)
FLAC = to_flac(vowel(1.0))


def token(tone, heard=None, *, verdict=None, pitch_st=None, **columns):
    """A syllable 0.2 s into a recording. `pitch_st` has a value a frame, counted from 283 Hz."""
    heard = heard or tone
    if pitch_st is None:
        pitch_st = glide(SHAPES_ST[heard])
    length_s = len(pitch_st) / 100
    contour = Contour.of(0.25, length_s - 0.01, SCALE.level_of(np.add(pitch_st, 18)))
    verdict = verdict or ("correct" if heard == tone else "wrong")
    syllable = SyllableResult(
        f"ma{tone}", tone, heard, verdict, 0.2, 0.25 + length_s, 0.9, None, contour, contour
    )
    return _token(tone, Result("scored", syllables=(syllable,), scale=SCALE), columns)


def unscorable(tone, problem="whispered", **columns):
    return _token(tone, Result("unscorable", problem, Sentence(REASONS[problem])), columns)


def rated(token, name, heard, *, blind=True):
    """The token, with a judgement by someone who has no account."""
    rater = {"rater_id": name, "rater_name": name, "rated_at": now()}
    token.ratings.append(Rating(**rater, heard=str(heard), blind=blind, revealed=True))
    return token


def _token(tone, result, columns):
    defaults = {"elicitation": "named", "model_version": model_version()}
    heard = columns.pop("clinician_heard", None)
    made = VisitToken(flac=FLAC, length_s=1.0, start_s=0.0, meaning="", **defaults | columns)
    if heard:
        rated(made, "Rater A", heard)
    made.target = parse_target(f"ma{tone}")
    made.keep_result(result)
    made.original = made.result
    return made


def glide(knots_st, frames=30):
    return np.interp(np.linspace(0, 1, frames), np.linspace(0, 1, len(knots_st)), knots_st)


def varied(count=36, seed=0, shapes=SHAPES_ST, right=None, **columns):
    """Tokens in each tone by turns, with scatter. All but the first `right` are misheard."""
    rng = np.random.default_rng(seed)
    tokens = []
    for number in range(count):
        tone = number % 4 + 1
        heard = tone if right is None or number < right else 5 - tone
        pitch_st = glide(shapes[heard] + rng.normal(0, 0.6, 3), rng.integers(25, 45))
        tokens.append(token(tone, heard, pitch_st=pitch_st, **columns))
    return tokens


def speech_of(tokens):
    return Speech(SaidSyllable(measured, t.elicitation) for t in tokens for measured in t.measured)


def trials(right, total=36, tones=(2, 3), snr_db=None):
    about = {"spoken": "鱼", "other": "雨", "spoken_first": True, "voice": "built-in"}
    about["snr_db"] = snr_db
    return [
        ListeningTrial(spoken_tone=tones[0], other_tone=tones[1], correct=n < right, **about)
        for n in range(total)
    ]


def visit(tokens=(), day=date(2026, 6, 1), listening=()):
    for rows in (tokens, listening):
        for position, row in enumerate(rows):
            row.position = position
    protocol = "import" if tokens else "listening"
    return Visit(day=day, protocol=protocol, tokens=list(tokens), trials=list(listening))


def add_child(clinicians, *visits, pseudonym="Child A", reference=False, hidden=()):
    """Its clinicians have seen the answers of all its visits but the `hidden`."""
    clinicians = list(clinicians)
    for person in clinicians:
        person.id = person.id or new_id()
        seen = {"rater_id": person.id, "rater_name": person.name, "heard": "", "blind": True}
        for each in (token for visit in visits if visit not in hidden for token in visit.tokens):
            each.ratings.append(Rating(**seen, revealed=True))
    child = Child(
        pseudonym=pseudonym,
        born_on=date(2022, 3, 1),
        reference=reference,
        implanted_on=None if reference else date(2024, 6, 1),
        consent_on=date(2025, 1, 1),
        consent_by="mother",
        clinicians=clinicians,
        visits=list(visits),
    )
    db.session.add(child)
    db.session.commit()
    return child
