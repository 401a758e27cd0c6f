/** The pilot, the rainbow that it leaves, the gems on the path, and the star that shows the way. */

import { svg } from "../elements.js";
import { curve, Frame, heightAt } from "./frame.js";
import { scenery } from "./scenery.js";

const GEMS = 6;
const GEM = "M0 -1L0.85 -0.25L0 1L-0.85 -0.25Z";
const GLINT = "M0 -1L0.3 -0.25L0 1L-0.3 -0.25Z";
const REACH_LEVELS = 0.8;
const EASE_MS = 70;
const STEEPEST_DEGREES = 35;

export class Flight {
  #parts;
  /** @type {import("./types.js").Card} */
  #card;
  /** @type {Frame} */
  #frame;
  #path = [];
  #gems = [];
  /** @type {import("./types.js").Contour[]} Where the voice has gone. */
  #flown = [];
  #at = { x: 0, y: 0, degrees: 0 };
  #guided = null;
  #drawnAt = 0;
  #request;

  /** @param {HTMLElement} stage */
  constructor(stage) {
    const names = ["room", "land", "gems", "rainbow", "guide", "pilot"];
    this.#parts = Object.fromEntries(names.map((name) => [name, stage.querySelector(`.${name}`)]));
    new ResizeObserver(() => this.#card && this.#lay()).observe(this.#parts.room);
  }

  get isShown() {
    return Boolean(this.#card);
  }

  /** Lay out a card's path, with the pilot at its start. @param {import("./types.js").Card} card */
  show(card) {
    this.#card = card;
    this.#flown = [];
    this.#lay();
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(this.#draw);
  }

  stop() {
    cancelAnimationFrame(this.#request);
    this.#card = null;
  }

  /** Back to the start, with every gem in place. */
  rewind() {
    this.#flown = [];
    this.#guided = null;
    for (const { element } of this.#gems) element.classList.remove("taken");
  }

  /** Run the star along the path, as the model says it. */
  guide(seconds) {
    this.#guided = { from: performance.now(), ms: 1000 * seconds };
  }

  /** Fly along these contours, which are in the path's own time, to their end. */
  follow(contours) {
    this.#flown = contours;
  }

  takeEveryGem() {
    for (const { element } of this.#gems) element.classList.add("taken");
  }

  #lay() {
    const { room, land, gems, rainbow } = this.#parts;
    const { melody } = this.#card;
    const frame = new Frame(room.getBoundingClientRect(), melody.at(-1).end_s);
    this.#frame = frame;
    this.#path = melody.flatMap((contour) => frame.points(contour));
    const [[startX, startY], [endX]] = [this.#path[0], this.#path.at(-1)];
    this.#at = { x: startX, y: startY, degrees: 0 };
    this.#gems = Array.from({ length: GEMS }, (_gem, index) => {
      const firstX = startX + 0.7 * frame.unit;
      const x = firstX + ((endX - firstX) * index) / (GEMS - 1);
      const y = heightAt(this.#path, x);
      return { x, y, element: gem(x, y, 0.19 * frame.unit) };
    });
    land.replaceChildren(svg("g", {}, ...scenery(this.#card, frame)));
    gems.replaceChildren(...this.#gems.map(({ element }) => element));
    rainbow.setAttribute("stroke-width", 0.075 * frame.unit);
    for (const [index, band] of [...rainbow.children].entries()) {
      band.setAttribute("transform", `translate(0 ${(index - 1.5) * 0.065 * frame.unit})`);
    }
  }

  #draw = (now) => {
    const flown = this.#flown.flatMap((contour) => this.#frame.points(contour));
    this.#movePilot(flown, 1 - Math.exp((this.#drawnAt - now) / EASE_MS));
    this.#drawTrail(flown);
    this.#moveGuide(now);
    this.#drawnAt = now;
    this.#request = requestAnimationFrame(this.#draw);
  };

  #movePilot(flown, ease) {
    const { unit } = this.#frame;
    const [x, y] = flown.at(-1) ?? this.#path[0];
    const climb = flown.length ? Math.atan2(y - heightAt(flown, x - 0.6 * unit), 0.6 * unit) : 0;
    const degrees = Math.min(
      Math.max((climb * 180) / Math.PI, -STEEPEST_DEGREES),
      STEEPEST_DEGREES,
    );
    const at = this.#at;
    for (const [name, aim] of Object.entries({ x, y, degrees }))
      at[name] += ease * (aim - at[name]);
    const place = `translate(${at.x} ${at.y}) rotate(${at.degrees}) scale(${unit / 100})`;
    this.#parts.pilot.setAttribute("transform", place);
  }

  /** The trail is elastic: it ends at the pilot, however far the voice has run ahead. */
  #drawTrail(flown) {
    const [startX] = this.#path[0];
    const stretch = (this.#at.x - startX) / Math.max((flown.at(-1)?.[0] ?? 0) - startX, 1);
    const trail = flown.map(([x, y]) => [startX + (x - startX) * stretch, y]);
    const d = trail.length > 1 ? curve(trail) : "";
    for (const band of this.#parts.rainbow.children) band.setAttribute("d", d);
    if (!d) return;
    const reach = REACH_LEVELS * (this.#frame.y(2) - this.#frame.y(3));
    for (const { x, y, element } of this.#gems) {
      const isPassed = x < this.#at.x + 0.3 * this.#frame.unit;
      if (isPassed && Math.abs(heightAt(trail, x) - y) < reach) element.classList.add("taken");
    }
  }

  #moveGuide(now) {
    const { guide } = this.#parts;
    const share = this.#guided ? (now - this.#guided.from) / this.#guided.ms : 2;
    guide.classList.toggle("out", share < 1);
    if (share > 1) return;
    const x = this.#frame.x(Math.max(share, 0) * this.#card.melody.at(-1).end_s);
    const place = `translate(${x} ${heightAt(this.#path, x)}) scale(${this.#frame.unit / 100})`;
    guide.setAttribute("transform", place);
  }
}

function gem(x, y, size) {
  return svg(
    "g",
    { class: "gem", transform: `translate(${x} ${y}) scale(${size})` },
    svg("circle", { class: "pop", r: 1 }),
    svg(
      "g",
      { class: "jewel" },
      svg("path", { d: GEM }),
      svg("path", { class: "glint", d: GLINT }),
    ),
  );
}
