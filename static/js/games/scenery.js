/** The land under a melody: a level road, a hill, a valley or a slide for each tone. */

import { svg } from "../elements.js";
import { curve, heightAt } from "./frame.js";
import { sprite } from "./pictures.js";

/**
 * @typedef {import("./frame.js").Frame} Frame
 * @typedef {(top: import("./frame.js").Point[], frame: Frame) => SVGElement[]} Piece
 */

const shape = (name, d) => svg("path", { class: name, d });
const line = (name, d, width) => svg("path", { class: `line ${name}`, d, "stroke-width": width });

/** @type {Piece} */
function road(top, { unit, groundY }) {
  const [[startX, startY], [endX, endY]] = [top[0], top.at(-1)];
  const [left, right] = [startX - 0.55 * unit, endX + 0.55 * unit];
  const deck = curve([[left, startY], ...top, [right, endY]]);
  const count = Math.max(Math.round((right - left) / (1.3 * unit)), 1);
  const pier = 0.24 * unit;
  const span = (right - left - pier) / count;
  const radius = (span - pier) / 2;
  const crownY = Math.max(...top.map(([, y]) => y)) + 0.35 * unit;
  const footY = Math.max(groundY + unit, crownY + radius);
  const arches = Array.from({ length: count }, () => {
    return `h${-pier}V${crownY + radius}a${radius} ${radius} 0 0 0 ${-2 * radius} 0V${footY}`;
  });
  return [
    shape("stone", `${deck}V${footY}${arches.join("")}H${left}Z`),
    line("tarmac", deck, 0.26 * unit),
    line("markings", deck, 0.04 * unit),
  ];
}

/** Grass from a skyline down to the meadow, with rounded shoulders. */
function mound(top, { unit, groundY }) {
  const [[startX, startY], [endX, endY]] = [top[0], top.at(-1)];
  const footY = groundY + 0.5 * unit;
  const [left, right] = [startY, endY].map((y) => 0.9 * unit + 0.45 * (footY - y));
  return shape(
    "grass",
    `${curve(top)}C${endX + 0.6 * right} ${endY - 0.1 * unit} ${endX + 0.5 * right} ${footY} ` +
      `${endX + 1.2 * right} ${footY}H${startX - 1.2 * left}` +
      `C${startX - 0.5 * left} ${footY} ${startX - 0.6 * left} ${startY - 0.1 * unit} ${startX} ${startY}Z`,
  );
}

/** Something standing on the grass below a share of the path, if there is room for it. */
function planted(name, share, size, top, { unit, groundY }) {
  const x = top[0][0] + share * (top.at(-1)[0] - top[0][0]);
  const y = heightAt(top, x) + (0.4 + size * 0.6) * unit;
  return y < groundY + 0.2 * unit && sprite(name, x, y, size * unit);
}

/** @type {Piece} */
function hill(top, frame) {
  return [
    mound(top, frame),
    line("verge", curve(top), 0.27 * frame.unit),
    line("track", curve(top), 0.19 * frame.unit),
    planted("blossom", 0.1, 0.3, top, frame),
    planted("tulip", 0.55, 0.34, top, frame),
    planted("deciduous-tree", 0.97, 0.85, top, frame),
  ];
}

/** @type {Piece} */
function valley(top, frame) {
  const { unit } = frame;
  const [x, y] = top.reduce((lowest, point) => (point[1] > lowest[1] ? point : lowest));
  // Before another syllable the tone stays low, and there is no far bank to hold a pond.
  if (y - top.at(-1)[1] < 0.2 * unit) return hill(top, frame);
  const pond = { class: "pond", cx: x, cy: y + 0.42 * unit, rx: 0.8 * unit, ry: 0.17 * unit };
  return [
    ...hill(top, frame).slice(0, 3),
    svg("ellipse", pond),
    sprite("duck", x + 0.2 * unit, y + 0.32 * unit, 0.36 * unit, { class: "bobbing" }),
    planted("evergreen-tree", 0, 0.6, top, frame),
    planted("evergreen-tree", 1, 0.7, top, frame),
  ];
}

/** @type {Piece} */
function slide(top, frame) {
  const { unit, groundY } = frame;
  const [[startX, startY], [endX, endY]] = [top[0], top.at(-1)];
  const [left, footY] = [startX - 0.45 * unit, groundY + 0.5 * unit];
  const chute = curve([[left, startY], ...top, [endX + 0.3 * unit, endY + 0.02 * unit]]);
  const rungs = Array.from({ length: (footY - startY) / (0.3 * unit) }, (_rung, index) => {
    return `M${left} ${startY + (index + 1) * 0.3 * unit}H${startX}`;
  });
  const legs = [left, startX, (startX + endX) / 2].map((x) => `M${x} ${heightAt(top, x)}V${footY}`);
  const landing = [-0.2, 0.2].map((side) => [endX + side * unit, endY + 0.1 * unit]);
  return [
    line("rungs", rungs.join(""), 0.06 * unit),
    line("legs", legs.join(""), 0.09 * unit),
    mound(landing, frame),
    line("chute", chute, 0.28 * unit),
    line("shine", chute, 0.1 * unit),
    planted("tulip", 1, 0.34, top, frame),
  ];
}

/** A neutral tone is short and light. @type {Piece} */
function cloud(top, { unit }) {
  return top
    .filter((_point, index) => index % 2 === 0)
    .map(([cx, y], index) => {
      const r = (index % 2 ? 0.28 : 0.21) * unit;
      return svg("circle", { class: "puff", cx, cy: y + 0.15 * unit, r });
    });
}

const PIECES = { 1: road, 2: hill, 3: valley, 4: slide, 5: cloud };

/** @param {import("./types.js").Card} card @param {Frame} frame */
export function scenery({ melody, tones }, frame) {
  const { unit, drop, groundY } = frame;
  const tops = melody.map((contour) => frame.points(contour).map(([x, y]) => [x, y + drop]));
  const pieces = tops.map((top, index) => svg("g", {}, ...PIECES[tones[index]](top, frame)));
  // Hills go behind, or their shoulders would bury the next syllable's road.
  const isBuilt = (index) => tones[index] !== 2 && tones[index] !== 3;
  const [x, y] = tops.at(-1).at(-1);
  const [poleX, poleY] = [x + 0.25 * unit, y - 1.05 * unit];
  const meadow = { x: "-100%", y: groundY + 0.3 * unit, width: "200%", height: "100%" };
  return [
    line("pole", `M${poleX} ${y}V${poleY}`, 0.05 * unit),
    shape(
      "flag",
      `M${poleX} ${poleY}l${0.42 * unit} ${0.15 * unit}l${-0.42 * unit} ${0.15 * unit}Z`,
    ),
    ...pieces.filter((_piece, index) => !isBuilt(index)),
    ...pieces.filter((_piece, index) => isBuilt(index)),
    svg("rect", { class: "grass", ...meadow }),
  ];
}
