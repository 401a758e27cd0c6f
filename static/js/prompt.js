/** A prompt in writing: characters, reading, meaning and any change of tone. */

import { CHARACTERS, html, PHONETIC } from "./elements.js";
import { _ } from "./i18n.js";

/**
 * @param {import("./types.js").Prompt} prompt
 * @param {{tappable?: boolean}} [options] Make each character a button, with its `data-syllable`.
 */
export function promptLines({ target, meaning, picture }, { tappable = false } = {}) {
  const { characters, phonetic, syllables } = target;
  const changes = syllables
    .filter(({ tone, expected, foreign }) => tone !== expected && !foreign)
    .map(({ phonetic: syllable, expected: tone }) =>
      tone === 5
        ? _("say %(syllable)s lightly", { syllable })
        : _("say %(syllable)s with tone %(tone)s", { syllable, tone }),
    );
  const notes = [meaning, ...new Set(changes)].filter(Boolean).join(" · ");
  return [
    picture && html("img", { class: "picture", src: picture, alt: "" }),
    characters
      ? html("p", { class: "headword hanzi", lang: CHARACTERS }, ...inWords(target, tappable))
      : html("p", { class: "headword", lang: PHONETIC }, phonetic),
    characters && html("p", { class: "pinyin", lang: PHONETIC }, phonetic),
    notes && html("p", { class: "meaning" }, notes),
  ].filter(Boolean);
}

/** The characters as they were typed, with a span for each word so that lines break between. */
function inWords({ characters, syllables, words }, tappable) {
  const text = [...characters];
  const spans = [html("span")];
  let done = 0;
  for (const [at, { place, characters: own, foreign }] of syllables.entries()) {
    if (place === null) continue;
    spans.at(-1).append(text.slice(done, place).join(""));
    if (words.some(({ start }) => start === at)) spans.push(html("span"));
    const attributes = { type: "button", "data-syllable": at, "aria-expanded": false };
    spans.at(-1).append(tappable && !foreign ? html("button", attributes, own) : own);
    done = place + [...own].length;
  }
  spans.at(-1).append(text.slice(done).join(""));
  return spans.filter((span) => span.textContent);
}
