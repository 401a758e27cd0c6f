"""Accounts, roles, links and limits, over HTTP."""

import re
import subprocess
from datetime import timedelta

import pytest

from tests.support.harness import TONETRACE
from tests.support.visitor import PASSWORD
from webapp.accounts import links, throttle

NEW_PASSWORD = "rising then falling"


@pytest.fixture
def admin(app):
    client = app.test_client()
    with app.app_context():
        path = links.setup_path()
    client.register("Root", f"/{path}")
    return client


def link_in(response):
    return re.search(r"/link/[\w-]+", response.text)[0]


def invite(admin, role="teacher"):
    return admin.post("/admin/invitations", data={"name": "New colleague", "role": role})


def test_a_guest_becomes_an_account_with_their_progress(client, practise):
    practise(client, "妈妈", 1, 5)
    client.post("/lists", data={"title": "Mine", "words": "咖啡"})
    guest_cookie = client.get_cookie("tonetrace").value
    client.post("/sign-up", data={"username": "Mei", "password": PASSWORD, "role": "admin"})
    data = client.exported()
    assert data["people.json"][0]["role"] == "learner"
    assert [len(data[f"{name}.json"]) for name in ("attempts", "cards", "list_words")] == [1, 1, 1]
    client.set_cookie("tonetrace", guest_cookie)
    assert client.me() is None


@pytest.mark.parametrize(("choice", "attempts", "cards"), [({"bring": "on"}, 3, 2), ({}, 1, 1)])
def test_signing_in_brings_guest_practice_if_asked(app, client, practise, choice, attempts, cards):
    client.register("Mei")
    practise(client, "妈妈", 1, 5)
    phone = app.test_client()
    practise(phone, "妈妈", 1, 1)
    practise(phone, "爸爸", 4, 5)
    phone.sign_in("Mei", **choice)
    data = phone.exported()
    assert (len(data["attempts.json"]), len(data["cards.json"])) == (attempts, cards)


def test_a_username_is_the_same_however_it_is_typed(app, client):
    client.register("Mei Lin")
    other = app.test_client()
    assert "is taken" in other.register("mei  lin").text
    assert other.me() is None
    other.sign_in(" ＭＥＩ　ｌｉｎ ")
    assert other.me()["name"] == "Mei Lin"


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [
        (" ", PASSWORD, "Type a name"),
        ("a\0b", PASSWORD, "Type a name"),
        ("Mei", "short", "8 to 256"),
        ("Mei", "12345678", "too easy"),
    ],
)
def test_a_bad_name_or_password_is_explained(client, name, password, cause):
    response = client.register(name, password=password)
    assert response.status_code == 422
    assert cause in response.text


def test_a_name_stays_text(client, admin):
    client.register("<i>Mei</i>")
    for page in (client.get("/account"), admin.get("/admin")):
        assert "&lt;i&gt;Mei" in page.text
        assert "<i>" not in page.text


def test_the_export_holds_recordings_and_no_secrets(client, practise):
    client.register("Mei")
    attempt = practise(client, "妈妈", 1, 5).json["id"]
    data = client.exported()
    assert data[f"recordings/{attempt}.flac"] == client.get(f"/api/attempts/{attempt}/audio").data
    assert data["attempts.json"][0]["hanzi"] == "妈妈"
    assert not re.search("argon2|digest|secret", str(data))


def test_the_cookie_is_guarded_and_outlasts_the_browser_only_if_asked(app, client):
    client.register("Mei")
    assert client.get_cookie("tonetrace").expires is None
    client.sign_in("Mei", remember="on")
    cookie = client.get_cookie("tonetrace")
    assert cookie.expires
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")
    behind_proxy = app.test_client().get("/", headers={"X-Forwarded-Proto": "https"})
    assert "Secure" in behind_proxy.headers["Set-Cookie"]


def test_a_copied_cookie_is_useless_after_signing_out(client):
    client.register("Mei")
    cookie = client.get_cookie("tonetrace").value
    client.post("/sign-out")
    client.set_cookie("tonetrace", cookie)
    assert client.me() is None


def test_an_accounts_page_is_refused_once_it_is_signed_out_elsewhere(app, client):
    client.register("Mei")
    page = {"X-Account": client.me()["id"]}
    assert client.post("/api/mock-tests", headers=page).status_code == 200
    elsewhere = app.test_client()
    elsewhere.sign_in("Mei")
    elsewhere.post("/account/password", data={"current": PASSWORD, "password": NEW_PASSWORD})
    assert "signed out" in client.post("/api/mock-tests", headers=page).json["error"]
    assert client.me() is None


@pytest.mark.parametrize(("wanted", "reached"), [("/lists", "/lists"), ("//other.test", "/today")])
def test_signing_in_leads_only_to_this_site(client, wanted, reached):
    client.register("Mei")
    assert client.sign_in("Mei", path=f"/sign-in?next={wanted}").location == reached


def test_guessing_is_stopped_without_stopping_the_class(app, client):
    for name in ("Mei", "Wen"):
        app.test_client().register(name)
    statuses = [client.sign_in("Mei", "a wrong one").status_code for _ in range(11)]
    assert statuses == [422] * 10 + [429]
    assert client.sign_in("Mei").status_code == 429
    for pupil in range(40):
        assert client.sign_in(f"pupil {pupil}", "a wrong one").status_code == 422
    assert client.sign_in("Wen").status_code == 303
    at_home = app.test_client()
    at_home.environ_base["REMOTE_ADDR"] = "192.0.2.1"
    assert at_home.sign_in("Mei").status_code == 303


def test_only_failures_count_against_an_address(app, client, monkeypatch):
    monkeypatch.setattr(throttle, "FOR_ADDRESS", throttle.parse("2 per hour"))
    client.register("Mei")
    assert {client.sign_in("Mei").status_code for _ in range(12)} == {303}
    assert [client.sign_in(name).status_code for name in "abc"] == [422, 422, 429]


def test_a_new_password_signs_other_devices_out(app, client):
    client.register("Mei")
    phone = app.test_client()
    phone.sign_in("Mei")
    change = {"current": "a wrong one", "password": NEW_PASSWORD}
    assert client.post("/account/password", data=change).status_code == 422
    assert phone.me()
    client.post("/account/password", data=change | {"current": PASSWORD})
    assert client.me()
    assert phone.me() is None
    assert [phone.sign_in("Mei", p).status_code for p in (PASSWORD, NEW_PASSWORD)] == [422, 303]


def test_only_the_latest_setup_link_works_and_only_once(app, client):
    with app.app_context():
        old, new = links.setup_path(), links.setup_path()
    assert client.register("Root", f"/{old}").status_code == 422
    client.register("Root", f"/{new}")
    assert client.me()["role"] == "admin"
    assert app.test_client().register("Second", f"/{new}").status_code == 422
    with app.app_context():
        assert links.setup_path() is None


def test_an_invitation_survives_a_mistake_and_gives_its_role_once(app, client, admin):
    link = link_in(invite(admin, "clinician"))
    assert client.get(link).status_code == 200
    assert "is taken" in client.register("Root", link).text
    client.register("Dr Wu", link)
    assert client.me()["role"] == "clinician"
    assert "has been used" in app.test_client().register("Another", link).text
    assert invite(admin, "admin").status_code == 422


def test_a_withdrawn_or_expired_invitation_is_refused(client, admin, monkeypatch):
    withdrawn = link_in(invite(admin))
    admin.post(re.search(r"/admin/invitations/\w+/withdraw", admin.get("/admin").text)[0])
    monkeypatch.setattr(links, "INVITATION_LIFETIME", timedelta(0))
    for link in (withdrawn, link_in(invite(admin))):
        assert client.register("Late", link).status_code == 422


@pytest.mark.parametrize("role", ["guest", "learner", "teacher", "clinician"])
def test_only_an_administrator_opens_the_administrators_pages(app, client, admin, role):
    if role != "guest":
        client.sign_up("Mei", role)
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith("admin.")]
    assert rules
    for rule in rules:
        [method] = rule.methods - {"HEAD", "OPTIONS"}
        response = client.open(re.sub("<.*?>", admin.me()["id"], rule.rule), method=method)
        assert response.status_code == (302 if (role, method) == ("guest", "GET") else 403)


def test_an_administrator_changes_roles_but_not_their_own(client, admin):
    client.register("Mei")
    for person, status in ((admin, 403), (client, 303)):
        change = admin.post(f"/admin/people/{person.me()['id']}/role", data={"role": "teacher"})
        assert change.status_code == status
    client.sign_in("Mei")
    assert (admin.me()["role"], client.me()["role"]) == ("admin", "teacher")


def test_a_demoted_administrators_links_stop_working(client, admin):
    kept = link_in(invite(client.sign_up("Deputy", "admin")))
    admin.post(f"/admin/people/{client.me()['id']}/role", data={"role": "learner"})
    assert client.get(kept).status_code == 422


def test_a_reset_link_replaces_the_password_once(app, client, admin):
    client.register("Mei")
    link = link_in(admin.post(f"/admin/people/{client.me()['id']}/reset"))
    phone = app.test_client()
    phone.post(link, data={"password": NEW_PASSWORD})
    assert phone.me()["name"] == "Mei"
    assert client.me() is None
    assert client.post(link, data={"password": PASSWORD}).status_code == 422
    assert client.sign_in("Mei", NEW_PASSWORD).status_code == 303


def test_an_administrator_deletes_an_account_with_their_own_password(client, admin):
    path = f"/admin/people/{client.sign_up('Mei').me()['id']}/delete"
    assert admin.post(path, data={"current": "a wrong one"}).status_code == 422
    assert client.me()
    admin.post(path, data={"current": PASSWORD})
    assert client.me() is None


def test_the_command_line_resets_an_administrator(client, admin):
    run = subprocess.run([TONETRACE, "reset", "root"], capture_output=True, text=True)
    client.post(re.search("/link/.*", run.stdout)[0], data={"password": NEW_PASSWORD})
    assert client.me()["role"] == "admin"
    run = subprocess.run([TONETRACE, "reset", "nobody"], capture_output=True, text=True)
    assert "No account is named nobody" in run.stderr
