/** A cell of the grid, from its code: the first verdict, the best, and any mark. */

import { html } from "../elements.js";
import { _ } from "../i18n.js";

const RESULTS = {
  c: { name: "correct", sign: "✓", label: _("Correct") },
  f: { name: "faulty", sign: "△", label: _("Faulty") },
  w: { name: "wrong", sign: "✕", label: _("Wrong") },
  u: { name: "unjudged", sign: "–", label: _("Not judged") },
};
const FLAGS = {
  m: { name: "marked", label: _("Marked by you") },
  s: { name: "asked", label: _("Second look wanted") },
};

/** @type {Map<string, HTMLElement>} A grid has thousands of cells, of a few dozen kinds. */
const drawn = new Map();

/** @param {string} code Empty for a word that was never tried. */
export function cellContent(code, tag = "a") {
  if (!drawn.has(tag + code)) drawn.set(tag + code, draw(code, tag));
  return drawn.get(tag + code).cloneNode(true);
}

function draw(code, tag) {
  const [first, best, flag] = [RESULTS[code[0]], RESULTS[code[1]], FLAGS[code[2]]];
  const result =
    first === best
      ? best.label
      : _("First: %(first)s. Best: %(best)s", { first: first.label, best: best.label });
  const label = flag ? `${result}. ${flag.label}` : result;
  const named = tag === "a" ? { title: label, "aria-label": label, tabindex: -1 } : {};
  return html(
    tag,
    { class: `cell ${best.name} ${flag?.name ?? ""}`, ...named },
    first !== best && html("small", { class: first.name }, first.sign),
    best.sign,
  );
}

export function legend() {
  const samples = [
    ...Object.entries(RESULTS).map(([letter, { label }]) => [letter + letter, label]),
    ["wc", _("First, then best")],
    ["ccm", FLAGS.m.label],
    ["wws", FLAGS.s.label],
  ];
  return samples.map(([code, label]) => html("li", {}, cellContent(code, "span"), label));
}
