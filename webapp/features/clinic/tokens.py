"""Making a token from a recording, and scoring it again after an edit or with a new model."""

from dataclasses import replace
from io import BytesIO

from sqlalchemy import func, select

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.decoding import decode
from webapp.audio.flac import to_flac
from webapp.audio.pcm import from_pcm, to_pcm
from webapp.audio.pitch import OctaveCorrection
from webapp.drills.word_import import dictionary_meaning
from webapp.features.clinic.natural_names import name_said
from webapp.features.clinic.tables import Elicitation, Visit, VisitToken
from webapp.features.clinic.utterances import Stretch, has_more_than, utterances
from webapp.mandarin.drill import Item
from webapp.mandarin.pictures import picture_word
from webapp.mandarin.target import Target
from webapp.messages import N_, InputError, Sentence
from webapp.scoring.result import Result
from webapp.scoring.scorer import FORCED_CHOICE, model_version
from webapp.scoring.segmentation import SHORTEST_S
from webapp.server.scoring_pool import score, scoring_pool
from webapp.storage.database import db

MAX_TOKENS = 1000

TOO_MANY = N_("A visit can hold %(limit)s recordings.")
SEVERAL = N_("More than one utterance was heard, so one may be an adult’s.")


def item_for(target: Target) -> Item:
    """A word that a clinician typed or a file's name gave, with the dictionary's meaning."""
    return Item(target.hanzi, "", target.pinyin, dictionary_meaning(target.hanzi, target.pinyin))


def new_token(
    item: Item,
    samples: Floats,
    *,
    position: int,
    elicitation: Elicitation,
    live: bool = False,
    trim: Stretch | None = None,
) -> VisitToken:
    """A scored token, yet to be added to a visit."""
    samples = from_pcm(to_pcm(samples))  # Judge exactly what is stored.
    start_s, end_s = trim or (0.0, None)
    token = VisitToken(
        target=item.target(),
        meaning=item.meaning,
        position=position,
        elicitation=elicitation,
        live=live,
        flac=to_flac(samples),
        length_s=len(samples) / SAMPLE_RATE,
        start_s=start_s,
        end_s=end_s,
        octaves=[],
    )
    _score(token, samples)
    first = {"model_version": token.model_version, "start_s": start_s, "end_s": end_s}
    token.original = token.result | first
    return token


def add(visit: Visit, token: VisitToken) -> None:
    """Put a token in a visit that has room, without loading the others."""
    count = select(func.count()).where(VisitToken.visit_id == visit.id)
    if db.session.execute(count).scalar_one() >= MAX_TOKENS:
        raise InputError(TOO_MANY, limit=MAX_TOKENS)
    token.visit_id = visit.id
    db.session.add(token)


def rescore(token: VisitToken) -> None:
    """Score it with its edits and the installed model. `original` stays as it is."""
    _score(token, samples_of(token))


def samples_of(token: VisitToken) -> Floats:
    """Its whole recording, untrimmed."""
    return decode(BytesIO(token.flac))


def between(samples: Floats, start_s: float, end_s: float) -> Floats:
    """The samples from one time to another."""
    return samples[round(start_s * SAMPLE_RATE) : round(end_s * SAMPLE_RATE)]


def judged_part(token: VisitToken, samples: Floats) -> tuple[Floats, list[OctaveCorrection]]:
    """What is left after trimming, and the octave corrections in its own time."""
    octaves = [
        (fix["start_s"] - token.start_s, fix["end_s"] - token.start_s, fix["octaves_up"])
        for fix in token.octaves
    ]
    return between(samples, token.start_s, token.end_s or token.length_s), octaves


def _score(token: VisitToken, samples: Floats) -> None:
    """With no voice profile, so that no token's verdict hangs on the others or on their order.

    Trimming says which part is the child's, so it settles any doubt about that.
    """
    part, octaves = judged_part(token, samples)
    is_whole = token.end_s is None
    live = token.live and is_whole
    name = _natural_name(token, part)
    result = _result(part, name or token.target, live, octaves, must_be_alone=is_whole)
    if name and result.syllables:
        asked = result.syllables[name.hanzi.index(token.hanzi)]
        result = replace(result, syllables=(asked,), advice=asked.advice)
    token.keep_result(result)
    token.result |= {"said_as": name.hanzi} if name else {}
    token.model_version = model_version()


def _result(
    part: Floats,
    target: Target,
    live: bool,
    octaves: list[OctaveCorrection],
    *,
    must_be_alone: bool,
) -> Result:
    """A forced choice among the tones, whatever the consonants and vowels."""
    result = score(part, target, live=live, any_word=True, octaves=octaves, method=FORCED_CHOICE)
    count = len(result.syllables)
    is_several = result.problem in ("too_many", "twice")
    if must_be_alone and (is_several or (count and has_more_than(count, part))):
        return Result("unscorable", "too_many", Sentence(SEVERAL))
    return result


def _natural_name(token: VisitToken, part: Floats) -> Target | None:
    """A name is said in one breath. Two sounds with a pause between may be two people's."""
    word = picture_word(token.hanzi, token.pinyin)
    names = word.natural_names() if word else []
    if not names or len(part) < SHORTEST_S * SAMPLE_RATE:
        return None
    name = scoring_pool.call(name_said, part, token.target, names)
    return name if name and len(utterances(part)) == 1 else None
