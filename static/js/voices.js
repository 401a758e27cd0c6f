/** Follows each installation of voices, and shows the page afresh when one ends. */

import { request } from "./api.js";
import { _ } from "./i18n.js";

const POLL_MS = 1000;
const bars = [...document.querySelectorAll("progress[data-voice]")];

function show(underWay) {
  for (const bar of bars) {
    const state = underWay[bar.dataset.voice];
    if (!state) return location.reload();
    bar.max = state.total || 1;
    bar.value = state.tried;
    const count = document.querySelector(`#count-${bar.dataset.voice}`);
    count.textContent = _("Recordings installed: %(installed)s", state);
  }
}

async function poll() {
  await request("voices/progress").then(show, console.warn);
  setTimeout(poll, POLL_MS);
}

if (bars.length) poll();
