/**
 * A cell of the grid, from its code: the first verdict, the best, and "?" for a second look.
 * A capital is the teacher's own verdict on that try, and only such a verdict is framed.
 */

import { html } from "../elements.js";
import { _ } from "../i18n.js";

const RESULTS = {
  c: { name: "correct", sign: "✓", label: _("Correct") },
  f: { name: "faulty", sign: "△", label: _("Faulty") },
  w: { name: "wrong", sign: "✕", label: _("Wrong") },
  u: { name: "unsure", sign: "?", label: _("Not sure") },
  "-": { name: "unjudged", sign: "–", label: _("Not judged") },
};
const ASKED = _("Second look wanted");

/** @type {Map<string, HTMLElement>} A grid has thousands of cells, of a few dozen kinds. */
const drawn = new Map();

/** @param {string} code Empty for a word that was never tried. */
export function cellContent(code, tag = "a") {
  if (!drawn.has(tag + code)) drawn.set(tag + code, draw(code, tag));
  return drawn.get(tag + code).cloneNode(true);
}

function resultOf(letter) {
  const { name, sign, label } = RESULTS[letter.toLowerCase()];
  if (letter in RESULTS) return { name, sign, label };
  return { name: `${name} marked`, sign, label: _("%(result)s, marked by you", { result: label }) };
}

function draw(code, tag) {
  const [first, best] = [resultOf(code[0]), resultOf(code[1])];
  const [differ, isAsked] = [first.sign !== best.sign, code.endsWith("?")];
  const result = differ
    ? _("First: %(first)s. Best: %(best)s", { first: first.label, best: best.label })
    : best.label;
  const label = isAsked ? `${result}. ${ASKED}` : result;
  const named = tag === "a" ? { title: label, "aria-label": label, tabindex: -1 } : {};
  return html(
    tag,
    { class: `cell ${best.name} ${isAsked ? "asked" : ""}`, ...named },
    differ && html("small", { class: first.name }, first.sign),
    best.sign,
  );
}

export function legend() {
  const samples = [
    ...Object.entries(RESULTS).map(([letter, { label }]) => [letter + letter, label]),
    ["wc", _("First, then best")],
    ["CC", _("Marked by you")],
    ["ww?", ASKED],
  ];
  return samples.map(([code, label]) => html("li", {}, cellContent(code, "span"), label));
}
