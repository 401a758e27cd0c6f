/** Words to choose from, each with its latest verdict. It takes one Tab stop however long. */

import { moveByArrows } from "./arrows.js";
import { CHARACTERS, html, icon, PHONETIC } from "./elements.js";
import { verdictMark } from "./result.js";

export class WordList {
  #list;
  /** @type {HTMLButtonElement[]} */
  #buttons = [];

  /** @param {HTMLElement} list @param {(index: number) => void} onChoose */
  constructor(list, onChoose) {
    this.#list = list;
    list.addEventListener("click", ({ target }) => {
      const index = this.#buttons.indexOf(target.closest("button"));
      if (index >= 0) onChoose(index);
    });
    moveByArrows(list);
  }

  /** @param {import("./types.js").Word[]} words */
  fill(words) {
    this.#buttons = words.map(({ characters, phonetic }) =>
      html(
        "button",
        { type: "button" },
        characters && html("span", { class: "hanzi", lang: CHARACTERS }, characters),
        html("span", { class: "pinyin", lang: PHONETIC }, phonetic),
      ),
    );
    this.#list.replaceChildren(...this.#buttons.map((button) => html("li", {}, button)));
  }

  /** @param {number} index -1 for none. */
  select(index) {
    for (const [at, button] of this.#buttons.entries()) {
      button.setAttribute("aria-current", at === index);
      button.tabIndex = at === Math.max(index, 0) ? 0 : -1;
    }
    if (index < 0) return;
    // Not scrollIntoView, which would move the whole page on a phone.
    const { offsetTop, offsetHeight } = this.#buttons[index].parentElement;
    const { scrollTop, clientHeight } = this.#list;
    if (offsetTop < scrollTop || offsetTop + offsetHeight > scrollTop + clientHeight) {
      this.#list.scrollTop = offsetTop - (clientHeight - offsetHeight) / 2;
    }
  }

  /** @param {number} index @param {import("./types.js").Verdict} verdict */
  mark(index, verdict) {
    this.#badge(index, verdictMark(verdict, { wordless: true }));
  }

  /** Show that a word was said, with no verdict. @param {number} index @param {string} label */
  note(index, label) {
    const text = html("span", { class: "visually-hidden" }, label);
    this.#badge(index, html("span", { class: "verdict" }, icon("microphone"), text));
  }

  #badge(index, badge) {
    const button = this.#buttons[index];
    button.querySelector(".verdict")?.remove();
    button.append(badge);
  }
}
