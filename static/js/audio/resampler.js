const ZERO_CROSSINGS = 16;
const PHASES = 128;
const PASSBAND = 0.94;

/** Changes the rate of a stream, with a windowed sinc to keep hiss from folding into the voice. */
export class Resampler {
  #step;
  #reach;
  #kernels;
  #held;
  #filled;
  #position;

  /** @param {number} fromHz @param {number} toHz */
  constructor(fromHz, toHz) {
    this.#step = fromHz / toHz;
    const cutoff = PASSBAND / Math.max(this.#step, 1);
    const reach = Math.ceil(ZERO_CROSSINGS / cutoff);
    this.#kernels = Array.from({ length: PHASES + 1 }, (_, phase) =>
      Float32Array.from({ length: 2 * reach }, (_, tap) => {
        const x = Math.PI * (tap - reach + 1 - phase / PHASES);
        return (x ? Math.sin(cutoff * x) / x : cutoff) * (0.5 + 0.5 * Math.cos(x / reach));
      }),
    );
    this.#reach = reach;
    this.#held = new Float32Array(2 * reach);
    this.#filled = reach - 1;
    this.#position = 0;
  }

  /**
   * @param {Float32Array} samples
   * @param {(sample: number) => void} emit Called for each sample at the new rate.
   */
  push(samples, emit) {
    if (this.#filled + samples.length > this.#held.length) {
      const larger = new Float32Array(2 * this.#reach + samples.length);
      larger.set(this.#held);
      this.#held = larger;
    }
    const held = this.#held;
    held.set(samples, this.#filled);
    this.#filled += samples.length;

    let first = Math.floor(this.#position);
    while (first + 2 * this.#reach <= this.#filled) {
      const kernel = this.#kernels[Math.round((this.#position - first) * PHASES)];
      let sum = 0;
      for (let tap = 0; tap < kernel.length; tap++) sum += kernel[tap] * held[first + tap];
      emit(sum);
      this.#position += this.#step;
      first = Math.floor(this.#position);
    }
    held.copyWithin(0, first, this.#filled);
    this.#filled -= first;
    this.#position -= first;
  }
}
