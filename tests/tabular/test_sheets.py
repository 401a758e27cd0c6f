"""Writing CSV and xlsx."""

import re
from io import BytesIO

from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from tests.support.workbooks import csv_rows
from webapp.tabular.sheets import Sheet, to_csv, to_xlsx


@given(st.text("=+-@＝'\" ,;\t\r\n<>r/&妈1", min_size=1) | st.just("<r>&</r>"))
def test_any_text_stays_text_in_both_formats(text):
    sheet = Sheet("Sheet", [("Text", 9), ("Number", 9)], [[text, -1.5]])
    [_, [cell, number]] = csv_rows(to_csv(sheet))
    assert (cell.removeprefix("'"), number) == (text, "-1.5") or cell == text
    assert not re.match(r"\s*[-+=@＝]", cell)
    cell, number = load_workbook(BytesIO(to_xlsx([sheet]))).active[2]
    assert (cell.data_type, number.value) == ("s", -1.5)
    assert cell.value.replace("_x000D_", "\r").rstrip(" ") == text.rstrip(" ")
