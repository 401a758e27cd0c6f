"""The Chinese catalogue is complete, and reaches every kind of sentence."""

import re
from gettext import GNUTranslations
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from scripts.update_catalogue import extract
from tests.support.harness import silence

CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8"}
CATALOGUE = Path(__file__).parents[2] / "webapp/translations/zh_Hans/LC_MESSAGES/messages.po"
REMEDY = "Run scripts/update_catalogue.py, translate what it adds, and run it again."


def messages_in(path):
    with path.open("rb") as file:
        return [message for message in read_po(file) if message.id]


def forms(text):
    return list(text) if isinstance(text, tuple | list) else [text]


def test_the_catalogue_has_exactly_the_sentences_in_the_source(tmp_path):
    def uses(path):
        return {
            (forms(message.id)[0], any(file.endswith(".js") for file, _ in message.locations))
            for message in messages_in(path)
        }

    extract(template := tmp_path / "messages.pot")
    assert uses(template) == uses(CATALOGUE), REMEDY


def test_every_sentence_is_translated_with_the_same_places():
    def places(text):
        return set(re.findall(r"%\(\w+\).|%.?", text))

    faulty = [
        message.id
        for message in messages_in(CATALOGUE)
        for text in forms(message.string)
        if not text or message.fuzzy or places(text) != places(forms(message.id)[-1])
    ]
    assert not faulty


def test_the_compiled_catalogue_is_current():
    with CATALOGUE.with_suffix(".mo").open("rb") as file:
        compiled = GNUTranslations(file)
    singular = [message for message in messages_in(CATALOGUE) if not message.pluralizable]
    assert [m.id for m in singular if compiled.gettext(m.id) != m.string] == [], REMEDY


@pytest.mark.parametrize(
    ("browser", "chosen", "tag"),
    [("zh-CN", "auto", "zh-Hans"), ("en-GB,zh;q=0.5", "auto", "en"), ("zh-CN", "en", "en")],
)
def test_a_chosen_language_overrides_the_browsers(client, browser, chosen, tag):
    client.post("/settings", data={"language": chosen})
    page = client.get("/", headers={"Accept-Language": browser}).text
    assert f'<html lang="{tag}"' in page
    assert ("选择词表" in page) == (tag == "zh-Hans")


def test_scripts_get_their_own_sentences_only(client):
    script = client.get("/messages.js", headers=CHINESE).text
    assert '"Well said": "读得好"' in script
    assert "Choose a set" not in script


def test_errors_and_the_scorers_reasons_are_translated(client):
    client.post("/settings", data={"language": "zh_Hans"})
    assert client.get("/api/readings?text=xong1").json["error"] == "“xong1”不是普通话的音节。"
    assert client.say(silence(1)).json["reason"].startswith("录音里没有声音")
