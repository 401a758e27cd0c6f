/** A verdict in words: the headline, the one correction, and each syllable. */

import { html, icon, notice, PHONETIC } from "./elements.js";
import { _ } from "./i18n.js";

/** @typedef {import("./types.js").Outcome} Outcome */

/** In a longer phrase only the faults are listed; the chart still marks every syllable. */
const MOST_LISTED = 4;

export const VERDICTS = {
  correct: _("Correct"),
  unsure: _("Not sure"),
  faulty: _("Faulty"),
  wrong: _("Wrong"),
};
const HEADLINES = {
  correct: _("Well said"),
  unsure: _("Once more"),
  faulty: _("Nearly there"),
  wrong: _("Not yet"),
};
export const TONES = {
  1: _("tone 1"),
  2: _("tone 2"),
  3: _("tone 3"),
  4: _("tone 4"),
  5: _("neutral tone"),
};

/** @param {Outcome} outcome A scored one. @returns {import("./types.js").Verdict} */
export function worstVerdict({ syllables }) {
  const found = (verdict) => syllables.some((syllable) => syllable.verdict === verdict);
  return ["wrong", "faulty", "unsure"].find(found) ?? "correct";
}

/** A verdict's shape, with its word shown or left to screen readers. */
export function verdictMark(verdict, { wordless = false } = {}) {
  const word = html("span", wordless ? { class: "visually-hidden" } : {}, VERDICTS[verdict]);
  return html("span", { class: `verdict ${verdict}` }, icon(verdict), word);
}

/** @param {import("./types.js").Prompt} prompt @param {Outcome} outcome */
export function resultView(prompt, outcome) {
  if (outcome.status !== "scored") {
    return notice(outcome.reason, { title: _("That could not be judged") });
  }
  const worst = worstVerdict(outcome);
  const brief = outcome.syllables.length > MOST_LISTED;
  const items = outcome.syllables.map(
    (syllable, at) =>
      !(brief && syllable.verdict === "correct") &&
      syllableItem(prompt.target.syllables[at].phonetic, syllable),
  );
  const tally = _("%(correct)s of %(total)s tones correct", {
    correct: outcome.syllables.filter(({ verdict }) => verdict === "correct").length,
    total: outcome.syllables.length,
  });
  return html(
    "div",
    { class: "result" },
    html("p", { class: `headline verdict ${worst}` }, icon(worst), HEADLINES[worst]),
    brief && html("p", { class: "hint" }, tally),
    outcome.advice && html("p", { class: "advice" }, outcome.advice),
    html("ul", { class: "syllables" }, ...items),
  );
}

/** @param {string} phonetic @param {import("./types.js").SyllableResult} syllable */
function syllableItem(phonetic, { verdict, expected, heard }) {
  const tones = { heard: TONES[heard], expected: TONES[expected] };
  const details = {
    correct: tones.expected,
    unsure: tones.expected,
    faulty: _("%(expected)s, needs work", tones),
    wrong:
      heard === expected
        ? _("should be %(expected)s", tones)
        : _("heard %(heard)s, not %(expected)s", tones),
  };
  return html(
    "li",
    { class: verdict },
    html("b", { lang: PHONETIC }, phonetic),
    " ",
    verdictMark(verdict),
    " ",
    html("small", {}, details[verdict]),
  );
}
