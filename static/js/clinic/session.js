/** Recording a visit's words. The microphone takes nothing until the adult gives the turn. */

import { play, silence } from "../audio/player.js";
import { html, icon, notice } from "../elements.js";
import { _ } from "../i18n.js";
import { Recorder } from "../recorder.js";
import { Pace } from "./pace.js";
import { partsOf, post, written } from "./page.js";

const root = document.getElementById("session");
const parts = partsOf(root);
const { visit } = root.dataset;
/** @type {{characters: string, phonetic: string, picture: ?string, kept: ?string, pcm?: Int16Array}[]} */
const words = JSON.parse(root.dataset.words);
const choices = [...root.querySelectorAll("[name=elicitation]")];
const elicitation = () => choices.find((choice) => choice.checked).value;
const word = () => words[pace.at];
let onlySkipped = false;
let wasStopped = false;

const recorder = new Recorder({
  onState: showState,
  onLoudness: (loudness) => root.style.setProperty("--loudness", loudness),
  onError: (error) => pace.complain(error),
  onOutcome({ reason }, pcm) {
    Object.assign(word(), { kept: elicitation(), pcm });
    parts.status.replaceChildren(reason ? notice(reason) : _("Recorded."));
    if (wasStopped && !reason) goOn();
    else showState();
  },
});

const pace = new Pace(
  parts,
  { at: Number(root.dataset.reached), total: words.length },
  { onStep: showWord, onFinish: showSummary, onLeave: stopSound },
);

function stopSound() {
  silence();
  recorder.cancel();
}

function showWord() {
  const { picture, kept, characters, phonetic } = word();
  const image = picture && html("img", { src: picture, alt: characters || phonetic });
  parts.stimulus.replaceChildren(image || written(word()));
  parts.cue.replaceChildren(picture ? written(word()) : _("Say it, then give the turn."));
  const how = kept ?? (picture ? "named" : "imitated");
  for (const choice of choices) choice.checked = choice.value === how;
  if (kept) parts.status.append(_("Recorded."));
  showState();
}

function showState() {
  const { state } = recorder;
  const { kept, pcm } = word() ?? {};
  const [symbol, label] = {
    idle: kept ? ["next", _("Next")] : ["microphone", _("Child’s turn")],
    opening: ["microphone", _("Wait…")],
    listening: ["stop", _("Stop and go on")],
    judging: ["upload", _("Saving…")],
    holding: ["upload", _("Send again")],
  }[state];
  root.dataset.state = state;
  parts.main.replaceChildren(icon(symbol), label);
  if (state === "listening") parts.status.replaceChildren(_("Recording. Adults, stay silent."));
  // A take on its way to the server must not be lost, or land on another word.
  const isSending = state === "judging" || state === "holding";
  parts.pause.disabled = isSending;
  parts.skip.disabled = isSending || Boolean(kept);
  parts.back.disabled = isSending || pace.at === 0;
  for (const choice of choices) choice.disabled = state !== "idle";
  parts.redo.disabled = isSending || !(kept || state === "listening");
  parts.replay.disabled = state !== "idle" || !pcm;
}

function showSummary() {
  const skipped = words.filter(({ kept }) => !kept).length;
  const counts = { recorded: words.length - skipped, skipped };
  parts.summary.textContent = _("Recorded: %(recorded)s. Skipped: %(skipped)s.", counts);
  parts.again.hidden = !skipped;
  onlySkipped = false;
}

function goOn(from = pace.at) {
  const next = words.findIndex(({ kept }, at) => at > from && !(onlySkipped && kept));
  pace.goTo(next < 0 ? words.length : next);
}

/** Set the word's take aside at once, since it may be an adult's. */
async function discard() {
  stopSound();
  const discarded = word();
  await post(`visits/${visit}/items/${pace.at}/skip`);
  Object.assign(discarded, { kept: null, pcm: undefined });
}

parts.main.addEventListener("click", () => {
  if (recorder.state !== "judging") wasStopped = recorder.state === "listening";
  if (recorder.state === "listening") recorder.stop();
  else if (recorder.state !== "idle") recorder.resend();
  else if (word().kept) goOn();
  else recorder.start({ ref: { visit, item: pace.at, elicitation: elicitation() }, target: {} });
});
parts.skip.addEventListener("click", () => pace.saving(() => discard().then(() => goOn())));
parts.redo.addEventListener("click", () =>
  pace.saving(async () => {
    await discard();
    parts.status.replaceChildren(_("That take is set aside. Give the turn again."));
    showState();
    parts.main.focus();
  }),
);
parts.replay.addEventListener("click", () => play(word().pcm));
parts.again.addEventListener("click", () => {
  onlySkipped = true;
  goOn(-1);
});
for (const choice of choices) {
  choice.addEventListener("change", async () => {
    const marked = word();
    if (!marked.kept) return;
    try {
      await post(`visits/${visit}/items/${pace.at}/elicitation`, { how: choice.value });
      marked.kept = choice.value;
    } catch (error) {
      pace.goTo(words.indexOf(marked));
      pace.complain(error);
    }
  });
}
// Only then is its button enabled, and able to take the focus.
document.addEventListener("DOMContentLoaded", () => pace.pause());
