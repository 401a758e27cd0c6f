"""The headers that confine a page."""

import re

import pytest

from webapp.web.security import from_other_sites


@pytest.mark.parametrize(("path", "status"), [("/", 200), ("/guide", 200), ("/nowhere", 404)])
def test_pages_have_a_strict_policy_and_nothing_inline(client, path, status):
    response = client.get(path)
    assert response.status_code == status
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert not re.search(r"<style|<script(?![^>]* src=)| style=| on\w+=", response.text)


def test_only_a_marked_view_takes_a_change_without_the_token(app, client):
    app.add_url_rule("/marked", "marked", from_other_sites(lambda: ""), methods=["POST"])
    app.add_url_rule("/plain", "plain", lambda: "", methods=["POST"])
    statuses = [client.post(path, csrf=False).status_code for path in ("/marked", "/plain")]
    assert statuses == [200, 400]
