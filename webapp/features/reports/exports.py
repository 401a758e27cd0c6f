"""Tokens as a table, and a visit as sounds with TextGrids. Names are the same in any language."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from zipfile import ZipFile

from sqlalchemy import Engine, select

from webapp.accounts.export import Pipe
from webapp.audio.decoding import decode
from webapp.audio.pitch import to_hz
from webapp.audio.wav import wav
from webapp.features.clinic import judging
from webapp.features.clinic.tables import Measured, Visit, VisitToken
from webapp.features.reports.speech import SaidSyllable
from webapp.features.reports.textgrid import textgrid
from webapp.features.reports.visits import tokens_of
from webapp.scoring.papers.xu import INPUTS
from webapp.tabular.sheets import Cell, Sheet, to_csv

F0_COLUMNS = [f"f0_{number}_hz" for number in range(1, INPUTS + 1)]
COLUMNS = [
    *("child", "visit", "day", "age_months", "hearing_age_months", "protocol", "file", "hanzi"),
    *("elicitation", "status", "reason", "edited", "model", "syllable", "pinyin", "tone"),
    *("machine_heard", "verdict", "clinician_heard", "start_s", "end_s", "rime_s"),
    *("movement_st", *F0_COLUMNS, "judged_blind", "judgements", "said_as"),
]
Row = dict[str, Cell]


def token_sheet(visits: Iterable[Visit]) -> Sheet:
    """A row for each syllable of each token, counted or not."""
    rows = (row for visit in visits for row in _visit_rows(visit))
    cells = ([row.get(name) for name in COLUMNS] for row in rows)
    return Sheet("tokens", [(name, 12) for name in COLUMNS], cells)


def archive(engine: Engine, visit: Visit) -> Iterator[bytes]:
    """A zip that holds one recording in memory at a time. One deleted meanwhile is left out."""
    table = to_csv(token_sheet([visit]))
    grids = [(stem, token.id, _grid(token)) for stem, token in _named(visit)]

    def pieces() -> Iterator[bytes]:
        pipe = Pipe()
        with ZipFile(pipe, "w") as zipped:
            zipped.writestr("tokens.csv", table)
            for stem, token_id, grid in grids:
                with engine.connect() as connection:
                    flac = connection.scalar(select(VisitToken.flac).filter_by(id=token_id))
                if flac:
                    zipped.writestr(f"{stem}.wav", wav(decode(BytesIO(flac))))
                    zipped.writestr(f"{stem}.TextGrid", grid)
                    yield pipe.drain()
        yield pipe.drain()

    return pieces()


def _named(visit: Visit) -> Iterator[tuple[str, VisitToken]]:
    """In letters that Praat keeps in an object's name."""
    for number, token in enumerate(tokens_of(visit), 1):
        word = re.sub("[^a-z0-9]", "", token.pinyin.replace("ü", "v"))
        yield f"{number:03}_{word[:40]}", token


def _status(token: VisitToken) -> str:
    if not token.counted:
        return "excluded" if token.excluded else "replaced"
    return "withheld" if judging.is_withheld(token) else token.status


def _shown(token: VisitToken) -> list[Measured]:
    """No answer is exported before it is shown, not even of a token that may be counted again."""
    return token.measured if judging.is_shown(token) else []


def _visit_rows(visit: Visit) -> Iterator[Row]:
    child, hearing_age = visit.child, visit.child.hearing_age_months(visit.day)
    about: Row = {
        "child": child.pseudonym,
        "visit": child.visits.index(visit) + 1,
        "day": visit.day.isoformat(),
        "age_months": child.age_months(visit.day),
        "hearing_age_months": hearing_age and round(hearing_age, 1),
        "protocol": visit.protocol,
    }
    for stem, token in _named(visit):
        scores = [_scores(SaidSyllable(each, token.elicitation)) for each in _shown(token)]
        for index, syllable in enumerate(token.target.syllables):
            yield {
                **about,
                "file": f"{stem}.wav",
                "hanzi": token.hanzi,
                "elicitation": token.elicitation,
                "status": _status(token),
                "reason": token.result["problem"],
                "edited": int(token.edited),
                "model": token.model_version,
                "syllable": index + 1,
                "pinyin": syllable.pinyin,
                "tone": syllable.expected,
                "said_as": token.result.get("said_as"),
                **(scores[index] if scores else {}),
                **_judgements(token, index),
            }


def _judgements(token: VisitToken, index: int) -> Row:
    if not (token.judgements and judging.is_shown(token)):
        return {}
    each = (
        f"{r.rater_name or '?'}={r.heard[index]}{'' if r.blind else '*'}" for r in token.judgements
    )
    return {
        "clinician_heard": int(token.clinician_heard[index]),
        "judged_blind": int(token.judged_blind),
        "judgements": "; ".join(each),
    }


def _scores(said: SaidSyllable) -> Row:
    measured = said.measured
    row: Row = {
        "tone": said.tone,
        "machine_heard": measured.heard,
        "verdict": measured.verdict,
        "start_s": round(measured.start_s, 3),
        "end_s": round(measured.end_s, 3),
        "rime_s": round(said.rime.length_s, 3),
    }
    if said.has_pitch:
        row |= zip(F0_COLUMNS, to_hz(said.points_st).round(2).tolist(), strict=True)
        row["movement_st"] = round(said.movement_st, 2)
    return row


def _grid(token: VisitToken) -> bytes:
    syllables = _shown(token)
    judged = token.start_s, token.end_s or token.length_s
    return textgrid(
        token.length_s,
        {
            "word": [(*judged, f"{token.hanzi} {token.pinyin}".strip())],
            "status": [(*judged, _status(token))],
            "syllable": [(s.start_s, s.end_s, s.pinyin) for s in syllables],
            "rime": [(s.times_s[0], s.end_s, str(s.expected)) for s in syllables],
            "machine": [(s.start_s, s.end_s, f"{s.heard} {s.verdict}") for s in syllables],
            "clinician": [
                (s.start_s, s.end_s, str(s.clinician_heard))
                for s in syllables
                if s.clinician_heard is not None
            ],
        },
    )
