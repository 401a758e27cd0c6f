/** Reading a form against the clock: each word is one attempt, and the next begins at once. */

import { keepAwake } from "../awake.js";
import { notice, settle } from "../elements.js";
import { _ } from "../i18n.js";
import { onShortcut } from "../keys.js";
import { promptLines } from "../prompt.js";
import { Recorder } from "../recorder.js";
import { saveVoice } from "../voice.js";

const TICK_MS = 200;

const find = (selector) => document.querySelector(selector);

/** @param {number} seconds @returns {string} Such as "2:05". */
export const clockTime = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/**
 * Resolves when the form is read or the reader ends it. The clock runs on into overtime.
 * @param {{seconds: number, tries: number, prompts: import("../types.js").Prompt[]}} test
 * @param {{readings: boolean}} options
 * @returns {Promise<Map<string, Int16Array>>} The recordings, by attempt id.
 */
export function readForm({ seconds, tries: allowed, prompts }, { readings }) {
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
        const doubt = outcome.once_more ? _("Not sure about that one.") : outcome.reason;
        if (!doubt || ++tries >= allowed) show(at + 1);
        else {
          trouble(doubt, { title: _("Say it again") });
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
    const left = Math.ceil((deadline - Date.now()) / 1000);
    find("#clock").textContent = left < 0 ? `+${clockTime(-left)}` : clockTime(left);
    find("#clock").classList.toggle("overtime", left < 0);
    find("#overtime").hidden = left >= 0;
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
