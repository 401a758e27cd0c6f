/** The two-minute check: once the first item is recorded, each of the others follows by itself. */

import { fetchPrompt } from "../api.js";
import { notice } from "../elements.js";
import { _ } from "../i18n.js";
import { worstVerdict } from "../result.js";
import { Studio } from "../studio.js";

const TRIES = 2;
const GLANCE_MS = 1300;
const READING_MS = 2500;

const find = (selector) => document.querySelector(selector);
const about = find("#check").dataset;
const bar = find("#check progress");

let at = 0;
let tries = 0;
/** Whether to record without being asked. The speaker's own Record turns it on. */
let flowing = false;
/** Whatever was planned goes ahead only if this has not changed since. */
let plan = 0;

const studio = new Studio(find(".studio"), {
  onStep: () => {},
  onRecord() {
    flowing = true;
    plan++;
  },
  onInterrupt() {
    flowing = false;
  },
  onOutcome(_prompt, outcome) {
    const settled = outcome.status === "scored" && worstVerdict(outcome) !== "unsure";
    if (settled || ++tries >= TRIES) later(GLANCE_MS, () => show(at + 1));
    else later(READING_MS, ask);
  },
});

function later(ms, act) {
  const planned = ++plan;
  setTimeout(() => planned === plan && act(), ms);
}

async function ask() {
  const planned = plan;
  if (flowing && "modelFirst" in about) await studio.sound("model");
  if (flowing && planned === plan) studio.record();
}

async function show(index) {
  const planned = ++plan;
  studio.halt();
  if (index >= bar.max) return find("#finish").requestSubmit();
  try {
    const prompt = await fetchPrompt(about.set, index);
    if (planned !== plan) return;
    at = bar.value = index;
    tries = 0;
    find("#count").textContent = _("%(number)s of %(total)s", { number: at + 1, total: bar.max });
    find("#error").replaceChildren();
    studio.show(prompt, { steps: false });
    ask();
  } catch (error) {
    const actions = [[_("Try again"), () => show(index)]];
    find("#error").replaceChildren(notice(error.message, { actions }));
  }
}

find("#skip").addEventListener("click", () => show(at + 1));
show(Number(about.place));
