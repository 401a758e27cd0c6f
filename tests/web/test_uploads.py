from urllib.parse import urlencode

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from werkzeug.exceptions import RequestEntityTooLarge

from webapp.web.uploads import MAX_FORM_FIELDS, MemoryRequest


def parsed(body):
    kind = "application/x-www-form-urlencoded"
    return MemoryRequest.from_values(method="POST", data=body, content_type=kind).form


@given(st.dictionaries(st.text(min_size=1), st.lists(st.text(), min_size=1)))
@example({"text": ["a" * shift + "妈 mā\n" * 20_000 for shift in range(3)]})
def test_a_form_reads_back_the_same(fields):
    assert parsed(urlencode(fields, doseq=True)).to_dict(flat=False) == fields


def test_too_many_fields_are_refused():
    with pytest.raises(RequestEntityTooLarge):
        parsed("a&" * MAX_FORM_FIELDS + "a")
