/** Drill one word of a phrase, then build the phrase up again from its end. */

import { html } from "../elements.js";
import { _ } from "../i18n.js";

/** @typedef {import("../types.js").Prompt} Prompt */

export class BuildUp {
  #strip;
  #onShow;
  /** @type {Prompt[]} The word first, and the whole phrase last. */
  #steps = [];
  #at = 0;

  /** @param {HTMLElement} strip @param {(prompt: Prompt) => void} onShow */
  constructor(strip, onShow) {
    this.#strip = strip;
    this.#onShow = onShow;
    strip.querySelector("button").addEventListener("click", () => this.#leave());
  }

  get isOn() {
    return this.#steps.length > 0;
  }

  get isAtEnd() {
    return this.#at === this.#steps.length - 1;
  }

  /** @param {Prompt[]} steps */
  start(steps) {
    this.#steps = steps;
    this.#goTo(0);
  }

  /** Beyond either end is the phrase as it was. @param {1|-1} by */
  step(by) {
    if (this.#steps[this.#at + by]) this.#goTo(this.#at + by);
    else this.#leave();
  }

  stop() {
    this.#steps = [];
    this.#strip.hidden = true;
  }

  #leave() {
    const whole = this.#steps.at(-1);
    this.stop();
    this.#onShow(whole);
  }

  #goTo(at) {
    this.#at = at;
    const middle = at ? _("Build it up from the end") : _("First the word alone");
    const position = _("Step %(number)s of %(total)s", {
      number: at + 1,
      total: this.#steps.length,
    });
    this.#strip
      .querySelector("p")
      .replaceChildren(
        html("b", {}, position),
        " ",
        this.isAtEnd ? _("Now the whole phrase") : middle,
      );
    Object.assign(this.#strip.querySelector("progress"), {
      max: this.#steps.length,
      value: at + 1,
    });
    this.#strip.hidden = false;
    this.#onShow(this.#steps[at]);
  }
}
