/** The model for a sound of pitch play, which has no word: the built-in voice sings it. */

import { request } from "../api.js";
import { fromBase64, SAMPLE_RATE } from "../audio/pcm.js";
import { play, whenLoaded } from "../audio/player.js";

export class Song {
  #path;

  /** @param {string} name @param {import("./types.js").VoiceProfile} range */
  constructor(name, range) {
    this.#path = `games/sounds/${name}?centre_st=${Math.round(range.centre_st)}`;
  }

  /** As `Model.play`. */
  async play({ onStart }) {
    const loading = request(this.#path).catch(() => null);
    await whenLoaded(loading, async (sung) => {
      if (!sung) return;
      const pcm = fromBase64(sung.pcm);
      const ended = play(pcm);
      onStart({ seconds: pcm.length / SAMPLE_RATE });
      await ended;
    });
    return Boolean(await loading);
  }
}
