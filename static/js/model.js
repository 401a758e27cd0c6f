/** The model of a prompt: a teacher's or a native's recording, or else the built-in voice. */

import { fetchModel } from "./api.js";
import { excerpt, fromBase64, SAMPLE_RATE } from "./audio/pcm.js";
import { play, whenLoaded } from "./audio/player.js";
import { _ } from "./i18n.js";

/** @type {Record<"woman"|"man"|"child", import("./types.js").VoiceProfile>} Built-in ranges. */
export const VOICES = JSON.parse(document.querySelector("meta[name=built-in-voices]").content);

export class Model {
  #prompt;
  #range;
  /** @type {Record<string, Promise<import("./types.js").ModelRecording|Error>>} By speed. */
  #loads = {};
  /** The load that was asked for last. */
  #latest;

  /**
   * @param {Pick<import("./types.js").Prompt, "ref">} prompt
   * @param {{range?: {centre_st: number, span_st: number}}} [options] For the built-in voice.
   */
  constructor(prompt, { range } = {}) {
    this.#prompt = prompt;
    this.#range = range && { centre_st: range.centre_st, span_st: range.span_st };
    this.#load("normal");
  }

  /** Whose voice it is, or null if it could not be loaded. */
  async kind() {
    return (await this.#latest).kind ?? null;
  }

  /** Whose voice it is, in words, or why there is no sound. */
  async label() {
    const recording = await this.#latest;
    if (recording instanceof Error) return recording.message;
    return {
      teacher: _("Model: your teacher, %(credit)s.", recording),
      own: _("Model: your own recording."),
      native: _("Model: a native speaker, %(credit)s.", recording),
      "built-in": _("Model: the built-in voice."),
    }[recording.kind];
  }

  /**
   * Play it, and wait until it ends or is silenced.
   * @param {object} [options]
   * @param {boolean} [options.slow] Slow speech keeps its pitch.
   * @param {{start: number, end: number}} [options.syllables] Only these, if their times are known.
   * @param {(sound: {seconds: number, times_s: number[][]|null}) => void} [options.onStart]
   * @returns {Promise<boolean>} Whether it could be loaded.
   */
  async play({ slow = false, syllables, onStart } = {}) {
    const loading = this.#load(slow ? "slow" : "normal");
    await whenLoaded(loading, async ({ pcm: base64, times_s }) => {
      if (!base64) return;
      const whole = fromBase64(base64);
      const times = syllables ? times_s?.slice(syllables.start, syllables.end) : null;
      const pcm = times ? excerpt(whole, times[0][0], times.at(-1)[1]) : whole;
      const ended = play(pcm);
      onStart?.({ seconds: pcm.length / SAMPLE_RATE, times_s: times ? null : times_s });
      await ended;
    });
    return !((await loading) instanceof Error);
  }

  /** A failure is not kept, so the next playing asks again. */
  #load(speed) {
    this.#loads[speed] ??= fetchModel(this.#prompt, { speed, ...this.#range }).catch((error) => {
      delete this.#loads[speed];
      return error;
    });
    this.#latest = this.#loads[speed];
    return this.#latest;
  }
}
