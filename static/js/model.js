/** The best sound there is of a prompt: a recording, the device's own voice, or a hum. */

import { fetchVoices } from "./api.js";
import { fromBase64 } from "./audio/pcm.js";
import { hum, play, speak, whenLoaded } from "./audio/player.js";
import { _ } from "./i18n.js";
import { savedVoice, UNKNOWN_VOICE } from "./voice.js";

const SLOW_RATE = 0.55;
const SPEECH_RATE = 0.85;
const MANDARIN = /^(cmn|zh(?!.*(HK|MO|yue)))\b/i;
const NO_VOICES = { recording: null, speakable: "" };

/** A voice that is not local would send the word to its maker's server. */
function deviceVoice() {
  const voices = window.speechSynthesis?.getVoices() ?? [];
  const usable = voices.filter(
    ({ lang, localService }) => localService && MANDARIN.test(lang.replaceAll("_", "-")),
  );
  return usable.find(({ lang }) => /CN/.test(lang)) ?? usable[0];
}
deviceVoice(); // Browsers list their voices only some time after the first request.

export class Model {
  #prompt;
  #options;
  #normal;

  /**
   * @param {Pick<import("./types.js").Prompt, "ref"|"melody">} prompt
   * @param {object} [options]
   * @param {boolean} [options.synthetic] False rules out the device's voice, which nothing checks.
   * @param {import("./types.js").VoiceProfile} [options.range] For the hum; else the speaker's own.
   */
  constructor(prompt, { synthetic = true, range } = {}) {
    this.#prompt = prompt;
    this.#options = { synthetic, range };
    this.#normal = this.#load(false);
  }

  /** What will be heard, with its credit. */
  async label() {
    return this.#best(await this.#normal, 1).label;
  }

  /** Resolves when it ends or is silenced. Slow playback keeps the pitch. */
  play({ slow = false } = {}) {
    const loading = slow ? this.#load(true) : this.#normal;
    return whenLoaded(loading, (voices) => this.#best(voices, slow ? SLOW_RATE : 1).sound());
  }

  /** The hum needs no server, so there is always something to hear. */
  #load(slow) {
    return fetchVoices(this.#prompt, slow).catch(() => NO_VOICES);
  }

  /** @param {import("./types.js").Voices} voices @param {number} rate */
  #best({ recording, speakable }, rate) {
    if (recording) {
      const labels = {
        teacher: _("Model: your teacher, %(credit)s.", recording),
        own: _("Model: your own recording."),
        native: _("Model: a native speaker, %(credit)s.", recording),
      };
      return { label: labels[recording.kind], sound: () => play(fromBase64(recording.pcm)) };
    }
    const voice = this.#options.synthetic && speakable && deviceVoice();
    if (voice) {
      return {
        label: _("Model: this device’s synthetic voice."),
        sound: () => speak(speakable, voice, SPEECH_RATE * rate),
      };
    }
    const range = this.#options.range ?? savedVoice() ?? UNKNOWN_VOICE;
    return {
      label: _("Model: the melody, hummed."),
      sound: () => hum(this.#prompt.melody, range, rate),
    };
  }
}
