"""The headers that confine a page."""

import re

import pytest


@pytest.mark.parametrize(("path", "status"), [("/", 200), ("/guide", 200), ("/nowhere", 404)])
def test_pages_have_a_strict_policy_and_nothing_inline(client, path, status):
    response = client.get(path)
    assert response.status_code == status
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert not re.search(r"<style|<script(?![^>]* src=)| style=| on\w+=", response.text)
