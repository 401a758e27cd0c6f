"""The practice page in Chromium, with recordings as the microphone."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import assert_usable, button
from tests.support.harness import (
    DESKTOP,
    INSECURE_HOST,
    PHONE,
    in_a_room,
    launch_chromium,
    vowel,
    wav,
)
from tests.support.voice import spoken
from webapp.mandarin.sets import builtin_sets

pytestmark = pytest.mark.browser

PHRASE = "我们今天下午一起去学校的图书馆看中文书吧"


def visit(page, text=None):
    page.goto(f"/?text={text}" if text else "/")
    expect(page.locator(".headword")).to_be_visible()


def type_word(page, text):
    page.get_by_label("Or type any word").fill(text)
    page.keyboard.press("Enter")


def upload(page, data):
    with page.expect_file_chooser() as chooser:
        button(page, "Upload a file").click()
    chooser.value.set_files({"name": "mine.wav", "mimeType": "audio/wav", "buffer": data})


def expect_verdicts(page, *verdicts):
    expect(page.locator(".chart .verdict")).to_have_text(list(verdicts))


def expect_notice(page, text):
    expect(page.locator("main .notice")).to_contain_text(text)


def saved_voice(page):
    fresh = page.evaluate("async () => (await fetch('/')).text()")
    return json.loads(re.search("name=.voice. content='(.*)'", fresh)[1])


def test_a_neutral_tone_word_is_correct(page, say, clip):
    say(clip("ma1 ma5"))
    visit(page)
    type_word(page, "妈妈")
    expect(button(page, "Record")).to_be_focused()
    page.keyboard.press("Space")
    expect(page.locator(".chart .live")).to_have_attribute("d", re.compile("L"))
    expect_verdicts(page, "Correct", "Correct")
    expect(page.locator(".chart .voice").first).to_have_attribute("d", re.compile("L"))
    expect(page.get_by_role("img", name=re.compile("mā: target .*; you"))).to_be_visible()

    assert saved_voice(page)["syllables"] > 0
    button(page, "Someone else is speaking").click()
    expect(page.get_by_text("Pitch range forgotten")).to_be_visible()
    assert saved_voice(page) is None


def test_a_full_tone_asked_for_as_neutral_is_wrong(new_page, say, clip):
    say(clip("fei1 ji1"))
    page = new_page(**PHONE)
    visit(page, "fei1 ji5")
    button(page, "Record").tap()
    expect_verdicts(page, "Correct", "Heard tone 1")
    expect(page.locator(".advice")).not_to_be_empty()


def test_a_wrong_tone_is_named_after_a_pause_before_speaking(page, say, clip):
    say(clip("ma2"), before_s=7)
    visit(page, "mà")
    page.keyboard.press("Space")
    expect(page.get_by_text("Still listening")).to_be_visible()
    expect_verdicts(page, "Heard tone 2")


def test_silence_gets_a_reason_and_no_verdict_and_can_be_retried(page, say):
    say(vowel(0.1, gain=0), noise_db=-200)
    visit(page)
    page.keyboard.press("Space")
    button(page, "Stop").click()
    expect_notice(page, "could not be judged")
    expect(page.locator("main .verdict")).to_have_count(0)
    button(page, "Try again").click()
    expect(button(page, "Stop")).to_be_visible()
    page.keyboard.press("Escape")
    expect(button(page, "Record")).to_be_visible()
    expect(page.locator("main .notice")).to_have_count(0)


@pytest.mark.parametrize("server_gone", [False, True])
def test_a_dropped_connection_loses_nothing(page, say, clip, server_gone):
    started = []

    def drop_at_first_chunk(route):
        remote = route.connect_to_server()

        def relay(message):
            if isinstance(message, bytes):
                route.close()
            else:
                started.extend(re.findall(r'"id":"(\w+)"', message))
                remote.send(message)

        route.on_message(relay)

    say(clip("ma2"))
    page.route_web_socket("**/socket.io/**", drop_at_first_chunk)
    visit(page, "ma2")
    if server_gone:
        page.route("**/api/attempts", lambda route: route.abort())
    button(page, "Record").click()
    expect_notice(page, "No live connection")
    page.wait_for_timeout(2500)  # The word is being said.
    with page.expect_response("**/api/attempts") as resent:
        button(page, "Stop").click()
        if server_gone:
            expect_notice(page, "cannot be reached")
            page.unroute("**/api/attempts")
    assert [resent.value.json()["id"]] == started
    expect_verdicts(page, "Correct")


def test_the_microphone_is_given_back_even_after_a_change_of_mind(page, say):
    say(vowel(0.1, gain=0))
    page.clock.install()
    page.add_init_script(
        """const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
        window.streams = [];
        navigator.mediaDevices.getUserMedia = async (wanted) => {
          await new Promise((resolve) => setTimeout(resolve, 1000));
          streams.push(await open(wanted));
          return streams.at(-1);
        };"""
    )
    visit(page)
    for key in ("Space", "Escape", "Space"):
        page.keyboard.press(key)
    button(page, "Stop").click()
    expect(button(page, "Try again")).to_be_visible()
    assert page.evaluate("streams.map((stream) => stream.active)") == [True]
    page.clock.fast_forward(16_000)
    assert page.evaluate("streams.map((stream) => stream.active)") == [False]


def test_a_denied_microphone_names_the_way_out(new_page):
    page = new_page(permissions=[])
    visit(page)
    button(page, "Record").click()
    expect_notice(page, "The microphone is blocked. Allow it")


def test_a_missing_microphone_names_the_way_out(playwright, server):
    with launch_chromium(playwright, microphone=None) as browser:
        page = browser.new_page(base_url=server.url, permissions=["microphone"])
        visit(page)
        button(page, "Record").click()
        expect_notice(page, "No microphone was found. Plug one in and try again. Or upload a file.")


def test_an_insecure_address_is_explained_and_still_takes_a_file(new_page, server, clip):
    page = new_page(base_url=server.url.replace("127.0.0.1", INSECURE_HOST), permissions=[])
    visit(page, "ma2")
    expect_notice(page, "only at an https:// address")
    upload(page, wav(clip("ma2")))
    expect_verdicts(page, "Correct")
    assert saved_voice(page) is None


def test_a_format_that_the_browser_cannot_play_is_judged_and_replayed(page, corpus):
    visit(page, "wo3 jia1 you3 si4 kou3 ren2")
    upload(page, (corpus / "formats" / "phone.amr").read_bytes())
    expect(page.locator(".chart .label .icon")).to_have_count(6)
    for name in ("Yourself", "Model"):
        button(page, name).click()
        expect(button(page, name)).to_contain_class("playing")
        expect(button(page, name)).not_to_contain_class("playing")


@pytest.mark.parametrize(("size", "cause"), [(1000, "audio"), (25_000_001, "over 25 MB")])
def test_a_bad_file_is_explained(page, size, cause):
    visit(page)
    upload(page, b"?" * size)
    expect_notice(page, cause)
    expect(button(page, "Record")).to_be_enabled()


def test_sets_are_walked_by_key_and_survive_a_reload(page):
    visit(page)
    words = page.locator("#set-words button")
    first = words.first.inner_text()
    page.get_by_label("Choose a set").select_option(index=1)
    expect(words.first).not_to_have_text(first, use_inner_text=True)
    button(page, "Next word").click()
    expect(page.locator("#position")).to_contain_text("2 of")
    page.keyboard.press("ArrowRight")
    expect(words.nth(2)).to_have_attribute("aria-current", "true")
    word = page.locator(".headword").inner_text()
    page.reload()
    expect(page.locator(".headword")).to_have_text(word)


def test_a_long_set_comes_in_pages_that_keep_their_ticks_and_the_place(page):
    page.goto("/?set=psc-all&item=49")
    expect(page.locator("#position")).to_have_text("50 of 594")
    upload(page, wav(spoken(builtin_sets()["psc-all"].items[49].target())))
    expect(page.locator("#set-words .verdict")).to_have_count(1)
    button(page, "Later words").click()
    expect(page.locator("#set-words button").first).to_have_attribute("aria-current", "true")
    expect(page.locator("#set-words .verdict")).to_have_count(0)
    button(page, "Previous word").click()
    expect(page.locator("#set-words [aria-current=true] .verdict")).to_have_count(1)
    page.reload()
    expect(page.locator("#set-words [aria-current=true] .verdict")).to_have_count(1)
    page.goto("/")
    expect(page.locator("#position")).to_have_text("51 of 594")
    page.goto("/?set=psc-all&item=593")
    button(page, "Next word").click()
    expect(page).to_have_url(re.compile("/done/psc-all$"))


def test_a_reading_can_be_chosen_and_bad_text_stays_text(page):
    visit(page)
    type_word(page, "行")
    page.get_by_role("group", name="Which reading").get_by_role("button", name="háng").click()
    expect(page.locator(".prompt .pinyin")).to_have_text("háng")
    type_word(page, "<i>xong1</i>")
    expect(page.locator("#chooser-error .notice")).to_be_visible()
    expect(page.locator("#chooser-error i")).to_have_count(0)
    expect(page.locator(".headword")).to_have_text("行")


@pytest.mark.parametrize(
    ("device", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")], ids=["phone", "desktop"]
)
def test_pages_fit_the_screen_and_pass_axe(new_page, clip, device, scheme):
    page = new_page(**device, color_scheme=scheme)
    visit(page)
    assert_usable(page)
    visit(page, "fei1 ji4")
    upload(page, wav(in_a_room(clip("fei1 ji1"))))
    expect_verdicts(page, "Correct", "Heard tone 1")
    expect(button(page, "Try again")).to_be_in_viewport(ratio=1)
    assert_usable(page)
    visit(page, PHRASE)
    assert_usable(page)
    page.goto("/guide")
    assert_usable(page)


def test_the_page_is_under_300_kb_and_all_from_its_own_server(page, server):
    responses = []
    page.on("response", lambda response: responses.append(response))
    visit(page)
    page.wait_for_load_state("networkidle")
    assert all(response.ok and response.url.startswith(server.url) for response in responses)
    assert 50_000 < sum(len(response.body()) for response in responses) < 300_000


@pytest.mark.parametrize("rate", [8000, 16_000, 44_100, 48_000, 96_000])
def test_the_resampler_keeps_a_tone_and_removes_what_would_fold(page, rate):
    page.goto("/guide")
    count, error, folded = page.evaluate(
        """async (rate) => {
          const { Resampler } = await import("/static/js/audio/resampler.js");
          const sine = (hz, at) => Math.sin(2 * Math.PI * hz * at);
          const convert = (hz) => {
            const input = Float32Array.from({ length: rate }, (_, at) => sine(hz, at / rate));
            const resampler = new Resampler(rate, 16000);
            const output = [];
            for (let at = 0; at < rate; at += 128) {
              resampler.push(input.subarray(at, at + 128), (sample) => output.push(sample));
            }
            return output;
          };
          const peak = (samples) => Math.max(...samples.slice(100).map(Math.abs));
          const kept = convert(440);
          const error = peak(kept.map((sample, at) => sample - sine(440, at / 16000)));
          return [kept.length, error, rate > 20000 ? peak(convert(10000)) : 0];
        }""",
        rate,
    )
    assert 15_950 < count <= 16_000
    assert error < 0.003
    assert folded < 0.003
