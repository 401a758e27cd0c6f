/** Bells for a reward, through the shared player so that the microphone never hears them. */

import { FULL_SCALE, SAMPLE_RATE } from "../audio/pcm.js";
import { play } from "../audio/player.js";

const NOTES_HZ = [523, 659, 784, 1047, 1319];
const BEAT_S = 0.16;
const RING_S = 0.6;

/** Ring so many rising notes. */
export function chime(count) {
  const pcm = new Int16Array(SAMPLE_RATE * (count * BEAT_S + RING_S));
  for (const [beat, hz] of NOTES_HZ.slice(0, count).entries()) {
    const first = Math.round(beat * BEAT_S * SAMPLE_RATE);
    for (let at = 0; at < RING_S * SAMPLE_RATE; at++) {
      const seconds = at / SAMPLE_RATE;
      const swell = Math.min(seconds / 0.005, 1) * Math.exp(-9 * seconds);
      pcm[first + at] += 0.04 * FULL_SCALE * swell * Math.sin(2 * Math.PI * hz * seconds);
    }
  }
  return play(pcm);
}
