/** The speaker's pitch range, as the server last gave it, and the five-level scale within it. */

import { request } from "./api.js";

/** @typedef {import("./types.js").VoiceProfile} VoiceProfile */

/** @type {VoiceProfile} For the hum and the live trace, until someone has spoken. */
export const UNKNOWN_VOICE = { centre_st: 9, span_st: 11, syllables: 0 };

/** @type {VoiceProfile|null} */
let known = JSON.parse(document.querySelector("meta[name=voice]").content);

export const savedVoice = () => known;

/** @param {VoiceProfile|null} voice */
export function saveVoice(voice) {
  known = voice;
}

export async function forgetVoice() {
  await request("voice", { method: "DELETE" });
  known = null;
}

/** @type {(voice: VoiceProfile, hz: number) => number} */
export const toLevel = (voice, hz) =>
  3 + (4 * (12 * Math.log2(hz / 100) - voice.centre_st)) / voice.span_st;

/** @type {(voice: VoiceProfile, level: number) => number} */
export const toHz = (voice, level) =>
  100 * 2 ** ((voice.centre_st + ((level - 3) * voice.span_st) / 4) / 12);
