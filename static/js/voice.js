/** The speaker's pitch range, as the server last gave it, and the five-level scale within it. */

import { request } from "./api.js";

/** @typedef {import("./types.js").VoiceProfile} VoiceProfile */

/**
 * @type {{reference_hz: number, middle_level: number, span_levels: number,
 *   unknown_voice: VoiceProfile}}
 */
const SCALE = JSON.parse(document.querySelector("meta[name=chao-scale]").content);

/** @type {VoiceProfile} For the live trace, until someone has spoken. */
export const UNKNOWN_VOICE = SCALE.unknown_voice;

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
export const toLevel = (voice, hz) => {
  const fromCentreSt = 12 * Math.log2(hz / SCALE.reference_hz) - voice.centre_st;
  return SCALE.middle_level + (SCALE.span_levels * fromCentreSt) / voice.span_st;
};
