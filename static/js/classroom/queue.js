/** Marking recordings in turn: each plays as it is shown, and Enter keeps the verdicts. */

import { request, Unreachable } from "../api.js";
import { fromBase64 } from "../audio/pcm.js";
import { play, silence } from "../audio/player.js";
import { ContourChart } from "../chart.js";
import { notice } from "../elements.js";
import { _ } from "../i18n.js";
import { onShortcut } from "../keys.js";
import { Model } from "../model.js";
import { promptLines } from "../prompt.js";
import { spokenPart } from "../studio.js";
import { VerdictPicker } from "./verdict-picker.js";

const STALE = 409;

const find = (selector) => document.querySelector(selector);
const ids = JSON.parse(find("#queue").dataset.answers);
const chart = new ContourChart(find(".chart-frame"));
const picker = new VerdictPicker(find("#syllables"));
const marked = new Set();
/** @type {Map<string, string>} Comments typed and not yet saved, by their recording. */
const drafts = new Map();

let at = 0;
/** The answer on show, or null at the end. */
let answer = null;
/** @type {{id?: string, answer?: Promise<object|null>}} The next, fetched while this one plays. */
let ahead = {};
let isBusy = false;

/** One step at a time, so that a second Enter cannot mark a recording that was never shown. */
async function inTurn(step) {
  if (isBusy) return;
  isBusy = true;
  try {
    const remark = await step();
    find("#trouble").replaceChildren(remark ?? "");
  } catch (error) {
    const again = [_("Try again"), () => inTurn(step)];
    const skip = [_("Skip this recording"), () => inTurn(() => show(at + 1))];
    const actions = [error instanceof Unreachable ? again : skip];
    find("#trouble").replaceChildren(notice(error.message, { actions }));
  }
  isBusy = false;
}

async function show(index) {
  silence();
  at = Math.min(Math.max(index, 0), ids.length);
  answer = null;
  const [id, nextId] = ids.slice(at);
  try {
    if (id) answer = (ahead.id === id && (await ahead.answer)) || (await request(`answers/${id}`));
  } finally {
    find("#queue").hidden = !answer;
    find("#finished").hidden = Boolean(id);
  }
  ahead = nextId ? { id: nextId, answer: request(`answers/${nextId}`).catch(() => null) } : {};
  if (answer) draw();
  else finish();
}

function draw() {
  const { prompt, outcome } = answer;
  const about = [
    _("Try %(number)s", answer),
    answer.late && _("Late"),
    answer.uploaded && _("Uploaded file"),
    answer.verdicts && _("Marked by you"),
  ];
  const notes = [
    answer.second_look && notice(answer.question, { title: _("Second look wanted") }),
    outcome.reason && notice(outcome.reason, { title: _("The scorer could not judge it") }),
  ];
  find("#student").textContent = answer.student;
  find("#about").textContent = about.filter(Boolean).join(" · ");
  find("#word").replaceChildren(...promptLines({ ...prompt, picture: null, meaning: "" }));
  find("#notes").replaceChildren(...notes.filter(Boolean));
  find("#comment").value = drafts.get(ids[at]) ?? answer.comment;
  const position = { number: at + 1, total: ids.length };
  find("#position").textContent = _("%(number)s of %(total)s", position);
  find("#previous").disabled = at === 0;
  find("#play").disabled = !answer.pcm;
  picker.show(answer);
  if (outcome.status === "scored") chart.showOutcome(prompt, outcome);
  else chart.showTarget(prompt);
  find("#student").focus({ preventScroll: true });
  find("#queue").scrollIntoView({ block: "nearest" });
  replay();
}

function finish() {
  find("#tally").textContent = marked.size
    ? _("You marked %(count)s.", { count: marked.size })
    : "";
  find("#finished h2").focus();
}

function replay() {
  if (answer.pcm) play(spokenPart(fromBase64(answer.pcm), answer.outcome));
}

async function save() {
  if (!answer) return show(at);
  const comment = find("#comment").value;
  const body = new URLSearchParams({ ...picker.value, comment, seen: answer.seen });
  try {
    const { waiting } = await request(`answers/${ids[at]}`, { method: "POST", body });
    // The mark may have made another try the one that counts, and nobody has heard that yet.
    ids.splice(at + 1, 0, ...waiting.filter((id) => !ids.includes(id)));
  } catch (error) {
    if (error.status !== STALE) throw error;
    const shown = answer.comment;
    await show(at);
    if (answer.comment !== shown) find("#comment").value = answer.comment;
    return notice(error.message);
  }
  marked.add(ids[at]);
  drafts.delete(ids[at]);
  await show(at + 1);
}

const step = (by) => inTurn(() => show(at + by));
const playModel = () => new Model(answer.prompt).play();

find("#mark").addEventListener("submit", (event) => {
  event.preventDefault();
  if (picker.value) inTurn(save);
  else find("#trouble").replaceChildren(notice(_("Give every syllable a verdict.")));
});
const CLICKS = { play: replay, model: playModel, previous: () => step(-1), skip: () => step(1) };
for (const [id, act] of Object.entries(CLICKS)) {
  find(`#${id}`).addEventListener("click", ({ detail }) => {
    // After a mouse click, Enter should save and not press the same button again.
    if (detail > 0) find("#student").focus({ preventScroll: true });
    act();
  });
}
find("#comment").addEventListener("input", ({ target }) => drafts.set(ids[at], target.value));
find("#comment").addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Escape" && !isComposing) find("#student").focus();
});

const KEYS = {
  Enter: () => find("#mark").requestSubmit(),
  " ": replay,
  ArrowUp: () => picker.move(-1),
  ArrowDown: () => picker.move(1),
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  m: playModel,
  n: () => find("#comment").focus(),
  ...Object.fromEntries([..."cfw"].map((key) => [key, () => picker.give(key)])),
  ...Object.fromEntries([..."12345"].map((key) => [key, () => picker.hear(key)])),
};

/** Whether the element that has the focus has its own use for the key. */
function isTaken(key, focused) {
  if (key.startsWith("Arrow")) return focused.closest("input, .scroller");
  return [" ", "Enter"].includes(key) && focused.closest("a, button");
}

onShortcut((key, event) => {
  const applies = key in KEYS && (answer || key === "ArrowLeft");
  if (!applies || isTaken(key, event.target)) return;
  event.preventDefault();
  if (!event.repeat) KEYS[key]();
});

step(0);
