/** Reading a form against the clock: each word is one attempt, and the next begins at once. */

import { keepAwake } from "../awake.js";
import { notice, settle } from "../elements.js";
import { _ } from "../i18n.js";
import { onShortcut } from "../keys.js";
import { promptLines } from "../prompt.js";
import { Recorder } from "../recorder.js";
import { saveVoice } from "../voice.js";

const TRIES = 2;
const TICK_MS = 200;
const LAST_WORD_MS = 3000;

const find = (selector) => document.querySelector(selector);

/**
 * Resolves when the form is read, time is up or the reader ends it.
 * @param {{seconds: number, prompts: import("../types.js").Prompt[]}} test
 * @param {{readings: boolean}} options
 * @returns {Promise<Map<string, Int16Array>>} The recordings, by attempt id.
 */
export function readForm({ seconds, prompts }, { readings }) {
  const deadline = Date.now() + seconds * 1000;
  const spoken = new Map();
  let at = 0;
  let tries = 0;
  let heard = false;
  let over = false;
  let resolve;

  const trouble = (...message) => find("#trouble").replaceChildren(notice(...message));
  const recorder = new Recorder(
    {
      onState: (state) => find("#listening").setAttribute("data-state", state),
      onLoudness: (loudness) => find("#listening").style.setProperty("--loudness", loudness),
      onProgress(progress) {
        heard = progress.speech_start_s !== null;
      },
      onOffline() {
        heard = true;
        trouble(_("Say the word, then press Next word."), { title: _("No live connection") });
      },
      onError(error) {
        const held = recorder.state === "holding";
        trouble(error.message, { actions: held ? [] : [[_("Try again"), listen]] });
      },
      onOutcome(outcome, pcm) {
        spoken.set(outcome.id, pcm);
        saveVoice(outcome.profile);
        if (Date.now() >= deadline) end();
        else if (outcome.status !== "unscorable" || ++tries >= TRIES) show(at + 1);
        else {
          trouble(outcome.reason, { title: _("Say it again") });
          listen();
        }
      },
    },
    { brisk: true },
  );

  function listen() {
    heard = false;
    recorder.start(prompts[at]);
  }

  function show(index) {
    if (index === prompts.length) return end();
    at = index;
    tries = 0;
    find("#word").replaceChildren(...promptLines(prompts[at]).slice(0, readings ? 2 : 1));
    find("#upcoming").textContent = prompts[at + 1]?.target.characters ?? "";
    const total = prompts.length;
    find("#count").textContent = _("%(number)s of %(total)s", { number: at + 1, total });
    find("#reading progress").value = at / total;
    find("#trouble").replaceChildren();
    settle(find("#onward"));
    listen();
  }

  /** Have the word judged now if it was said, and otherwise pass over it. */
  function onward() {
    if (over || ["judging", "holding"].includes(recorder.state)) return;
    if (heard && recorder.state === "listening") recorder.stop();
    else show(at + 1);
  }

  function tick() {
    const left = Math.max(Math.ceil((deadline - Date.now()) / 1000), 0);
    find("#clock").textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (left === 0 && (!heard || Date.now() > deadline + LAST_WORD_MS)) end();
  }

  function end() {
    over = true;
    find("#confirmation").close();
    clearInterval(clock);
    recorder.cancel();
    keepAwake(false);
    window.onbeforeunload = null;
    resolve(spoken);
  }

  const clock = setInterval(tick, TICK_MS);
  window.onbeforeunload = (event) => event.preventDefault();
  find("#onward").onclick = onward;
  find("#end").onclick = end;
  onShortcut((key, event) => {
    if (over || key !== " " || event.target.closest("button")) return;
    event.preventDefault();
    if (!event.repeat) find("#onward").click();
  });
  keepAwake(true);
  find("#reading").focus();
  tick();
  show(0);
  return new Promise((finished) => {
    resolve = finished;
  });
}
