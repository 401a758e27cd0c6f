/** Long work on the server, a step for each request, with its progress. Then the page reloads. */

import { request } from "../api.js";
import { notice } from "../elements.js";
import { _ } from "../i18n.js";

const STEP_TIMEOUT_MS = 60_000;

async function finish(/** @type {HTMLProgressElement} */ bar) {
  try {
    while (bar.value < bar.max) {
      const { left } = await request(bar.dataset.work, { method: "POST" }, STEP_TIMEOUT_MS);
      bar.value = bar.max - left;
    }
    location.reload();
  } catch (error) {
    const failure = notice(error.message, { actions: [[_("Try again"), () => location.reload()]] });
    failure.role = "alert";
    bar.replaceWith(failure);
  }
}

for (const bar of document.querySelectorAll("progress[data-work]")) finish(bar);
