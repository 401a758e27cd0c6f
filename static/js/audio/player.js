/** Plays one sound at a time: speech, or a melody that has no words. */

import { toHz } from "../voice.js";
import { audioContext } from "./context.js";
import { makeWayForSound } from "./microphone.js";
import { CHUNK_SAMPLES, FULL_SCALE, SAMPLE_RATE } from "./pcm.js";

const PEAK = 0.8;
const MAX_GAIN = 10;
const HUM_HARMONICS = [0, 1, 0.7, 0.45, 0.3, 0.16, 0.08]; // Phones cannot play a low fundamental.
const HUM_VOLUME = 0.35;
const FADE_S = 0.012;
// A chunk from the microphone holds sound from before it arrives.
const ECHO_MS = 200 + (1000 * CHUNK_SAMPLES) / SAMPLE_RATE;

/** @type {AudioScheduledSourceNode|undefined} */
let sounding;
let turn = 0;
let quietAt = 0;

/** Stop what is playing, and drop what is still loading. */
export function silence() {
  turn++;
  sounding?.stop();
  release(sounding);
}

/** Whether the last sound has left the speaker and died away, so a microphone cannot hear it. */
export function isQuiet() {
  return !sounding && performance.now() >= quietAt;
}

/**
 * Play something once it has loaded, unless a recording or another sound has begun since.
 * @template T
 * @param {Promise<T>} loading
 * @param {(loaded: T) => Promise<void>} sound
 */
export async function whenLoaded(loading, sound) {
  audioContext();
  silence();
  const asked = turn;
  const loaded = await loading;
  if (turn === asked) await sound(loaded);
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
 * @param {import("../types.js").Contour[]} melody
 * @param {import("../types.js").VoiceProfile} voice
 * @param {number} [rate] Below 1 is slower, at the same pitch.
 */
export function hum(melody, voice, rate = 1) {
  const contours = melody.map(({ start_s, end_s, levels }) => {
    return { start_s: start_s / rate, end_s: end_s / rate, levels };
  });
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
async function start(source) {
  silence();
  makeWayForSound();
  sounding = source;
  source.start();
  await new Promise((resolve) => source.addEventListener("ended", resolve));
  release(source);
}

function release(sound) {
  if (!sound || sound !== sounding) return;
  sounding = undefined;
  quietAt = performance.now() + ECHO_MS + 1000 * (audioContext().outputLatency ?? 0);
}
