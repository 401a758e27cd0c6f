/** A prompt in writing: characters, reading, meaning and any change of tone. */

import { CHARACTERS, html, PHONETIC } from "./elements.js";
import { _ } from "./i18n.js";

/** @param {import("./types.js").Prompt} prompt */
export function promptLines({ target: { characters, phonetic, syllables }, meaning, picture }) {
  const changes = syllables
    .filter(({ tone, expected }) => tone !== expected)
    .map(({ phonetic: syllable, expected: tone }) =>
      tone === 5
        ? _("say %(syllable)s lightly", { syllable })
        : _("say %(syllable)s with tone %(tone)s", { syllable, tone }),
    );
  const notes = [meaning, ...new Set(changes)].filter(Boolean).join(" · ");
  return [
    picture && html("img", { class: "picture", src: picture, alt: "" }),
    characters
      ? html("p", { class: "headword hanzi", lang: CHARACTERS }, characters)
      : html("p", { class: "headword", lang: PHONETIC }, phonetic),
    characters && html("p", { class: "pinyin", lang: PHONETIC }, phonetic),
    notes && html("p", { class: "meaning" }, notes),
  ].filter(Boolean);
}
