/** The pitch of an attempt under way, gathered into a contour to draw over the target. */

import { toLevel, UNKNOWN_VOICE } from "./voice.js";

const HOP_S = 0.01;

export class Trace {
  /** @type {(number|null)[]} */
  #f0Hz = [];
  #melody;
  #voice;

  /**
   * @param {import("./types.js").Contour[]} melody
   * @param {import("./types.js").VoiceProfile|null} voice
   */
  constructor(melody, voice) {
    this.#melody = melody;
    this.#voice = voice;
  }

  get seconds() {
    return this.#f0Hz.length * HOP_S;
  }

  /**
   * @param {import("./types.js").Progress} progress
   * @returns {import("./types.js").Contour|null} The speech so far, starting at 0 s.
   */
  extend({ f0_hz, speech_start_s }) {
    this.#f0Hz.push(...f0_hz);
    if (speech_start_s === null) return null;
    const end = this.#f0Hz.findLastIndex((hz) => hz !== null) + 1;
    const spoken = this.#f0Hz.slice(Math.round(speech_start_s / HOP_S), end);
    if (spoken.length < 2) return null;
    const levels = spoken.map((hz) => hz && toLevel(this.#voice ?? UNKNOWN_VOICE, hz));
    const end_s = (levels.length - 1) * HOP_S;
    // A first word has no known range yet, so it is drawn at the target's height.
    const shift = this.#voice ? 0 : median(this.#targetLevelsUntil(end_s)) - median(levels);
    return { start_s: 0, end_s, levels: levels.map((level) => level && level + shift) };
  }

  #targetLevelsUntil(seconds) {
    return this.#melody.flatMap(({ start_s, end_s, levels }) => {
      const share = Math.max((seconds - start_s) / (end_s - start_s), 0);
      return levels.slice(0, Math.ceil(share * levels.length));
    });
  }
}

/** Of the levels that are known. @param {(number|null)[]} levels */
export function median(levels) {
  const known = levels.filter((level) => level !== null).sort((a, b) => a - b);
  return known[known.length >> 1] ?? 3;
}
