/** A dialogue: the voice says the other parts, and the studio records each of the learner's lines. */

import { fetchPrompt } from "../api.js";
import { keepAwake } from "../awake.js";
import { notice, settle } from "../elements.js";
import { _ } from "../i18n.js";
import { Model } from "../model.js";
import { verdictMark, worstVerdict } from "../result.js";
import { Studio } from "../studio.js";

/** A line that is unsure, or cannot be judged, is asked for once more. */
const TRIES = 2;
const GLANCE_MS = 1000;
const READING_MS = 2500;

const find = (selector) => document.querySelector(selector);
const list = find("#lines");
const lines = [...list.children];
const partMenu = find("#part");
const { set } = list.dataset;
/** @type {Record<number, import("../types.js").Verdict>} */
const ticks = JSON.parse(list.dataset.ticks);
/** @type {Map<number, Model>} */
const models = new Map();

/** The line from which Start goes on. */
let at = Number(list.dataset.line);
/** The learner's line that is in the studio. */
let shown = -1;
let tries = 0;
let playing = false;
/** Whatever was planned goes ahead only if this has not changed since. */
let plan = 0;

const isOwn = (line) => line.dataset.speaker === partMenu.value;
/** The learner's first line from this one on, or the number of lines if they have no more. */
const ownFrom = (first) => {
  const found = lines.findIndex((line, index) => index >= first && isOwn(line));
  return found < 0 ? lines.length : found;
};

const studio = new Studio(find(".studio"), {
  onStep(by) {
    const earlier = lines.findLastIndex((line, index) => index < shown && isOwn(line));
    go(by > 0 ? shown + 1 : Math.max(earlier, 0), { play: playing || by > 0 });
  },
  onRecord() {
    plan++;
    setPlaying(true);
    moveTo(shown);
    modelOf(shown + 1); // So that the answer is ready.
  },
  onInterrupt: pause,
  onOutcome({ ref }, outcome) {
    const verdict = outcome.status === "scored" ? worstVerdict(outcome) : null;
    if (verdict && (verdict !== "unsure" || !ticks[ref.item])) ticks[ref.item] = verdict;
    markLines();
    const settled = verdict && verdict !== "unsure";
    if (playing && !settled && ++tries < TRIES) return later(READING_MS, () => studio.record());
    at = ref.item + 1;
    keepInAddress();
    // After a miss there is advice to read, and they choose whether to try again.
    if (playing && verdict === "correct") later(GLANCE_MS, () => go(at, { play: true }));
    else pause();
  },
});

function later(ms, act) {
  const planned = ++plan;
  setTimeout(() => planned === plan && act(), ms);
}

function modelOf(item) {
  if (lines[item] && !models.has(item)) models.set(item, new Model({ ref: { set, item } }));
  return models.get(item);
}

/** Show the learner's next line. With `play`, the voice leads up to it and recording starts. */
async function go(first, { play }) {
  const planned = ++plan;
  const own = ownFrom(first);
  studio.halt();
  setPlaying(play);
  find("#error").replaceChildren();
  try {
    const prompt = own < lines.length && (await fetchPrompt(set, own));
    if (planned !== plan) return;
    if (prompt) show(prompt);
    moveTo(first);
    for (let line = first; play && line < own; line++) {
      moveTo(line);
      const played = await modelOf(line).play();
      if (planned !== plan) return;
      if (!played) throw new Error(await modelOf(line).label());
    }
    if (play && prompt) studio.record();
    else if (play) finish();
  } catch (error) {
    if (planned !== plan) return;
    pause();
    find("#error").replaceChildren(notice(error.message));
  }
}

function show(prompt) {
  shown = prompt.ref.item;
  tries = 0;
  find("#ending").hidden = true;
  find(".studio").hidden = false;
  studio.show(prompt, { steps: true });
}

function moveTo(index) {
  at = index;
  keepInAddress();
  for (const line of lines) line.firstElementChild.setAttribute("aria-current", line === lines[at]);
  if (!lines[at]) return;
  // Not scrollIntoView, which would move the whole page on a phone.
  list.scrollTop = lines[at].offsetTop - list.clientHeight / 2;
  const cue = lines.findLast((line, before) => before <= at && !isOwn(line));
  if (playing) find("#cue").replaceChildren(cue?.querySelector(".line").cloneNode(true) ?? "");
}

function keepInAddress() {
  history.replaceState(null, "", `?${new URLSearchParams({ part: partMenu.value, line: at })}`);
}

function markLines() {
  for (const [index, line] of lines.entries()) {
    line.classList.toggle("own", isOwn(line));
    line.querySelector(".verdict")?.remove();
    if (ticks[index]) line.firstElementChild.append(verdictMark(ticks[index], { wordless: true }));
  }
}

function setPlaying(on) {
  if (on !== playing) keepAwake(on);
  playing = on;
  find("#play").textContent = on ? _("Pause") : at ? _("Carry on") : _("Start");
}

function pause() {
  plan++;
  setPlaying(false);
}

function finish() {
  const own = [...lines.keys()].filter((index) => isOwn(lines[index]));
  const number = own.filter((index) => ticks[index] === "correct").length;
  const total = own.length;
  find("#tally").textContent = _("Your lines said rightly: %(number)s of %(total)s.", {
    number,
    total,
  });
  const allSaid = lines.every((line, index) => ticks[index] || !line.dataset.speaker);
  find("#parts-left")?.toggleAttribute("hidden", allSaid);
  at = 0;
  pause();
  moveTo(at);
  find(".studio").hidden = true;
  find("#ending").hidden = false;
  settle(find("#swap"));
  find("#ending h2").focus();
}

function takePart({ play }) {
  at = 0;
  markLines();
  go(0, { play });
}

function stop() {
  pause();
  studio.halt();
}

find("#play").addEventListener("click", () => (playing ? stop() : go(at, { play: true })));
partMenu.addEventListener("change", () => takePart({ play: false }));
find("#swap").addEventListener("click", () => {
  partMenu.selectedIndex = (partMenu.selectedIndex + 1) % partMenu.length;
  takePart({ play: true });
});
for (const [index, line] of lines.entries()) {
  line.firstElementChild.addEventListener("click", () => go(index, { play: true }));
}
document.addEventListener("visibilitychange", () => document.hidden && stop());

markLines();
if (ownFrom(at) === lines.length) at = 0;
go(at, { play: false });
