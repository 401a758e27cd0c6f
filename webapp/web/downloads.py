"""Spreadsheets as responses."""

from collections.abc import Sequence
from io import BytesIO

from flask import Response, send_file

from webapp.tabular.sheets import Sheet, file_name, to_csv, to_xlsx

FORMATS = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(title: str, kind: str, sheets: Sequence[Sheet]) -> Response:
    """A workbook of all the sheets, or a CSV file of the last."""
    data = to_csv(sheets[-1]) if kind == "csv" else to_xlsx(sheets)
    response = send_file(BytesIO(data), FORMATS[kind], True, file_name(title, kind))
    response.headers["Cache-Control"] = "no-store"
    return response
