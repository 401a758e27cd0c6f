"""What a clinician does to a token. The recording and the first result are never changed."""

import re

from webapp.features.clinic import records, takes, tokens
from webapp.features.clinic.forms import (
    TokenForm,
)
from webapp.features.clinic.tables import ELICITATION_NAMES, Visit, VisitToken
from webapp.features.clinic.utterances import Stretch
from webapp.messages import N_, InputError
from webapp.web.errors import MALFORMED

SHORTEST_TRIM_S = 0.1
SHORTEST_CORRECTION_S = 0.01
MAX_CORRECTIONS = 10


def next_to_judge(visit: Visit) -> VisitToken | None:
    """Ids are random, so this order tells the listener nothing about the word."""
    waiting = (token for token in visit.tokens if token.awaits_judgement)
    return min(waiting, key=lambda token: token.id, default=None)


def judge(token: VisitToken, heard: str) -> None:
    """Keep what the clinician heard, once, and only while the machine's answer is unseen."""
    if token.revealed:
        raise InputError(
            N_("The machine’s answer has been shown, so it is too late to judge blind.")
        )
    if not re.fullmatch("[0-5]+", heard) or len(heard) != len(token.tones):
        raise InputError(N_("Choose what you heard in each syllable."))
    token.clinician_heard, token.revealed = heard, True


def edit(token: VisitToken, form: TokenForm) -> None:
    """Make the change that the form's button names."""
    match form.edit.data:
        case "trim":
            token.start_s, token.end_s = _stretch(token, form, SHORTEST_TRIM_S)
            _rescore(token, edited=True)
        case "up" | "down" as way:
            _correct(token, _stretch(token, form, SHORTEST_CORRECTION_S), 1 if way == "up" else -1)
            _rescore(token, edited=True)
        case "undo":
            token.start_s, token.end_s = token.original["start_s"], token.original["end_s"]
            token.octaves = []
            _rescore(token, edited=False)
        case "reveal":
            token.revealed = True
        case "exclude":
            token.excluded = True
        case "include":
            if token.replaced:
                takes.pass_item(token.visit, token.position)
            token.excluded = token.replaced = False
        case elicitation:
            token.elicitation = records.chosen(elicitation, ELICITATION_NAMES)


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
