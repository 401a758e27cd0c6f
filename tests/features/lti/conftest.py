import pytest

from tests.support.course_site import key_pair, running_course_site
from tests.support.linked_course import LinkedCourse


@pytest.fixture
def platform():
    with running_course_site() as site:
        yield site


@pytest.fixture
def unlinked(app, platform, monkeypatch):
    monkeypatch.setattr("pylti1p3.dynamic_registration.generate_key_pair", key_pair)  # Made once.
    return LinkedCourse(app, platform)


@pytest.fixture
def course(unlinked):
    return unlinked.connect()
