"""Words as the visitor prefers them: simplified or traditional, pinyin or zhuyin."""

from typing import Any

from flask import Flask

from webapp.mandarin import hanzi
from webapp.mandarin.drill import Item
from webapp.mandarin.lexicon import Word
from webapp.mandarin.target import Syllable, Target
from webapp.web.preferences import preference

LANGUAGE_TAGS = {
    "simplified": "zh-Hans",
    "traditional": "zh-Hant",
    "pinyin": "zh-Latn-pinyin",
    "zhuyin": "zh-Bopo",
}


def init_app(app: Flask) -> None:
    """Offer `characters`, `phonetic` and their language tags to templates."""
    app.add_template_filter(characters)
    app.add_template_filter(phonetic)
    app.add_template_global(lambda name: LANGUAGE_TAGS[preference(name)], "writing_tag")


def characters(word: Target | str) -> str:
    """The characters. A target's reading tells 髮 from 發, so pass one where there is one."""
    text = word if isinstance(word, str) else word.hanzi
    if not text or preference("characters") == "simplified":
        return text
    if isinstance(word, str):
        return hanzi.traditional(text)
    return Item.of(Word(hanzi.simplified(text), word.pinyin)).traditional


def phonetic(spoken: Target | Syllable) -> str:
    """The dictionary reading."""
    return spoken.zhuyin if preference("phonetic") == "zhuyin" else spoken.marked


def headword(target: Target) -> dict[str, str]:
    """All that a list of words shows of it."""
    return {"characters": characters(target), "phonetic": phonetic(target)}


def written(target: Target) -> dict[str, Any]:
    """`Target.to_json`, with the `characters` and `phonetic` that a page should show."""
    return {
        **target.to_json(),
        **headword(target),
        "syllables": [s.to_json() | {"phonetic": phonetic(s)} for s in target.syllables],
    }
