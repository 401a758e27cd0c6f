/** Plays one sound at a time: a recording, or a melody as a hum. */

import { toHz } from "../voice.js";
import { audioContext } from "./context.js";
import { FULL_SCALE, SAMPLE_RATE } from "./pcm.js";

const PEAK = 0.8;
const MAX_GAIN = 10;
const HUM_HARMONICS = [0, 1, 0.7, 0.45, 0.3, 0.16, 0.08]; // Phones cannot play a low fundamental.
const HUM_VOLUME = 0.35;
const FADE_S = 0.012;

/** @type {AudioScheduledSourceNode|undefined} */
let sounding;

export function silence() {
  sounding?.stop();
  sounding = undefined;
}

/**
 * Play samples at a comfortable volume. Resolves when they end or are silenced.
 * @param {Int16Array} pcm
 */
export function play(pcm) {
  const context = audioContext();
  const peak = pcm.reduce((highest, sample) => Math.max(highest, Math.abs(sample)), 1);
  const scale = Math.min(PEAK / peak, MAX_GAIN / FULL_SCALE);
  const buffer = context.createBuffer(1, Math.max(pcm.length, 1), SAMPLE_RATE);
  buffer.getChannelData(0).set(Float32Array.from(pcm, (sample) => sample * scale));
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  return start(source);
}

/**
 * Hum contours in a speaker's range. Resolves when they end or are silenced.
 * @param {import("../types.js").Contour[]} contours
 * @param {import("../types.js").VoiceProfile} voice
 */
export function hum(contours, voice) {
  const context = audioContext();
  const periodicWave = new PeriodicWave(context, { imag: HUM_HARMONICS });
  const source = new OscillatorNode(context, { periodicWave });
  const volume = new GainNode(context, { gain: 0 });
  source.connect(volume).connect(context.destination);

  const origin = context.currentTime + 0.08;
  for (const { start_s, end_s, levels } of contours) {
    for (const [index, level] of levels.entries()) {
      if (level === null) continue;
      const at = origin + start_s + ((end_s - start_s) * index) / Math.max(levels.length - 1, 1);
      source.frequency.linearRampToValueAtTime(toHz(voice, level), at);
    }
    volume.gain.setTargetAtTime(HUM_VOLUME, origin + start_s, FADE_S);
    volume.gain.setTargetAtTime(0, origin + end_s - 2 * FADE_S, FADE_S);
  }
  const ended = start(source);
  source.stop(origin + contours.at(-1).end_s + 0.1);
  return ended;
}

/** @param {AudioScheduledSourceNode} source */
function start(source) {
  silence();
  sounding = source;
  source.start();
  return new Promise((resolve) => source.addEventListener("ended", resolve));
}
