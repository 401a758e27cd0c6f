"""Files as teachers have them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.workbooks import workbook
from webapp.drills.word_import import read_words
from webapp.messages import InputError
from webapp.tabular.files import MAX_FILE_MB, MAX_UNPACKED_MB, file_pages

ROWS = [["第三课"], [], ["序号", "词语", "拼音"], [1, "妈妈", "māma"], [], [2, "老师", "lǎoshī"]]


def text_of(data):
    return file_pages(BytesIO(data))[0].text


def words_in(data):
    reading = read_words(text_of(data))
    assert not reading.problems
    return [(line, entry.hanzi, entry.pinyin) for line, entry in reading.found]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("gap", [",", "\t", ";", "，"])
def test_text_in_any_encoding_reads_as_the_workbook_does(encoding, gap):
    text = "\r\n".join(gap.join(map(str, row)) for row in ROWS)
    expected = [(4, "妈妈", "ma1 ma5"), (6, "老师", "lao3 shi1")]
    assert words_in(text.encode(encoding)) == words_in(workbook(ROWS)) == expected


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("咖啡\r\n米饭\r\n饺子", "gbk"),
        ("老師\r\n謝謝\r\n學生", "big5"),
        ("Élève Un\r\nÉlève Deux", "cp1252"),
    ],
)
def test_a_short_file_is_decoded_rightly(text, encoding):
    assert text_of(text.encode(encoding)) == text


def test_an_empty_sheet_in_front_is_passed_over():
    def add_empty(book):
        book.active = book.create_sheet("Empty", 0)

    assert words_in(workbook(ROWS, add_empty)) == words_in(workbook(ROWS))


def test_every_visible_sheet_is_offered_the_front_one_first():
    def add_sheets(book):
        for name in ("Week 2", "Hidden"):
            book.create_sheet(name).append(["咖啡"])
        book["Hidden"].sheet_state, book.active = "hidden", book["Week 2"]

    pages = file_pages(BytesIO(workbook([["米饭", "mǐfàn"]], add_sheets)))
    assert pages == [("Week 2", "咖啡"), ("Sheet", "米饭\tmǐfàn")]


def test_a_stray_tab_does_not_change_the_delimiter():
    data = "汉字,拼音,意思\n妈妈,māma,mum\tmother".encode()
    assert words_in(data) == [(2, "妈妈", "ma1 ma5")]


def test_a_cell_in_the_far_corner_costs_nothing():
    data = workbook(ROWS, lambda book: book.active.cell(1_048_576, 16_384, "x"))
    assert words_in(data) == words_in(workbook(ROWS))


def zipped(name, content):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: workbook([]), "empty"),
        (lambda: workbook(ROWS)[:900], "damaged"),
        (lambda: zipped("word/document.xml", "<w/>"), "another kind"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as xlsx"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "another kind"),
        (lambda: b"a" * (MAX_FILE_MB * 1_000_000 + 1), "too large"),
        (lambda: zipped("xl/sharedStrings.xml", bytes(MAX_UNPACKED_MB * 1_000_001)), "too large"),
        (lambda: b"ma1\n" * 20_001, "20000 lines"),
    ],
)
def test_a_file_that_cannot_be_used_is_explained(make, cause):
    with pytest.raises(InputError, match=cause):
        text_of(make())


@given(st.sampled_from([b"", b"PK\x03\x04", b"\xff\xfe", b"\xef\xbb\xbf"]), st.binary())
def test_any_bytes_give_text_or_a_named_error(start, rest):
    try:
        text = text_of(start + rest)
    except InputError:
        return
    assert text.strip()
    text.encode()
