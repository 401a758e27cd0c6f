"""Spreadsheets for the import tests."""

import csv
from io import BytesIO, StringIO

from openpyxl import Workbook


def workbook(rows, change=lambda book: None):
    book, file = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(file)
    return file.getvalue()


def csv_rows(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(StringIO(data.decode("utf-8-sig"), newline="")))
