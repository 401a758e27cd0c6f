/** Where times and pitch levels lie on the screen. */

const LOWEST = 0.6;
const HIGHEST = 5.4;

/** @typedef {[x: number, y: number]} Point */

export class Frame {
  #box;
  #seconds;

  /** @param {DOMRect} box Room for the path. @param {number} seconds The path's length. */
  constructor(box, seconds) {
    this.#box = box;
    this.#seconds = seconds;
    /** The pilot's width, by which everything else is sized. */
    this.unit = Math.min(Math.max(Math.min(box.width / 4.2, box.height / 3.2), 56), 150);
    /** How far the ground lies below the line that the pilot's middle follows. */
    this.drop = 0.46 * this.unit;
    this.groundY = box.bottom;
  }

  x(seconds) {
    const margin = 0.62 * this.unit;
    return this.#box.left + margin + ((this.#box.width - 2 * margin) * seconds) / this.#seconds;
  }

  /** A voice beyond the scale stays in sight, at its edge. */
  y(level) {
    const share = (HIGHEST - Math.min(Math.max(level, LOWEST), HIGHEST)) / (HIGHEST - LOWEST);
    const top = this.#box.top + 0.35 * this.unit;
    return top + share * (this.groundY - this.drop - top);
  }

  /** @param {import("./types.js").Contour} contour @returns {Point[]} Without its gaps. */
  points({ start_s, end_s, levels }) {
    const step_s = (end_s - start_s) / Math.max(levels.length - 1, 1);
    return levels.flatMap((level, index) =>
      level === null ? [] : [[this.x(start_s + index * step_s), this.y(level)]],
    );
  }
}

/** A smooth SVG path through points. @param {Point[]} points */
export function curve(points) {
  const bends = points.slice(1, -1).map(([x, y], index) => {
    const [nextX, nextY] = points[index + 2];
    return `Q${x} ${y} ${(x + nextX) / 2} ${(y + nextY) / 2}`;
  });
  return `M${points[0].join(" ")}${bends.join("")}L${points.at(-1).join(" ")}`;
}

/** The height of a line at x, or of its nearer end. @param {Point[]} points */
export function heightAt(points, x) {
  const after = points.findIndex(([pointX]) => pointX > x);
  if (after <= 0) return points.at(after)[1];
  const [[leftX, leftY], [rightX, rightY]] = points.slice(after - 1, after + 1);
  return leftY + ((rightY - leftY) * (x - leftX)) / (rightX - leftX);
}
