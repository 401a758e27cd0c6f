/** Where the chart's syllables go: rows that break between words, on one time scale. No DOM. */

/**
 * @typedef {object} Column One syllable.
 * @property {number} labelPx The width of the text under it.
 * @property {number} rimeS How long its longer contour is.
 * @property {number} beforeS Its half of the time between the rime before and its own.
 * @property {number} afterS
 * @property {boolean} isNeutral
 *
 * @typedef {{start: number, end: number}} Span Syllables from `start` up to `end`.
 *
 * @typedef {object} Row
 * @property {Span[]} words
 * @property {Map<number, {width: number, rimeLeft: number}>} places By syllable, in pixels.
 */

// A syllable is at least a fingertip wide. With more room, a phrase gets more rows before it
// gets thinner syllables.
const SYLLABLE_PX = { least: 40, roomy: 68 };
const SYLLABLES_IN_ROW = 11;
const MAX_PX_PER_S = 1000;
const SCALE_STEP = 0.98;
const BAND_PX = 14; // Kept between contours, for the round ends of the target's band.
const MOST_SPARE_PX = 56; // Beyond this for each syllable, a short row is centred, not stretched.
const LINE_COST = 1;
const LEANING_COST = 0.3; // A neutral tone takes its pitch from the syllable before it.

const sum = (values) => values.reduce((total, value) => total + value, 0);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const indices = ({ start, end }) => Array.from({ length: end - start }, (_, at) => start + at);

/**
 * The rows depend on the labels alone, so a phrase keeps its shape when the verdict comes.
 * @param {Column[]} columns
 * @param {Span[]} words
 * @param {number} room The width of a row.
 * @param {{compact: boolean}} options Height is scarce: use as few rows as can be.
 * @returns {{rows: Row[], pxPerS: number}}
 */
export function layOut(columns, words, room, { compact }) {
  const { least, roomy } = SYLLABLE_PX;
  const floor = compact ? least : clamp(room / SYLLABLES_IN_ROW, least, roomy);
  const narrowest = (at) => Math.min(Math.max(floor, columns[at].labelPx), room);
  const widthOf = (word) => sum(indices(word).map(narrowest));
  const lines = evenLines(words, widthOf, ({ start }) => columns[start].isNeutral, room);

  const members = lines.map((line) => line.flatMap(indices));
  const seconds = ({ beforeS, rimeS, afterS }) => beforeS + rimeS + afterS;
  const widthAt = (scale) => (at) =>
    Math.max(seconds(columns[at]) * scale + BAND_PX, columns[at].labelPx, Math.min(least, room));
  const overflows = (scale) => members.some((row) => sum(row.map(widthAt(scale))) > room);
  let pxPerS = MAX_PX_PER_S;
  while (pxPerS > 1 && overflows(pxPerS)) pxPerS *= SCALE_STEP;

  const rows = members.map((row, line) => {
    const widths = row.map(widthAt(pxPerS));
    const spare = clamp((room - sum(widths)) / row.length, 0, MOST_SPARE_PX);
    let left = (room - sum(widths) - spare * row.length) / 2;
    const places = row.map((at, place) => {
      const width = widths[place] + spare;
      const rimeLeft = left + (width - seconds(columns[at]) * pxPerS) / 2;
      left += width;
      return [at, { width, rimeLeft: rimeLeft + columns[at].beforeS * pxPerS }];
    });
    return { words: lines[line], places: new Map(places) };
  });
  return { rows, pxPerS };
}

/**
 * The words in lines, which are as few and as alike in length as can be.
 * @param {Span[]} words
 * @param {(word: Span) => number} widthOf
 * @param {(word: Span) => boolean} leans Whether it had better stay with the word before.
 * @param {number} room
 */
function evenLines(words, widthOf, leans, room) {
  const halved = (word) => {
    if (widthOf(word) <= room) return [word];
    const middle = (word.start + word.end) >> 1;
    return [...halved({ ...word, end: middle }), ...halved({ ...word, start: middle })];
  };
  const pieces = words.flatMap(halved);
  // The best way to set the first so many pieces. An empty share of a line costs its square.
  const best = [{ cost: 0, lines: [] }];
  for (let end = 1; end <= pieces.length; end++) {
    const ways = best.map((before, start) => {
      const line = pieces.slice(start, end);
      const empty = 1 - sum(line.map(widthOf)) / room;
      const cost = empty < 0 ? Infinity : LINE_COST + empty ** 2 + LEANING_COST * leans(line[0]);
      return { cost: before.cost + cost, lines: [...before.lines, line] };
    });
    best.push(ways.reduce((one, other) => (other.cost < one.cost ? other : one)));
  }
  return best.at(-1).lines;
}
