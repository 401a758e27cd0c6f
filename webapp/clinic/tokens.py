"""Making a token from a recording, and scoring it again after an edit or with a new model."""

from io import BytesIO

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.decoding import decode
from webapp.audio.flac import to_flac
from webapp.audio.pcm import from_pcm, to_pcm
from webapp.clinic.tables import Elicitation, Token, Visit
from webapp.mandarin.drill import Item
from webapp.scoring.scorer import model_version, score


def new_token(item: Item, samples: Floats, *, position: int, elicitation: Elicitation) -> Token:
    """A scored token, yet to be added to a visit."""
    samples = from_pcm(to_pcm(samples))  # Judge exactly what is stored.
    token = Token(
        target=item.target(),
        meaning=item.meaning,
        position=position,
        elicitation=elicitation,
        flac=to_flac(samples),
        length_s=len(samples) / SAMPLE_RATE,
        start_s=0.0,
        octaves=[],
    )
    _score(token, samples)
    token.original = token.result | {
        name: getattr(token, name) for name in ("model_version", "start_s", "end_s")
    }
    return token


def rescore(token: Token) -> None:
    """Score it with its edits and the installed model. `original` stays as it is."""
    _score(token, samples_of(token))


def reveal(visit: Visit) -> None:
    """Call before showing the machine's answers. No blind judgement can be entered after it."""
    for token in visit.tokens:
        token.revealed = True


def samples_of(token: Token) -> Floats:
    """Its whole recording, untrimmed."""
    return decode(BytesIO(token.flac))


def _score(token: Token, samples: Floats) -> None:
    """With no voice profile, so that no token's verdict hangs on the others or on their order."""
    end_s = token.end_s or token.length_s
    part = samples[round(token.start_s * SAMPLE_RATE) : round(end_s * SAMPLE_RATE)]
    octaves = [
        (fix["start_s"] - token.start_s, fix["end_s"] - token.start_s, fix["octaves_up"])
        for fix in token.octaves
    ]
    token.keep_result(score(part, token.target, octaves=octaves))
    token.model_version = model_version()
