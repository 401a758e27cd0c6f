/** Runs on the audio thread, and posts the microphone's sound in chunks of PCM. */

import { CHUNK_SAMPLES, FULL_SCALE, SAMPLE_RATE } from "./pcm.js";
import { Resampler } from "./resampler.js";

class Capture extends AudioWorkletProcessor {
  #resampler = new Resampler(sampleRate, SAMPLE_RATE);
  #chunk = new Int16Array(CHUNK_SAMPLES);
  #filled = 0;
  #running = true;

  constructor() {
    super();
    this.port.onmessage = () => {
      this.#running = false;
    };
  }

  #add = (sample) => {
    const scaled = Math.round(sample * FULL_SCALE);
    this.#chunk[this.#filled++] = Math.max(-FULL_SCALE, Math.min(scaled, FULL_SCALE - 1));
    if (this.#filled === CHUNK_SAMPLES) {
      this.port.postMessage(this.#chunk);
      this.#filled = 0;
    }
  };

  /** @param {Float32Array[][]} inputs */
  process([[mono]]) {
    if (mono) this.#resampler.push(mono, this.#add);
    return this.#running;
  }
}

registerProcessor("capture", Capture);
