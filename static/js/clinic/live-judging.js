/** Judging with one key while recording. A key belongs to the latest turn, until the next begins. */

import { post } from "./page.js";

export class LiveJudgement {
  #syllables;
  #keys = "";
  #token;
  #onSaved;
  #onError;
  #sending = Promise.resolve();

  /** @param {number} syllables @param {() => void} onSaved @param {(error: Error) => void} onError */
  constructor(syllables, onSaved, onError) {
    this.#syllables = syllables;
    this.#onSaved = onSaved;
    this.#onError = onError;
  }

  /** One key for each syllable. A further key starts again, which mends a slip. */
  press(/** @type {string} */ tone) {
    if (this.#keys.length === this.#syllables) this.#keys = "";
    if (tone === "5" && !this.#keys) return; // No word starts with a neutral tone.
    this.#keys += tone;
    this.#save();
  }

  /** The take is stored, under this id. */
  attach(/** @type {string} */ token) {
    this.#token = token;
    this.#save();
  }

  #save() {
    const heard = this.#keys;
    if (!this.#token || heard.length < this.#syllables) return;
    this.#sending = this.#sending
      .then(() => post(`tokens/${this.#token}/heard`, { heard }))
      .then(this.#onSaved, this.#onError);
  }
}
