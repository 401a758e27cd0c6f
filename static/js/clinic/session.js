/** Recording a visit's words. The microphone takes nothing until the adult gives the turn. */

import { request } from "../api.js";
import { fromBase64 } from "../audio/pcm.js";
import { play, silence, whenLoaded } from "../audio/player.js";
import { html, icon, notice } from "../elements.js";
import { _ } from "../i18n.js";
import { onShortcut } from "../keys.js";
import { Recorder } from "../recorder.js";
import { LiveJudgement } from "./live-judging.js";
import { Pace } from "./pace.js";
import { partsOf, post, written } from "./page.js";

/**
 * @typedef {object} Word
 * @property {string} characters
 * @property {string} phonetic
 * @property {number} syllables
 * @property {?string} picture
 * @property {?string} kept How its take was elicited, if it has one.
 * @property {Int16Array} [pcm]
 */

const root = document.getElementById("session");
const parts = partsOf(root);
const { visit } = root.dataset;
/** @type {Word[]} */
const words = JSON.parse(root.dataset.words);
const choices = [...root.querySelectorAll("[name=elicitation]")];
const word = () => words[pace.at];
const itemPath = (/** @type {Word} */ of) => `visits/${visit}/items/${words.indexOf(of)}`;
/** Words that have been played to the child, who can then only imitate them. */
const prompted = new Set();
/** @type {Word|undefined} The last one recorded. */
let latest;
/** @type {LiveJudgement|undefined} */
let judgement;
/** @type {object|undefined} Stands for the prompt that is playing. */
let prompting;

const elicitation = () => (prompted.has(word()) ? "imitated" : "named");

const recorder = new Recorder({
  onState: showState,
  onLoudness: (loudness) => root.style.setProperty("--loudness", loudness),
  onError: (error) => pace.complain(error),
  onOutcome({ id, reason, kept }, pcm) {
    if (kept) {
      latest = Object.assign(word(), { kept: elicitation(), pcm });
      judgement?.attach(id);
    }
    if (!reason) return pace.reward(nextToSay());
    parts.status.replaceChildren(notice(reason));
    showState();
  },
});

const pace = new Pace(
  parts,
  { at: Number(root.dataset.reached), total: words.length },
  { onStep: showWord, onFinish: showSummary, onLeave: leave },
);

function leave() {
  prompting = undefined;
  silence();
  recorder.cancel();
  parts.latest.hidden = !latest;
  if (!latest) return;
  parts.cue.replaceChildren(written(latest));
  for (const choice of choices) choice.checked = choice.value === latest.kept;
}

/** A word with no picture is played, and a friendly face listens for it. */
function showWord() {
  const { picture, kept, characters, phonetic } = word();
  const src = picture ?? parts.stimulus.dataset.listener;
  parts.stimulus.replaceChildren(html("img", { src, alt: characters || phonetic }));
  if (kept) parts.status.append(_("Recorded."));
  showState();
}

function showState() {
  const state = prompting ? "prompting" : recorder.state;
  const kept = word()?.kept;
  const [symbol, label] = {
    idle: kept ? ["next", _("Next")] : ["microphone", _("Child’s turn")],
    prompting: ["play", _("Wait…")],
    opening: ["microphone", _("Wait…")],
    listening: ["stop", _("Stop and go on")],
    judging: ["upload", _("Saving…")],
    holding: ["upload", _("Send again")],
  }[state];
  parts.stage.dataset.state = state;
  pace.label(icon(symbol), label);
  // A take on its way to the server must not be lost, or land on another word.
  const isSending = state === "judging" || state === "holding";
  parts.pause.disabled = isSending;
  parts.skip.disabled = isSending || Boolean(kept);
  parts.back.disabled = isSending || pace.at === 0;
  parts.hear.disabled = state !== "idle" || Boolean(kept);
  parts.redo.disabled = isSending || !(kept || latest || state === "listening");
}

function showSummary() {
  const skipped = words.filter(({ kept }) => !kept).length;
  const counts = { recorded: words.length - skipped, skipped };
  parts.summary.textContent = _("Recorded: %(recorded)s. Skipped: %(skipped)s.", counts);
  parts.again.hidden = !skipped;
}

function nextToSay(after = pace.at) {
  const next = words.findIndex(({ kept }, at) => at > after && !kept);
  return next < 0 ? words.length : next;
}

function record() {
  const noted = () => {
    if (!parts.status.querySelector(".notice")) parts.status.replaceChildren(_("Noted."));
  };
  judgement = new LiveJudgement(word().syllables, noted, (error) => pace.complain(error));
  parts.status.replaceChildren();
  recorder.start({ ref: { visit, item: pace.at, elicitation: elicitation() }, target: {} });
}

async function promptThenRecord() {
  const turn = {};
  prompting = turn;
  judgement = undefined;
  showState();
  try {
    await whenLoaded(request(`clinic/${itemPath(word())}/sound`), ({ pcm }) => {
      prompted.add(word());
      return play(fromBase64(pcm));
    });
    if (prompting !== turn) return;
    prompting = undefined;
    record();
  } catch (error) {
    if (prompting !== turn) return;
    prompting = undefined;
    showState();
    pace.complain(error);
  }
}

/** Set a word's take aside at once, since it may be an adult's. `how` is "skip" or "redo". */
async function discard(/** @type {Word} */ discarded, /** @type {string} */ how) {
  leave();
  judgement = undefined;
  await post(`${itemPath(discarded)}/${how}`);
  Object.assign(discarded, { kept: null, pcm: undefined });
  if (latest === discarded) latest = undefined;
}

parts.main.addEventListener("click", () => {
  if (prompting) return;
  if (recorder.state === "listening") recorder.stop();
  else if (recorder.state !== "idle") recorder.resend();
  else if (word().kept) pace.reward(nextToSay());
  else if (word().picture) record();
  else promptThenRecord();
});
parts.hear.addEventListener("click", promptThenRecord);
parts.skip.addEventListener("click", () =>
  pace.saving(() => discard(word(), "skip").then(() => pace.goTo(nextToSay()))),
);
// The page goes on by itself, so between turns it is the word before that is to be redone.
parts.redo.addEventListener("click", () =>
  pace.saving(async () => {
    const isThisWord = word().kept || recorder.state !== "idle" || prompting;
    const again = isThisWord ? word() : latest;
    await discard(again, "redo");
    pace.goTo(words.indexOf(again));
  }),
);
parts.again.addEventListener("click", () => pace.goTo(nextToSay(-1)));
parts.replay.addEventListener("click", () => play(latest.pcm));
for (const choice of choices) {
  choice.addEventListener("change", async () => {
    const marked = latest;
    parts.trouble.replaceChildren();
    try {
      await post(`${itemPath(marked)}/elicitation`, { how: choice.value });
      marked.kept = choice.value;
    } catch (error) {
      leave();
      parts.trouble.append(notice(error.message));
    }
  });
}

// The stickers at the end have a pad too, for the last word.
for (const pad of root.querySelectorAll(".tone-pad")) {
  parts.showPad.addEventListener("change", () =>
    pad.toggleAttribute("hidden", !parts.showPad.checked),
  );
  pad.addEventListener("click", ({ target }) => target.value && judgement?.press(target.value));
}
onShortcut((key) => {
  if (/^[0-5]$/.test(key) && parts.paused.hidden) judgement?.press(key);
});
