/** Turns live pitch into a flight: its height is the voice's, and it moves on while there is one. */

import { median, Trace } from "../trace.js";

const SMOOTHING_FRAMES = 3;
const PAUSE_FRAMES = 8;
const FAR_LEVELS = 3.5;
/** From here a long sound slows down, so that it never runs out of path. */
const BRAKING_SHARE = 0.8;
const LEAST_SHARE = 0.4;

export class Steering {
  #seconds;
  #tempo;
  #syllables;
  #inRange;
  #unplaced;
  #silentFrames = 0;
  /** How much longer than the path's own time the voice has lasted. */
  stretch = 0;

  /**
   * @param {import("./types.js").Contour[]} melody
   * @param {import("./types.js").VoiceProfile|null} voice
   * @param {number} tempo The `stretch` to expect.
   */
  constructor(melody, voice, tempo) {
    this.#seconds = melody.at(-1).end_s;
    this.#syllables = melody.length;
    this.#tempo = tempo;
    this.#inRange = new Trace(melody, voice);
    this.#unplaced = new Trace(melody, null);
  }

  /**
   * @param {import("../types.js").Progress} progress
   * @returns {import("./types.js").Contour[]} The flight so far, in the path's time.
   */
  extend(progress) {
    for (const hz of progress.f0_hz) this.#silentFrames = hz ? 0 : this.#silentFrames + 1;
    const [inRange, unplaced] = [this.#inRange.extend(progress), this.#unplaced.extend(progress)];
    if (!inRange) return [];
    // A grown-up who shows how would otherwise crawl along the ground.
    const isOwn = Math.abs(median(inRange.levels) - 3) < FAR_LEVELS;
    const { levels, end_s } = isOwn ? inRange : unplaced;
    this.stretch = end_s / this.#seconds;
    return [{ start_s: 0, end_s: this.#share() * this.#seconds, levels: smoothed(levels) }];
  }

  #share() {
    const share = this.stretch / this.#tempo;
    const hasEnded = this.#silentFrames > PAUSE_FRAMES * this.#syllables;
    if (hasEnded && share > LEAST_SHARE * Math.sqrt(this.#syllables)) return 1;
    if (share < BRAKING_SHARE) return share;
    return 1 - (1 - BRAKING_SHARE) * Math.exp((BRAKING_SHARE - share) / (1 - BRAKING_SHARE));
  }
}

/** A running median, which hides the pitch tracker's brief slips. */
export function smoothed(levels) {
  return levels.map((level, index) => {
    const near = levels.slice(Math.max(index - SMOOTHING_FRAMES, 0), index + SMOOTHING_FRAMES + 1);
    return level === null ? null : median(near);
  });
}
