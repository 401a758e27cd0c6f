"""Connecting and removing a platform."""

import subprocess
import sys
from urllib.parse import urlencode

import pytest
from sqlalchemy import func, select

from tests.support.course_site import running_course_site
from webapp.accounts.tables import Person
from webapp.features.classroom.tables import Classroom
from webapp.features.lti.addresses import origin
from webapp.features.lti.tables import Platform
from webapp.messages import InputError


def test_a_registration_link_works_once_and_only_when_confirmed(unlinked, client):
    link = unlinked.registration_link()
    assert "will be able to open" in client.get(link).text
    assert unlinked.platform.paths == []
    assert "Connected" in client.post(link, csrf=False).text
    assert "has been used" in client.post(link, csrf=False).text


def test_registration_contacts_only_the_address_that_the_administrator_gave(unlinked, client):
    link = unlinked.registration_link().partition("?")[0]
    with running_course_site() as other:
        redirecting = f"{unlinked.platform.url}/elsewhere?to={other.url}/configuration"
        for url in (f"{other.url}/configuration", redirecting):
            page = client.post(f"{link}?{urlencode({'openid_configuration': url})}", csrf=False)
            assert "not one of the addresses" in page.text
        assert other.paths == []


def test_a_failed_registration_leaves_the_link_working(unlinked, client):
    link = unlinked.registration_link()
    assert "did not take the registration" in client.post(f"{link}-old", csrf=False).text
    assert "Connected" in client.post(link, csrf=False).text


def test_a_platform_can_be_connected_by_hand(unlinked, client):
    unlinked.registration_link()
    url = unlinked.platform.url
    form = {"addresses": url, "issuer": url, "client_id": "client", "active": "y"}
    form |= {
        "login_url": f"{url}/authorise",
        "token_url": f"{url}/token",
        "keys_url": f"{url}/keys",
    }
    unlinked.admin.post(f"/admin/platforms/{unlinked.one(select(Platform.id))}", data=form)
    registration = unlinked.platform.registration.set_oidc_login_url("/lti/login")
    registration.set_deeplink_launch_url("/lti/pick")
    assert "Add to the course" in unlinked.launch("teacher-1", "Instructor", None).page.text


def test_removing_a_platform_deletes_its_courses_accounts_and_no_others(course):
    assignment = course.pick()
    course.answer(course.launch("student-1"), assignment, 0, "c")
    course.admin.post(f"/admin/platforms/{course.one(select(Platform.id))}/delete")
    assert course.one(select(func.count(Person.id))) == 1
    assert course.one(select(Classroom)) is None


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://Moodle.School.test:443/moodle/?a=1", "https://moodle.school.test"),
        ("https://school.test:8443", "https://school.test:8443"),
        ("http://[::1]:81/", "http://[::1]:81"),
        ("https://one.test\\@two.test", "https://one.test"),
    ],
)
def test_an_origin_is_a_scheme_a_host_and_a_port(url, expected):
    assert origin(url) == expected


@pytest.mark.parametrize(
    "url", ["", "http://school.test", "javascript:void(0)", "https://", "https://a@school.test"]
)
def test_any_other_address_is_refused(url):
    with pytest.raises(InputError):
        origin(url)


def test_a_site_that_uses_no_platform_does_not_load_the_library(site_database):
    code = """
import sys
from webapp.app import create_app
from webapp.features.lti.grades import send_due
with create_app().app_context():
    send_due()
assert not {"pylti1p3", "jwt", "jwcrypto"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)
