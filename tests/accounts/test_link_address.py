"""The address in a link that an administrator hands over."""

import pytest


@pytest.mark.parametrize("lan_url", ["https://192.168.1.20:8443/", None])
def test_an_invitation_uses_the_address_that_colleagues_can_reach(app, client, lan_url):
    app.config["LAN_URL"] = lan_url
    form = {"name": "New colleague", "role": "teacher"}
    page = client.sign_up("Root", "admin").post("/admin/invitations", data=form)
    assert f'value="{lan_url or "http://localhost/"}link/' in page.text
