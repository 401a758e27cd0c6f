/**
 * Takes one attempt at a time from the microphone or a file to its verdict. It has no markup.
 *
 * The audio is kept until the verdict comes. If the socket fails it goes by HTTP, under the same
 * id, and if that fails too the recorder holds it and keeps trying.
 */

import { postAttempt, Unreachable } from "./api.js";
import { capture } from "./audio/microphone.js";
import { fromBase64, loudness, MAX_SAMPLES, SAMPLE_RATE, toWav } from "./audio/pcm.js";
import { isQuiet, silence } from "./audio/player.js";
import { Stream } from "./stream.js";

const RETRY_MS = 4000;

/**
 * @typedef {import("./types.js").Prompt} Prompt
 * @typedef {"idle"|"opening"|"listening"|"judging"|"holding"} State
 *
 * @typedef {object} Listeners
 * @property {(state: State) => void} onState
 * @property {(outcome: import("./types.js").Outcome, pcm: Int16Array) => void} onOutcome
 * @property {(error: Error) => void} onError The attempt is over, or held if the state says so.
 * @property {(progress: import("./types.js").Progress) => void} [onProgress]
 * @property {(loudness: number) => void} [onLoudness]
 * @property {() => void} [onOffline] Still listening, but with no trace and no automatic stop.
 *
 * @typedef {object} Take
 * @property {import("./types.js").Attempt} attempt
 * @property {Blob} [file]
 * @property {Int16Array} [pcm]
 * @property {Stream} [stream]
 * @property {() => void} [stopCapture]
 */

export class Recorder {
  /** @type {State} */
  state = "idle";
  /** @type {Take|null} Whatever finishes late checks that its take is still this one. */
  #take = null;
  #buffer = new Int16Array(MAX_SAMPLES);
  #filled = 0;
  #retry;
  #listeners;
  #brisk;

  /**
   * @param {Listeners} listeners
   * @param {{brisk?: boolean}} [options] `brisk` stops as soon as every syllable has been heard.
   */
  constructor(listeners, { brisk = false } = {}) {
    this.#brisk = brisk;
    this.#listeners = listeners;
    window.addEventListener("online", () => this.resend());
    window.addEventListener("beforeunload", (event) => {
      if (this.state === "holding") event.preventDefault();
    });
  }

  /** Call it from a tap or a key. @param {Prompt} prompt */
  async start(prompt) {
    const take = this.#begin(prompt);
    this.#filled = 0;
    this.#enter("opening");
    try {
      const stopCapture = await capture(
        (chunk) => this.#hear(take, chunk),
        (error) => this.#fail(take, error),
      );
      if (take === this.#take) take.stopCapture = stopCapture;
      else stopCapture();
    } catch (error) {
      this.#fail(take, error);
    }
  }

  /** Stop listening and have the recording judged. */
  async stop() {
    if (this.state !== "listening") return;
    const take = this.#take;
    this.#stopCapture();
    take.pcm = this.#buffer.slice(0, this.#filled);
    this.#enter("judging");
    const outcome = await take.stream.finish().catch(() => null);
    if (outcome) this.#succeed(take, outcome);
    else this.#post(take);
  }

  /** @param {Prompt} prompt @param {Blob} file */
  upload(prompt, file) {
    const take = this.#begin(prompt);
    take.file = file;
    this.#enter("judging");
    this.#post(take);
  }

  /** Try a held recording again now. */
  resend() {
    if (this.state === "holding") this.#post(this.#take);
  }

  /** Drop the attempt, whatever its state. */
  cancel() {
    clearTimeout(this.#retry);
    this.#stopCapture();
    this.#take?.stream?.cancel();
    this.#take = null;
    this.#enter("idle");
  }

  #begin(prompt) {
    this.cancel();
    silence();
    const attempt = {
      id: randomId(),
      prompt: prompt.ref,
      pinyin: prompt.target.pinyin,
      brisk: this.#brisk,
      utc_offset_min: -new Date().getTimezoneOffset(),
    };
    this.#take = { attempt };
    return this.#take;
  }

  #hear(take, chunk) {
    const { onProgress, onOffline, onLoudness } = this.#listeners;
    if (!take.stream) {
      // The model's sound must never be judged as the speaker's.
      if (!isQuiet()) return;
      this.#enter("listening");
      const follow = (progress) => {
        onProgress?.(progress);
        if (progress.finished) this.stop();
      };
      const broken = (refusal) => (refusal ? this.#fail(take, refusal) : onOffline?.());
      take.stream = new Stream(take.attempt, follow, broken);
    }
    this.#buffer.set(chunk, this.#filled);
    this.#filled += chunk.length;
    take.stream.send(chunk);
    onLoudness?.(loudness(chunk));
    if (this.#filled + chunk.length > MAX_SAMPLES) this.stop();
  }

  async #post(take) {
    if (take !== this.#take) return;
    clearTimeout(this.#retry);
    const audio = take.file ?? toWav(take.pcm);
    await postAttempt(take.attempt, audio, { live: !take.file }).then(
      (outcome) => this.#succeed(take, outcome),
      (error) => (error instanceof Unreachable ? this.#hold(take, error) : this.#fail(take, error)),
    );
  }

  #hold(take, error) {
    if (take !== this.#take) return;
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.resend(), RETRY_MS);
    if (this.state === "holding") return;
    this.#enter("holding");
    this.#listeners.onError(error);
  }

  #succeed(take, outcome) {
    if (take !== this.#take) return;
    this.cancel();
    const pcm = take.pcm ?? fromBase64(outcome.pcm);
    this.#listeners.onOutcome(outcome, pcm.subarray(outcome.offset_s * SAMPLE_RATE));
  }

  #fail(take, error) {
    if (take !== this.#take) return;
    this.cancel();
    this.#listeners.onError(error);
  }

  #stopCapture() {
    this.#take?.stopCapture?.();
    delete this.#take?.stopCapture;
  }

  #enter(state) {
    if (state === this.state) return;
    this.state = state;
    this.#listeners.onState(state);
  }
}

/** `crypto.randomUUID` is missing at an insecure address, where uploads must still work. */
function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
