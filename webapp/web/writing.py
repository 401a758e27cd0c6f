"""Words as the visitor prefers them: simplified or traditional, pinyin or zhuyin."""

from collections.abc import Iterator
from typing import Any

from flask import Flask

from webapp.mandarin import hanzi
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
    """The characters. A target's reading tells 髮 from 發, so pass one where there is one.

    What was typed in traditional characters stays as it was typed, whatever the preference.
    """
    text = word if isinstance(word, str) else word.hanzi
    if not text or preference("characters") == "simplified":
        return text
    return hanzi.traditional(text) if isinstance(word, str) else word.traditional


def phonetic(spoken: Target | Syllable) -> str:
    """The dictionary reading. Pinyin is grouped in words."""
    if preference("phonetic") == "zhuyin":
        return spoken.zhuyin
    return spoken.grouped if isinstance(spoken, Target) else spoken.marked


def headword(target: Target) -> dict[str, str]:
    """All that a list of words shows of it."""
    return {"characters": characters(target), "phonetic": phonetic(target)}


def written(target: Target) -> dict[str, Any]:
    """`Target.to_json`, with the `characters` and `phonetic` that a page should show.

    Each syllable and word has both too, and a syllable's `place` counts the characters before it.
    """
    whole: dict[str, Any] = {**target.to_json(), **headword(target)}
    for fields, syllable, place in zip(
        whole["syllables"], target.syllables, _places(target), strict=True
    ):
        shown = "" if place is None else whole["characters"][place:][: len(syllable.hanzi)]
        fields |= {"place": place, "characters": shown or syllable.hanzi}
        fields["phonetic"] = phonetic(syllable)
    for fields, word in zip(whole["words"], target.words, strict=True):
        fields["characters"] = "".join(s["characters"] for s in whole["syllables"][word])
        fields["phonetic"] = phonetic(Target(target.syllables[word])).rstrip(",，")
    return whole


def _places(target: Target) -> Iterator[int | None]:
    """Where each syllable is in the characters: nowhere, if it was typed as a digit."""
    done = 0
    for syllable in target.syllables:
        place = target.hanzi.find(syllable.hanzi, done) if syllable.hanzi else -1
        if place < 0 or hanzi.CHARACTER.search(target.hanzi, done, place):
            yield None
        else:
            done = place + len(syllable.hanzi)
            yield place
