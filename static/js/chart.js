/** The contour chart: a phrase's melody as one line on Chao's five levels, wrapped like text. */

import { moveByArrows, stopAtFirst } from "./arrows.js";
import { layOut } from "./chart-layout.js";
import { CHARACTERS, html, icon, PHONETIC, svg } from "./elements.js";
import { _ } from "./i18n.js";
import { verdictWords } from "./result.js";

/**
 * @typedef {import("./types.js").Contour} Contour
 * @typedef {import("./types.js").Prompt} Prompt
 * @typedef {{target: Contour, contour?: Contour, verdict?: string}} Drawn One syllable's lines.
 */

const LEVELS = [5, 4, 3, 2, 1];
const LOWEST = 0.4;
const HIGHEST = 5.6;
const FURTHEST_BEYOND = 1.5;
const LEAP_LEVELS = 1.5; // No voice moves this far in one frame.
const HEIGHT = 100; // Of a row's drawing, which CSS stretches to the height that there is.
const EDGE_PX = 6;
const LONGEST_GAP_S = 0.16; // A pause at a comma is drawn no longer than this.
const LETTER_PX = { "zh-Latn-pinyin": 8, "zh-Bopo": 12 };
const WORDS_PX = 112; // A verdict is written out only where every syllable is this wide.
const THIN_PX = 62; // The band is thinner where a syllable is narrower than this.
const WORD_SYLLABLES = 2; // So few leave room on a phone to name the ends of the scale.
const SHORT_SCREEN = matchMedia("(max-height: 30rem)");

export class ContourChart {
  #frame;
  #rows = html("div", { class: "chart-rows" });
  /** It has the width of a row's drawing, and no height for a redrawing to change. */
  #ruler = html("div", { class: "ruler" });
  #tappable;
  /** @type {Prompt|undefined} */
  #prompt;
  /** @type {Drawn[]} */
  #drawn = [];
  /** @type {Contour|null} */
  #trace = null;
  #selected = -1;
  #layout;

  /**
   * @param {HTMLElement} frame An empty `.chart-frame`.
   * @param {{onWord?: (index: number) => void}} [listeners] With it, a phrase's words are buttons.
   */
  constructor(frame, { onWord } = {}) {
    this.#frame = frame;
    this.#tappable = Boolean(onWord);
    frame.append(this.#ruler, this.#rows);
    new ResizeObserver(() => this.#draw()).observe(this.#ruler);
    moveByArrows(this.#rows);
    this.#rows.addEventListener("click", ({ target }) => {
      const button = target.closest("button");
      if (button) onWord(Number(button.dataset.word));
    });
  }

  /** The target alone. @param {Prompt} prompt */
  showTarget(prompt) {
    this.#show(
      prompt,
      prompt.melody.map((target) => ({ target })),
    );
  }

  /**
   * The voice over the target, each syllable of both starting together.
   * @param {Prompt} prompt
   * @param {import("./types.js").Outcome} outcome
   */
  showOutcome(prompt, { syllables }) {
    this.#show(prompt, syllables);
  }

  /** Speech in progress, over the target. @param {Contour|null} trace */
  showTrace(trace) {
    this.#trace = trace;
    this.#drawTrace();
  }

  /** Mark one word as chosen. @param {number} index -1 for none. */
  select(index) {
    this.#selected = index;
    for (const button of this.#rows.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", button.dataset.word === `${index}`);
    }
  }

  /**
   * Light each syllable as a sound that starts now reaches it.
   * @param {number[][]} times_s Each syllable's start and end in the sound.
   * @returns {() => void} A function that puts the lights out.
   */
  follow(times_s) {
    const lights = [...this.#rows.querySelectorAll(".light")].map((light, at) => {
      const [start, end] = times_s[at].map((seconds) => 1000 * seconds);
      return light.animate({ opacity: [1, 1] }, { delay: start, duration: end - start });
    });
    return () => {
      for (const light of lights) light.cancel();
    };
  }

  #show(prompt, drawn) {
    this.#prompt = prompt;
    this.#drawn = drawn;
    this.#trace = null;
    this.#frame.classList.toggle("of-word", drawn.length <= WORD_SYLLABLES);
    this.#draw();
  }

  #draw() {
    const room = this.#ruler.clientWidth;
    if (!this.#prompt || !room) return;
    const { melody, target } = this.#prompt;
    const halfGap = (at) => {
      const seconds = melody[at] && melody[at - 1] ? melody[at].start_s - melody[at - 1].end_s : 0;
      return Math.min(seconds, LONGEST_GAP_S) / 2;
    };
    const columns = this.#drawn.map((drawn, at) => ({
      labelPx: target.syllables[at].phonetic.length * LETTER_PX[PHONETIC] + EDGE_PX,
      rimeS: Math.max(duration(drawn.target), duration(drawn.contour)),
      beforeS: halfGap(at),
      afterS: halfGap(at + 1),
      isNeutral: target.syllables[at].expected === 5,
    }));
    const { rows, pxPerS } = layOut(columns, target.words, room, { compact: SHORT_SCREEN.matches });
    this.#layout = { rows, pxPerS, room, y: levelScale(this.#drawn) };

    const widths = rows.flatMap(({ places }) => [...places.values()].map(({ width }) => width));
    const { classList } = this.#rows;
    classList.toggle("worded", Math.min(...widths) >= WORDS_PX);
    classList.toggle("thin", rows.length > 1 || Math.min(...widths) < THIN_PX);
    classList.toggle("wrapped", rows.length > 1);
    this.#rows.replaceChildren(...rows.map((row) => this.#drawRow(row)));
    stopAtFirst(this.#rows);
    this.select(this.#selected);
    this.#drawTrace();
  }

  /** @param {import("./chart-layout.js").Row} row */
  #drawRow({ words, places }) {
    const { room, y } = this.#layout;
    const members = [...places.keys()];
    const lines = (name, of) => {
      const parts = members.map((at) => this.#contourPath(this.#drawn[at][of], places.get(at)));
      return parts.filter(Boolean).map((d) => svg("path", { class: name, d }));
    };
    const links = this.#links(places);
    const plot = svg(
      "svg",
      {
        viewBox: `0 0 ${room} ${HEIGHT}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": describe(
          members.map((at) => [this.#prompt.target.syllables[at], this.#drawn[at]]),
        ),
      },
      svg("path", { class: "level", d: LEVELS.map((level) => `M0 ${y(level)}H${room}`).join("") }),
      svg("path", { class: "link-edge", d: links }),
      ...lines("target-edge", "target"),
      svg("path", { class: "link", d: links }),
      ...lines("target", "target"),
      ...lines("voice", "contour"),
      svg("path", { class: "unpitched", d: this.#unpitched(places) }),
      svg("path", { class: "voice live" }),
    );
    const axis = LEVELS.map((level) => {
      const name = { 5: _("high"), 1: _("low") }[level];
      const mark = html("span", {}, `${level}`, name && html("small", {}, ` ${name}`));
      mark.style.top = `${y(level)}%`;
      return mark;
    });
    return html(
      "div",
      { class: "chart-row" },
      ...words.map((word) => this.#drawWord(word, places)),
      html("div", { class: "axis", "aria-hidden": true }, ...axis),
      html("div", { class: "plot" }, plot),
    );
  }

  #drawWord({ start, end }, places) {
    const { words, syllables } = this.#prompt.target;
    const labels = syllables.slice(start, end).map((syllable, offset) => {
      const label = drawLabel(syllable, this.#drawn[start + offset], syllables.length > 1);
      label.style.width = `${places.get(start + offset).width}px`;
      return label;
    });
    const word = words.findIndex((each) => start < each.end);
    return this.#tappable && words.length > 1
      ? html("button", { class: "syllables", type: "button", "data-word": word }, ...labels)
      : html("span", { class: "syllables" }, ...labels);
  }

  #contourPath(contour, { rimeLeft }) {
    if (!contour) return "";
    const { pxPerS, y } = this.#layout;
    const stepPx = (duration(contour) * pxPerS) / Math.max(contour.levels.length - 1, 1);
    return path(contour.levels, (at) => rimeLeft + at * stepPx, y);
  }

  /** The voice goes straight from each rime to the next, and so does the line, from row to row. */
  #links(places) {
    const { pxPerS, room, y } = this.#layout;
    const members = [...places.keys()];
    const links = [members[0] - 1, ...members].map((at) => {
      const [from, to] = [this.#drawn[at]?.target, this.#drawn[at + 1]?.target];
      if (!from || !to || this.#prompt.target.syllables[at].pause) return "";
      const halfway = (from.levels.at(-1) + to.levels[0]) / 2;
      const [here, next] = [places.get(at), places.get(at + 1)];
      const left = here && here.rimeLeft + duration(from) * pxPerS;
      const stubPx = (LONGEST_GAP_S * pxPerS) / 2 + EDGE_PX;
      const [x1, level1] = here
        ? [left, from.levels.at(-1)]
        : [Math.max(next.rimeLeft - stubPx, 0), halfway];
      const [x2, level2] = next
        ? [next.rimeLeft, to.levels[0]]
        : [Math.min(left + stubPx, room), halfway];
      return `M${x1} ${y(level1)}L${x2} ${y(level2)}`;
    });
    return links.join("");
  }

  /** A syllable said in a creak or a breath has no pitch, but its length can still be shown. */
  #unpitched(places) {
    const { pxPerS, y } = this.#layout;
    const lines = [...places].map(([at, { rimeLeft }]) => {
      const { contour } = this.#drawn[at];
      const isUnpitched = contour?.levels.every((level) => level === null);
      return isUnpitched ? `M${rimeLeft} ${y(1)}h${duration(contour) * pxPerS}` : "";
    });
    return lines.join("");
  }

  /** It keeps the target's pace, and is squeezed once a slower speaker would run off the end. */
  #drawTrace() {
    if (!this.#layout) return;
    const { rows, pxPerS, room, y } = this.#layout;
    const { melody } = this.#prompt;
    const levels = this.#trace?.levels ?? [];
    const lastLeft = rows.at(-1).places.get(melody.length - 1)?.rimeLeft;
    const endS = melody.at(-1).start_s + (room - EDGE_PX - lastLeft) / pxPerS;
    const stepS = Math.min(duration(this.#trace), endS) / (levels.length - 1);
    const syllableAt = (at) => melody.findLastIndex(({ start_s }) => start_s <= at * stepS);

    for (const [row, line] of this.#rows.querySelectorAll(".live").entries()) {
      const { places } = rows[row];
      const x = (at) => {
        const syllable = syllableAt(at);
        const [here, next] = [places.get(syllable), places.get(syllable + 1)];
        const { start_s } = melody[syllable];
        const scale = next
          ? (next.rimeLeft - here.rimeLeft) / (melody[syllable + 1].start_s - start_s)
          : pxPerS;
        return Math.min(here.rimeLeft + (at * stepS - start_s) * scale, room);
      };
      const inRow = levels.map((level, at) => (places.has(syllableAt(at)) ? level : null));
      line.setAttribute("d", path(inRow, x, y));
    }
  }
}

const duration = (contour) => (contour ? contour.end_s - contour.start_s : 0);

/** From a level to its height. The scale grows a little for a voice that leaves its range. */
function levelScale(drawn) {
  const levels = drawn.flatMap(({ target, contour }) => [
    ...target.levels,
    ...(contour?.levels ?? []),
  ]);
  const known = levels.filter((level) => level !== null);
  const low = Math.max(Math.min(LOWEST, ...known), 1 - FURTHEST_BEYOND);
  const high = Math.min(Math.max(HIGHEST, ...known), 5 + FURTHEST_BEYOND);
  return (level) => (HEIGHT * (high - Math.min(Math.max(level, low), high))) / (high - low);
}

/** @param {import("./types.js").Syllable} syllable @param {Drawn} drawn */
function drawLabel({ characters, phonetic, foreign }, drawn, withCharacters) {
  const { verdict } = foreign ? {} : drawn;
  return html(
    "span",
    { class: `label ${verdict ?? ""}` },
    html("span", { class: "light" }),
    withCharacters && !foreign && html("span", { class: "hanzi", lang: CHARACTERS }, characters),
    html("span", { class: "reading", lang: PHONETIC }, phonetic),
    verdict &&
      html("span", { class: "verdict" }, icon(verdict), html("span", {}, verdictWords(drawn))),
  );
}

/** The pen lifts at a gap, and at a leap. */
function path(levels, x, y) {
  const points = levels.map((level, at) => {
    if (level === null) return "";
    const previous = levels[at - 1] ?? null;
    const joined = previous !== null && Math.abs(level - previous) < LEAP_LEVELS;
    return `${joined ? "L" : "M"}${x(at).toFixed(1)} ${y(level).toFixed(1)}`;
  });
  return points.join("");
}

/** The chart in words: each contour's level at its start, middle and end. */
function describe(syllables) {
  const outline = ({ levels }) => {
    const known = levels.filter((level) => level !== null);
    const points = [known[0], known[known.length >> 1], known.at(-1)];
    return known.length ? points.map(Math.round).join(", ") : _("no pitch");
  };
  const sentences = syllables.map(([{ phonetic: syllable }, { target, contour }]) => {
    const values = { syllable, target: outline(target), voice: contour && outline(contour) };
    return contour
      ? _("%(syllable)s: target %(target)s; you %(voice)s.", values)
      : _("%(syllable)s: target %(target)s.", values);
  });
  return [_("Pitch, from 1 (low) to 5 (high)."), ...sentences].join(" ");
}
