/** A verdict in words: the headline, the one correction, and any hint. The chart has the rest. */

import { html, icon, notice } from "./elements.js";
import { _ } from "./i18n.js";

/** @typedef {import("./types.js").Outcome} Outcome */

const MOST_AT_A_GLANCE = 4; // Syllables. A longer phrase gets a count as well.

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

/** Under a syllable, in a few words. @param {import("./types.js").SyllableResult} syllable */
export function verdictWords({ verdict, expected, heard }) {
  const isAnother = verdict === "wrong" && heard !== expected;
  return isAnother ? _("Heard %(heard)s", { heard: TONES[heard] }) : VERDICTS[verdict];
}

/** @param {Outcome} outcome */
export function resultView(outcome) {
  if (outcome.status !== "scored") {
    return notice(outcome.reason, { title: _("That could not be judged") });
  }
  const worst = worstVerdict(outcome);
  const total = outcome.syllables.length;
  const correct = outcome.syllables.filter(({ verdict }) => verdict === "correct").length;
  const tally = _("%(correct)s of %(total)s tones correct", { correct, total });
  return html(
    "div",
    { class: "result" },
    html(
      "div",
      { class: "summary" },
      html("p", { class: `headline verdict ${worst}` }, icon(worst), HEADLINES[worst]),
      total > MOST_AT_A_GLANCE && worst !== "unsure" && html("p", { class: "tally" }, tally),
    ),
    outcome.advice && html("p", { class: "advice" }, outcome.advice),
    outcome.hint &&
      html(
        "p",
        { class: "sound-hint" },
        html("b", {}, _("Besides the tones")),
        " · ",
        outcome.hint,
      ),
  );
}
