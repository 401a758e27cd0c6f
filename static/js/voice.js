/** A guest's pitch range, kept in this browser, and the five-level scale within it. */

/** @typedef {import("./types.js").VoiceProfile} VoiceProfile */

const KEY = "tonetrace.voice";

/** @type {VoiceProfile} For the hum and the live trace, until someone has spoken. */
export const UNKNOWN_VOICE = { centre_st: 9, span_st: 11, syllables: 0 };

/** @type {VoiceProfile|null} Stands in where the browser forbids storage. */
let unsaved = null;

/** @returns {VoiceProfile|null} */
export function savedVoice() {
  try {
    const voice = JSON.parse(localStorage.getItem(KEY));
    return Object.keys(UNKNOWN_VOICE).every((key) => Number.isFinite(voice?.[key])) ? voice : null;
  } catch {
    return unsaved;
  }
}

/** @param {VoiceProfile|null} voice */
export function saveVoice(voice) {
  try {
    localStorage.setItem(KEY, JSON.stringify(voice));
  } catch {
    unsaved = voice;
  }
}

/** @type {(voice: VoiceProfile, hz: number) => number} */
export const toLevel = (voice, hz) =>
  3 + (4 * (12 * Math.log2(hz / 100) - voice.centre_st)) / voice.span_st;

/** @type {(voice: VoiceProfile, level: number) => number} */
export const toHz = (voice, level) =>
  100 * 2 ** ((voice.centre_st + ((level - 3) * voice.span_st) / 4) / 12);
