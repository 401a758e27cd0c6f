/** The progress page: replay a stored recording, one at a time. */

import { _ } from "../i18n.js";

const audio = new Audio();
const errorBox = document.querySelector("#replay-error");
const buttons = document.querySelectorAll("[data-audio]");

/** @param {Element} [playing] */
function mark(playing) {
  for (const button of buttons) button.setAttribute("aria-pressed", button === playing);
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    const wasPlaying = button.getAttribute("aria-pressed") === "true";
    audio.pause();
    errorBox.textContent = "";
    mark(wasPlaying ? undefined : button);
    if (wasPlaying) return;
    audio.src = button.dataset.audio;
    audio.play().catch((error) => {
      if (error.name === "AbortError") return; // Another button was pressed first.
      mark();
      errorBox.textContent = _("That recording could not be played. Check your connection.");
    });
  });
}
audio.addEventListener("ended", () => mark());
