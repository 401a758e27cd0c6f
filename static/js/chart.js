/** The contour chart: a column for each syllable, on Chao's five levels. */

import { html, icon, PHONETIC, svg } from "./elements.js";
import { _ } from "./i18n.js";

/**
 * @typedef {import("./types.js").Contour} Contour
 * @typedef {{label: string, target: Contour, voice?: Contour, verdict?: string}} Column
 */

const LEVELS = [5, 4, 3, 2, 1];
const LOWEST = 0.45;
const HIGHEST = 5.55;
const FURTHEST_BEYOND = 1.5;
const EDGE_PX = 8;
const MIN_PX_PER_S = 80;
const MAX_PX_PER_S = 1000;
// Where columns are narrow, the band is thinner and a verdict's mark goes under its label.
const ROOMY = { name: "roomy", paddingPx: 20, columnPx: 96, labelPx: 28 };
const CROWDED = { name: "crowded", paddingPx: 8, columnPx: 46, labelPx: 42 };
const LEAP_LEVELS = 1.5;

export class ContourChart {
  #axis = svg("svg", { class: "axis", "aria-hidden": true });
  #scroller = html("div", { class: "scroller", role: "img" });
  /** @type {Column[]} */
  #columns = [];
  /** @type {Contour|null} */
  #trace = null;
  #tracePath = svg("path", { class: "voice live" });
  #layout;

  /** @param {HTMLElement} frame An empty `.chart-frame`. */
  constructor(frame) {
    frame.append(this.#axis, this.#scroller);
    new ResizeObserver(() => this.#draw()).observe(frame);
  }

  /** The target alone. @param {import("./types.js").Prompt} prompt */
  showTarget({ target, melody }) {
    this.#show(
      target.syllables.map(({ phonetic }, at) => ({ label: phonetic, target: melody[at] })),
    );
  }

  /**
   * The voice over the target, each syllable of both starting together.
   * @param {import("./types.js").Prompt} prompt
   * @param {import("./types.js").Outcome} outcome
   */
  showOutcome(prompt, { syllables }) {
    this.#show(
      syllables.map(({ target, contour, verdict }, at) => {
        return { label: prompt.target.syllables[at].phonetic, target, voice: contour, verdict };
      }),
    );
    const fault = syllables.findIndex(({ verdict }) => verdict !== "correct");
    if (fault >= 0) this.#centre(this.#layout.lefts[fault] + this.#layout.widths[fault] / 2);
  }

  /** Speech in progress, over the target. @param {Contour|null} trace */
  showTrace(trace) {
    this.#trace = trace;
    this.#drawTrace();
  }

  #show(columns) {
    this.#columns = columns;
    this.#trace = null;
    this.#scroller.setAttribute("aria-label", describe(columns));
    this.#draw();
    this.#scroller.scrollLeft = 0;
  }

  #draw() {
    const { clientWidth, clientHeight: height } = this.#scroller;
    const layout = layOut(this.#columns, clientWidth, height);
    const { width, y } = layout;
    this.#layout = layout;
    const names = { 5: _("high"), 1: _("low") };
    this.#axis.replaceChildren(
      ...LEVELS.map((level) => svg("text", { y: y(level) }, `${level} ${names[level] ?? ""}`)),
    );
    const lines = LEVELS.map((level) => `M0 ${Math.round(y(level)) + 0.5}H${width}`).join("");
    const plot = svg(
      "svg",
      { class: layout.spacing.name, width, height, "aria-hidden": true },
      svg("path", { class: "level", d: lines }),
      ...this.#columns.map((column, at) => drawColumn(column, at, layout)),
      this.#tracePath,
    );
    this.#scroller.replaceChildren(plot);
    this.#scroller.tabIndex = width > clientWidth ? 0 : -1;
    this.#drawTrace();
  }

  #drawTrace() {
    this.#tracePath.removeAttribute("d");
    if (!this.#trace) return;
    const { starts, width, pxPerS, y } = this.#layout;
    const last = this.#columns.at(-1).target;
    const targetPx = starts.at(-1) + duration(last) * pxPerS - starts[0];
    // It keeps the target's pace, and is squeezed once a slower speaker would run off the edge.
    const paced = (duration(this.#trace) * targetPx) / last.end_s;
    const length = Math.min(paced, width - EDGE_PX - starts[0]);
    this.#tracePath.setAttribute("d", path(this.#trace, starts[0], length, y));
    this.#centre(starts[0] + length);
  }

  #centre(x) {
    this.#scroller.scrollLeft = x - this.#scroller.clientWidth / 2;
  }
}

const duration = (contour) => (contour ? contour.end_s - contour.start_s : 0);
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Every column has the same time scale, so a syllable's length can be seen. */
function layOut(columns, room, height) {
  const seconds = columns.map(({ target, voice }) => Math.max(duration(target), duration(voice)));
  const spacing = columns.length * ROOMY.columnPx > room ? CROWDED : ROOMY;
  const widthsAt = (scale) =>
    seconds.map((s) => Math.max(s * scale + 2 * spacing.paddingPx, spacing.columnPx));
  let pxPerS = MAX_PX_PER_S;
  while (pxPerS > MIN_PX_PER_S && sum(widthsAt(pxPerS)) > room) pxPerS -= 10;
  const widths = widthsAt(pxPerS);
  const width = Math.max(Math.ceil(sum(widths)), room);
  const lefts = widths.map((_width, at) => (width - sum(widths)) / 2 + sum(widths.slice(0, at)));
  const starts = lefts.map((left, at) => left + (widths[at] - seconds[at] * pxPerS) / 2);

  const levels = columns.flatMap(({ voice, target }) => [
    ...target.levels,
    ...(voice?.levels ?? []),
  ]);
  const known = levels.filter((level) => level !== null);
  const low = Math.max(Math.min(LOWEST, ...known), 1 - FURTHEST_BEYOND);
  const high = Math.min(Math.max(HIGHEST, ...known), 5 + FURTHEST_BEYOND);
  const pxPerLevel = (height - spacing.labelPx - 2 * EDGE_PX) / (high - low);
  const y = (level) => EDGE_PX + (high - Math.min(Math.max(level, low), high)) * pxPerLevel;
  return { spacing, width, height, widths, lefts, starts, pxPerS, y };
}

/** @param {Column} column */
function drawColumn({ label, target, voice, verdict }, at, layout) {
  const { spacing, height, widths, lefts, starts, pxPerS, y } = layout;
  const line = (name, contour) =>
    svg("path", { class: name, d: path(contour, starts[at], duration(contour) * pxPerS, y) });
  const beside = verdict && spacing === ROOMY;
  const x = lefts[at] + widths[at] / 2 + (beside ? 11 : 0);
  const baseline = height - spacing.labelPx + 8;
  const mark = beside
    ? { x: x - label.length * 4.5 - 24, y: baseline - 10, width: 20, height: 20 }
    : { x: x - 9, y: baseline + 11, width: 18, height: 18 };
  return svg(
    "g",
    {},
    at > 0 && svg("path", { class: "boundary", d: `M${lefts[at]} ${y(5)}V${y(1)}` }),
    line("target-edge", target),
    line("target", target),
    voice && line("voice", voice),
    voice?.levels.every((level) => level === null) &&
      drawUnpitched(starts[at], duration(voice) * pxPerS, layout),
    svg(
      "g",
      { class: `label ${verdict ?? ""}` },
      verdict && icon(verdict, mark),
      svg("text", { x, y: baseline, lang: PHONETIC }, label),
    ),
  );
}

/** A syllable said in a creak or a breath has no pitch, but its length can still be shown. */
function drawUnpitched(left, length, { spacing, y }) {
  return svg(
    "g",
    { class: "unpitched" },
    svg("path", { d: `M${left} ${y(1)}h${length}` }),
    spacing === ROOMY && svg("text", { x: left + length / 2, y: y(1) + 12 }, _("no pitch")),
  );
}

/** The pen lifts at a gap, and at a leap that no voice makes in one frame. */
function path({ levels }, left, length, y) {
  const points = levels.map((level, at) => {
    if (level === null) return "";
    const previous = levels[at - 1] ?? null;
    const joined = previous !== null && Math.abs(level - previous) < LEAP_LEVELS;
    const x = left + (length * at) / Math.max(levels.length - 1, 1);
    return `${joined ? "L" : "M"}${x.toFixed(1)} ${y(level).toFixed(1)}`;
  });
  return points.join("");
}

/** The chart in words: each contour's level at its start, middle and end. */
function describe(columns) {
  const outline = ({ levels }) => {
    const known = levels.filter((level) => level !== null);
    const points = [known[0], known[known.length >> 1], known.at(-1)];
    return known.length ? points.map(Math.round).join(", ") : _("no pitch");
  };
  const sentences = columns.map(({ label: syllable, target, voice }) => {
    const values = { syllable, target: outline(target), voice: voice && outline(voice) };
    return voice
      ? _("%(syllable)s: target %(target)s; you %(voice)s.", values)
      : _("%(syllable)s: target %(target)s.", values);
  });
  return [_("Pitch, from 1 (low) to 5 (high)."), ...sentences].join(" ");
}
