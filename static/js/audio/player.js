/** Plays one sound at a time, and knows when the room is quiet again. */

import { audioContext } from "./context.js";
import { makeWayForSound } from "./microphone.js";
import { CHUNK_SAMPLES, FULL_SCALE, SAMPLE_RATE } from "./pcm.js";

const PEAK = 0.8;
const MAX_GAIN = 10;
// A chunk from the microphone holds sound from before it arrives.
const ECHO_MS = 200 + (1000 * CHUNK_SAMPLES) / SAMPLE_RATE;

/** @type {AudioBufferSourceNode|undefined} */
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
export async function play(pcm) {
  const context = audioContext();
  const peak = pcm.reduce((highest, sample) => Math.max(highest, Math.abs(sample)), 1);
  const scale = Math.min(PEAK / peak, MAX_GAIN / FULL_SCALE);
  const buffer = context.createBuffer(1, Math.max(pcm.length, 1), SAMPLE_RATE);
  buffer.getChannelData(0).set(Float32Array.from(pcm, (sample) => sample * scale));
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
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
