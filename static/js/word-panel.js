/** What the studio shows for one word of a phrase: its verdicts, its sounds, and a way to drill it. */

import { CHARACTERS, html, PHONETIC } from "./elements.js";
import { worstVerdict } from "./result.js";

/** @typedef {import("./types.js").WordSpan} WordSpan */

export class WordPanel {
  /** @type {WordSpan|null} The word on show. */
  word = null;
  #parts;

  /** @param {Record<string, HTMLElement>} parts The studio's, by their `data-part`. */
  constructor(parts) {
    this.#parts = parts;
  }

  /**
   * @param {WordSpan} word
   * @param {import("./types.js").SyllableResult[]} judged The phrase's, if it has been judged.
   * @param {{replayable: boolean}} options Whether the recording is at hand.
   */
  open(word, judged, { replayable }) {
    const parts = this.#parts;
    const syllables = judged.slice(word.start, word.end);
    const worst = worstVerdict({ syllables });
    const advice = syllables.find(({ verdict }) => verdict === worst)?.advice;
    this.word = word;
    parts["word-title"].replaceChildren(
      html("span", { class: "hanzi", lang: CHARACTERS }, word.characters),
      html("span", { lang: PHONETIC }, word.phonetic),
    );
    parts["word-advice"].textContent = advice ?? "";
    parts["word-replay"].disabled = !replayable;
    parts.word.hidden = false;
  }

  close() {
    this.word = null;
    this.#parts.word.hidden = true;
  }
}
