"""What a clinician does to a token. The recording and the first result are never changed."""

from webapp.features.clinic import judging, records, takes, tokens
from webapp.features.clinic.forms import TokenForm
from webapp.features.clinic.tables import ELICITATION_NAMES, VisitToken
from webapp.features.clinic.utterances import Stretch, hold_same_speech
from webapp.mandarin.target import parse_target
from webapp.messages import N_, InputError
from webapp.web.errors import MALFORMED

SHORTEST_TRIM_S = 0.1
SHORTEST_CORRECTION_S = 0.01
MAX_CORRECTIONS = 10


def edit(token: VisitToken, form: TokenForm) -> None:
    """Make the change that the form's button names."""
    match form.edit.data:
        case "trim":
            _trim(token, *_stretch(token, form, SHORTEST_TRIM_S))
            _rescore(token, edited=True)
        case "up" | "down" as way:
            _correct(token, _stretch(token, form, SHORTEST_CORRECTION_S), 1 if way == "up" else -1)
            _rescore(token, edited=True)
        case "undo":
            _trim(token, token.original["start_s"], token.original["end_s"])
            token.octaves = []
            _rescore(token, edited=False)
        case "word":
            _correct_word(token, form.word.data)
        case "reveal":
            judging.reveal(token.visit, token)
        case "exclude":
            token.excluded = True
        case "include":
            if token.replaced:
                takes.pass_item(token.visit, token.position)
            token.excluded = token.replaced = False
        case elicitation:
            token.elicitation = records.chosen(elicitation, ELICITATION_NAMES)


def _trim(token: VisitToken, start_s: float, end_s: float | None) -> None:
    was = token.start_s, token.end_s or token.length_s
    wanted = start_s, end_s or token.length_s
    if token.ratings and not hold_same_speech(tokens.samples_of(token), was, wanted):
        judging.void(token)
    token.start_s, token.end_s = start_s, end_s


def _correct_word(token: VisitToken, typed: str) -> None:
    """A judgement is of the sound, so it stands unless the number of syllables changes."""
    item = tokens.item_for(parse_target(typed))
    syllables = len(token.tones)
    token.target, token.meaning = item.target(), item.meaning
    tokens.rescore(token)
    if len(token.tones) != syllables:
        judging.void(token)
    judging.note_targets_known(token.visit.child, VisitToken.id == token.id)


def _correct(token: VisitToken, stretch: Stretch, octaves_up: int) -> None:
    if len(token.octaves) >= MAX_CORRECTIONS:
        raise InputError(N_("A token can have %(limit)s corrections."), limit=MAX_CORRECTIONS)
    correction = {"start_s": stretch[0], "end_s": stretch[1], "octaves_up": octaves_up}
    token.octaves = [*token.octaves, correction]


def _rescore(token: VisitToken, *, edited: bool) -> None:
    token.edited = edited
    tokens.rescore(token)


def _stretch(token: VisitToken, form: TokenForm, shortest_s: float) -> Stretch:
    try:
        start_s, end_s = float(form.start_s.data), min(float(form.end_s.data), token.length_s)
    except ValueError as error:
        raise InputError(MALFORMED) from error
    if not (start_s >= 0 and round(end_s - start_s, 3) >= shortest_s):
        raise InputError(
            N_("Select at least %(shortest)s seconds within the recording."), shortest=shortest_s
        )
    return start_s, end_s
