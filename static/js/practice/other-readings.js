/** Tap a character, and choose another of its readings. */

import { fetchOtherReadings } from "../api.js";
import { CHARACTERS, html, PHONETIC } from "../elements.js";
import { _ } from "../i18n.js";

export class OtherReadings {
  #box = html("div", { class: "other-readings card", role: "group", hidden: "" });
  /** @type {HTMLElement|null} The character's button. */
  #opener = null;
  #onChoose;

  /** @param {HTMLElement} under @param {(ref: object) => void} onChoose */
  constructor(under, onChoose) {
    this.#onChoose = onChoose;
    under.append(this.#box);
    document.addEventListener("click", ({ target }) => {
      if (!target.closest(".other-readings, [data-syllable]")) this.close();
    });
    document.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.#opener?.focus();
      this.close();
    });
  }

  /** @param {import("../types.js").Prompt} prompt @param {HTMLElement} button */
  async toggle(prompt, button) {
    const wasOpen = button === this.#opener;
    this.close();
    if (wasOpen) return;
    this.#opener = button;
    button.setAttribute("aria-expanded", true);
    const at = Number(button.dataset.syllable);
    const content = await fetchOtherReadings(prompt, at).then(
      (readings) => this.#choices(prompt.target.syllables[at], readings),
      (error) => [html("p", { role: "alert" }, error.message)],
    );
    if (button !== this.#opener) return;
    this.#box.setAttribute(
      "aria-label",
      _("Readings of %(character)s", { character: button.textContent }),
    );
    this.#box.replaceChildren(...content);
    this.#box.hidden = false;
    this.#box.querySelector("button")?.focus({ preventScroll: true });
  }

  close() {
    this.#opener?.setAttribute("aria-expanded", false);
    this.#opener = null;
    this.#box.hidden = true;
  }

  #choices({ characters, phonetic }, readings) {
    const choice = (text, act, attributes) => {
      const button = html("button", { type: "button", lang: PHONETIC, ...attributes }, text);
      button.addEventListener("click", act);
      return button;
    };
    const keep = () => {
      this.#opener.focus();
      this.close();
    };
    return [
      html(
        "p",
        {},
        readings.length ? _("Which reading do you mean?") : _("It has no other reading."),
      ),
      html("span", { class: "hanzi", lang: CHARACTERS }, characters),
      choice(phonetic, keep, { "aria-current": true }),
      ...readings.map((other) => choice(other.phonetic, () => this.#onChoose(other.ref))),
    ];
  }
}
