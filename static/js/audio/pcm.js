/** Audio as the server takes it: mono 16-bit samples at 16 kHz. */

export const SAMPLE_RATE = 16_000;
export const CHUNK_SAMPLES = 1600;
export const MAX_SAMPLES = 30 * SAMPLE_RATE;
export const FULL_SCALE = 32_768;
const FADE_SAMPLES = 0.03 * SAMPLE_RATE; // The fade in is a quarter of this, to spare a consonant.

/** @param {string} base64 */
export function fromBase64(base64) {
  return new Int16Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);
}

/**
 * A stretch cut out of running speech, faded at both ends so that it does not click.
 * @param {Int16Array} pcm
 * @param {number} startS
 * @param {number} endS
 */
export function excerpt(pcm, startS, endS) {
  const part = pcm.slice(Math.max(startS, 0) * SAMPLE_RATE, endS * SAMPLE_RATE + FADE_SAMPLES / 2);
  const gain = (at) => Math.min((4 * at) / FADE_SAMPLES, (part.length - at) / FADE_SAMPLES, 1);
  return part.map((sample, at) => sample * gain(at));
}

/** @param {Int16Array} pcm */
export function toWav(pcm) {
  const words = (...values) => Uint32Array.from(values);
  const halves = (...values) => Uint16Array.from(values);
  const format = [words(16), halves(1, 1), words(SAMPLE_RATE, SAMPLE_RATE * 2), halves(2, 16)];
  const body = ["WAVEfmt ", ...format, "data", words(pcm.byteLength), pcm];
  return new Blob(["RIFF", words(36 + pcm.byteLength), ...body], { type: "audio/wav" });
}

/** From 0 in a quiet room to 1 for a loud voice. @param {Int16Array} pcm */
export function loudness(pcm) {
  const power = pcm.reduce((sum, sample) => sum + (sample / FULL_SCALE) ** 2, 0) / pcm.length;
  return Math.min(Math.max((10 * Math.log10(power) + 55) / 40, 0), 1);
}
