"""The model is played and a word is recorded in Firefox and in WebKit, Safari's engine.

Playwright drives only its own builds of these, so Selenium drives Debian's.
"""

import base64
import os
import shutil
import subprocess
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import pytest
from selenium import webdriver
from selenium.common import TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.browsing import ROOM
from tests.support.harness import wav
from tests.support.voice import spoken
from webapp.mandarin.target import parse_target

pytestmark = [pytest.mark.browser, pytest.mark.learner]

WORD = "mā ma"
PATIENCE_S = 60


def program(name):
    return shutil.which(name) or pytest.skip(f"no {name} on PATH")


@contextmanager
def running(name, *arguments, **options):
    with subprocess.Popen([program(name), *arguments], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def loudspeaker():
    """The address of a sound server that discards its sound, for a machine with no sound card."""
    with TemporaryDirectory() as folder:
        socket = f"{folder}/socket"
        with running(
            "pulseaudio",
            "-n",
            "--exit-idle-time=-1",
            "--load=module-null-sink norewinds=1",
            f"--load=module-native-protocol-unix socket={socket} auth-anonymous=1",
            env={"HOME": folder, "XDG_RUNTIME_DIR": folder},
        ):
            WebDriverWait(socket, PATIENCE_S, 0.1).until(os.path.exists)
            yield f"unix:{socket}"


@pytest.fixture
def firefox(loudspeaker):
    options = webdriver.FirefoxOptions()
    options.binary_location = os.path.realpath(program("firefox-esr"))
    options.add_argument("--headless")
    # The variable lets this preference stand, which keeps Firefox from calling its maker.
    options.set_preference("services.settings.server", "data:,#remote-settings-dummy/v1")
    settings = {"PULSE_SERVER": loudspeaker, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    service = webdriver.FirefoxService(program("geckodriver"), env=os.environ | settings)
    with webdriver.Firefox(options, service) as driver:
        yield driver


@pytest.fixture
def webkit():
    with running("Xvfb", "-displayfd", "1", stdout=subprocess.PIPE) as screen:
        settings = {"DISPLAY": f":{int(screen.stdout.readline())}"}
        service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=os.environ | settings)
        with webdriver.WebKitGTK(service=service) as driver:
            yield driver


@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_the_model_plays_and_a_word_is_recorded(name, server, request):
    driver = request.getfixturevalue(name)

    def find(selector):
        try:
            waiting = WebDriverWait(driver, PATIENCE_S, 0.2)
            return waiting.until(lambda _: driver.find_element(By.CSS_SELECTOR, selector))
        except TimeoutException:
            pytest.fail(f"no {selector} in: {driver.find_element(By.CLASS_NAME, 'studio').text}")

    def open_in_a_room():
        driver.get(f"{server.url}?text={WORD}")
        find(".chart .target")
        driver.execute_script(ROOM.read_text())

    open_in_a_room()
    assert not find(".old-browser").is_displayed()
    find("[data-part=model]:enabled").click()
    WebDriverWait(driver, PATIENCE_S, 0.2).until(
        lambda _: driver.execute_script("return window.soundsPlayed"), "nothing was played"
    )
    find("[data-part=model]:not(.playing)")  # It has played to its end.

    open_in_a_room()  # Anew: on a busy machine, WebKit's simulated echo comes seconds late.
    find("[data-part=record]:enabled").click()
    find("[data-state=listening]")
    speech = base64.b64encode(wav(spoken(parse_target(WORD)))).decode()
    driver.execute_script("window.speakInRoom(arguments[0])", speech)
    assert "Well said" in find(".headline, .studio .notice").text
