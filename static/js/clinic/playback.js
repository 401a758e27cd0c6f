/** Playing stretches of a token, and the keys for saying what was heard. */

import { request } from "../api.js";
import { fromBase64, SAMPLE_RATE } from "../audio/pcm.js";
import { play, whenLoaded } from "../audio/player.js";
import { notice } from "../elements.js";
import { onShortcut } from "../keys.js";

const buttons = [...document.querySelectorAll("[data-play]")];
const groups = [...document.querySelectorAll(".tone-choices")];
/** @type {Promise<Int16Array>|undefined} */
let loading;
let syllable = 0;

async function playPart({ dataset }) {
  loading ??= request(`clinic/tokens/${dataset.play}/audio`).then(({ pcm }) => fromBase64(pcm));
  const part = (pcm) => pcm.subarray(dataset.start * SAMPLE_RATE, dataset.end * SAMPLE_RATE);
  try {
    await whenLoaded(loading, (pcm) => play(part(pcm)));
  } catch (error) {
    loading = undefined;
    document.querySelector("h1").after(notice(error.message));
  }
}

for (const button of buttons) button.addEventListener("click", () => playPart(button));
if (buttons[0]?.hasAttribute("data-at-once")) playPart(buttons[0]);

onShortcut((key) => {
  if (key === "p") buttons[0]?.click();
  if (key === "u") document.querySelector("[data-undo]")?.click();
  const choice = /^\d$/.test(key) && groups[syllable]?.querySelector(`[value="${key}"]`);
  if (!choice) return;
  choice.checked = true;
  syllable = (syllable + 1) % groups.length;
  document.querySelector("[data-save]").focus();
});
