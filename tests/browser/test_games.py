"""The games in Chromium, with a child's voice in the room and the loudspeaker leaking into it."""

import base64
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browsing import ROOM, assert_usable, enter, press
from tests.support.harness import INSECURE_HOST, PHONE, wav
from tests.support.playing import voice_for
from webapp.accounts.links import invitation_path
from webapp.app import create_app
from webapp.mandarin.pictures import picture_words
from webapp.storage.base import new_id
from webapp.storage.database import db

pytestmark = [pytest.mark.browser, pytest.mark.clinic]

WATCH_PILOT = """() => {
  const pilot = document.querySelector(".pilot");
  window.flown = [];
  new MutationObserver(() => {
    const { e, f } = pilot.transform.baseVal[0].matrix;
    if (pilot.closest("[data-scene=listening]")) flown.push([e, f]);
  }).observe(pilot, { attributes: true });
}"""


@pytest.fixture
def clinician(new_page, server):
    """On the record of a child with consent, at an address that other devices could use."""
    with create_app({"DATA": server.data}).test_request_context():
        invitation = invitation_path("clinician", "Clinician")
        db.session.commit()
        db.engine.dispose()
    page = new_page()
    page.goto(server.url.replace("127.0.0.1", INSECURE_HOST) + invitation)
    enter(page, f"Dr {new_id()[:6]}")
    page.get_by_role("link", name="Add a child").click()
    page.get_by_label("Pseudonym").fill("Child A")
    page.get_by_label("Month of birth").fill("2021-03")
    page.get_by_label("A guardian has agreed").check()
    page.get_by_label("Given by").fill("mother")
    press(page, "Save the record")
    return page


@pytest.fixture
def phone(new_page):
    def open_at(address, **options):
        page = new_page(**PHONE, **options)
        page.add_init_script(path=ROOM)
        page.goto(address)
        return page

    return open_at


def start(page, button):
    with page.expect_response("**/api/games/rounds") as dealt:
        page.get_by_role("button", name=button).click()
    return dealt.value.json()["steps"]


def scene(page, name):
    page.wait_for_selector(f".stage[data-scene={name}]")


def speak(page, samples):
    """The stars that it earns, and how far right and up the pilot flew before the verdict."""
    scene(page, "listening")
    page.evaluate(WATCH_PILOT)
    page.evaluate("speakInRoom", base64.b64encode(wav(samples)).decode())
    scene(page, "cheering")
    stars = page.locator(".stars img").count()
    (start_x, start_y), *_, (end_x, end_y) = page.evaluate("flown")
    return stars, end_x - start_x, start_y - end_y


def test_a_child_plays_at_home_until_the_link_is_withdrawn(clinician, phone):
    press(clinician, "Games and the home link")
    clinician.get_by_label("Game", exact=True).select_option(label="Four tones")
    press(clinician, "Give this game")
    press(clinician, "Make a home link")
    assert_usable(clinician)
    link = urlsplit(clinician.get_by_label("Home link").input_value()).path
    home = phone(link, reduced_motion="reduce")  # Confetti is slow to draw with no graphics card.
    expect(home.get_by_role("link", name="Practice")).to_be_hidden()
    assert_usable(home)

    _road, hill, _valley, slide = start(home, "Play a round")
    press(home, "Next picture")
    stars, right, up = speak(home, voice_for(hill, [4]))
    assert stars == 1
    expect(home.locator(".cards .waving")).to_contain_text(slide["name"])
    stars, right, up = speak(home, voice_for(hill))  # The second try comes with no tap.
    assert stars == 3
    assert right > 150
    assert up > 30
    expect(home.locator(".cards [aria-current]")).not_to_contain_text(hill["name"])
    press(home, "Next picture")
    stars, right, up = speak(home, voice_for(slide))
    assert stars == 3
    assert up < -30

    press(home, "Open the present")
    expect(home.get_by_role("img", name="A new sticker!")).to_be_visible()
    expect(home.locator(".haul img")).to_have_count(6)
    start(home, "Play another round")
    scene(home, "listening")
    assert_usable(home)

    press(clinician, "Withdraw the link")
    clinician.get_by_role("dialog").get_by_role("button", name="Withdraw the link").click()
    expect(clinician.get_by_text("The home link no longer works.")).to_be_visible()
    expect(clinician.get_by_role("row", name="At home 1 3")).to_be_visible()
    press(home, "Start or stop speaking")
    expect(home.locator(".stage .trouble")).to_contain_text("This link no longer works")


def test_pitch_play_with_reduced_motion_and_a_silent_turn(phone):
    page = phone("/games", reduced_motion="reduce", color_scheme="dark")
    assert_usable(page)
    hold, up, down, *_ = start(page, "High and low")
    scene(page, "listening")
    press(page, "Start or stop speaking")
    scene(page, "resting")  # The model was not taken for a voice.
    expect(page.locator(".beads img")).to_have_count(0)

    press(page, "Start or stop speaking")
    for step in hold, up, down:
        stars, right, _ = speak(page, voice_for(step))
        assert stars == 3
        assert right > 150
        assert page.evaluate("document.getAnimations().length") == 0

    page.context.set_offline(True)
    press(page, "Back to the games")
    page.get_by_role("button", name="Words").click()
    trouble = page.locator(".lobby > .trouble .notice")
    expect(trouble).to_contain_text("The server cannot be reached")
    expect(trouble).to_be_in_viewport(ratio=1)
    page.context.set_offline(False)
    expect(trouble).to_be_hidden()
    expect(page.get_by_role("img", name="Stickers: 1")).to_be_visible()
    for width in 320, 768:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_blocked_microphone_offers_no_upload_in_a_game(new_page):
    page = new_page(permissions=[])
    page.goto("/games")
    start(page, "High and low")
    expect(page.locator(".stage .trouble")).to_contain_text("The microphone is blocked")
    expect(page.locator(".stage")).not_to_contain_text("upload")


def test_the_page_finds_the_picture_of_every_word(page):
    page.goto("/games")
    names = [word.picture for word in picture_words().values()]
    urls = page.evaluate(
        """async (names) => {
            const { pictureUrl } = await import("/static/js/games/pictures.js");
            return names.map((name) => pictureUrl(name).href);
        }""",
        names,
    )
    assert [url for url in urls if not page.request.get(url).ok] == []
