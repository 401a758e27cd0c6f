/**
 * A teacher's verdict on each syllable. It starts as their last, or else as the scorer's if it
 * was sure.
 */

import { html, icon, PHONETIC } from "../elements.js";
import { _ } from "../i18n.js";
import { TONES, verdictMark } from "../result.js";

const VERDICTS = { c: "correct", f: "faulty", w: "wrong" };
const UNNAMED = "0";

export class VerdictPicker {
  #root;
  /** @type {import("../types.js").Syllable[]} */
  #syllables = [];
  #current = 0;
  #isJudged = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.addEventListener("focusin", ({ target }) => {
      this.#select([...root.children].indexOf(target.closest("fieldset")));
    });
  }

  show({ prompt, outcome, verdicts, heard }) {
    this.#syllables = prompt.target.syllables;
    this.#root.replaceChildren(
      ...this.#syllables.map((syllable, at) => {
        const scored = outcome.syllables[at];
        return syllableRow(at, syllable, scored, verdicts[at] ?? scored?.verdict[0], heard[at]);
      }),
    );
    this.#isJudged = outcome.syllables.length > 0;
    this.#select([...this.#root.children].findIndex((row) => !row.querySelector(":checked[name]")));
  }

  /**
   * @returns {{verdicts: string, heard: string}|null} Null if a syllable lacks a verdict. A
   * recording that the scorer could not judge may have none at all.
   */
  get value() {
    const rows = [...this.#root.children];
    const verdicts = rows.map((row) => row.querySelector(":checked[name]")?.value ?? "").join("");
    const heard = rows.map((row) => row.querySelector("select").value).join("");
    const isUnfinished = (verdicts || this.#isJudged) && verdicts.length < rows.length;
    return isUnfinished ? null : { verdicts, heard };
  }

  /** @param {1|-1} step */
  move(step) {
    this.#select(this.#current + step);
  }

  /** @param {"c"|"f"|"w"} verdict @param {string} [tone] */
  give(verdict, tone = UNNAMED) {
    const row = this.#root.children[this.#current];
    row.querySelector(`input[value=${verdict}]`).checked = true;
    row.querySelector("select").value = tone;
    this.move(1);
  }

  /** Name the tone that was said, which settles the verdict. @param {string} tone */
  hear(tone) {
    if (this.#syllables[this.#current].accepted.includes(Number(tone))) this.give("c");
    else this.give("w", tone);
  }

  #select(index) {
    const rows = [...this.#root.children];
    this.#current = Math.min(Math.max(index, 0), rows.length - 1);
    for (const [at, row] of rows.entries()) row.setAttribute("aria-current", at === this.#current);
  }
}

function syllableRow(at, { phonetic, expected, accepted }, scored, verdict, heard = UNNAMED) {
  const choices = Object.entries(VERDICTS).map(([value, name]) => {
    const radio = html("input", { type: "radio", name: `syllable-${at}`, value });
    radio.checked = value === verdict;
    return html("label", { class: name }, radio, verdictMark(name));
  });
  const others = Object.entries(TONES).filter(([tone]) => !accepted.includes(Number(tone)));
  const menu = html(
    "select",
    { "aria-label": _("Tone heard") },
    new Option(_("Which tone did you hear?"), UNNAMED),
    ...others.map(([tone, name]) => new Option(name, tone, false, tone === heard)),
  );
  const machine = scored && [
    " · ",
    scored.verdict === "wrong"
      ? _("scorer heard %(tone)s", { tone: TONES[scored.heard] })
      : _("scorer:"),
    " ",
    verdictMark(scored.verdict),
  ];
  return html(
    "fieldset",
    {},
    html(
      "legend",
      {},
      icon("next"),
      html("b", { lang: PHONETIC }, phonetic),
      html("small", {}, TONES[expected], ...(machine ?? [])),
    ),
    ...choices,
    html("div", { class: "field" }, menu),
  );
}
