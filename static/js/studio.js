/** Joins the recorder, the chart, the result and the player to the markup in studio.html. */

import { postCorrection } from "./api.js";
import { MicrophoneError, microphoneObstacle } from "./audio/microphone.js";
import { fromBase64, SAMPLE_RATE, toWav } from "./audio/pcm.js";
import { play, silence, whenLoaded } from "./audio/player.js";
import { ContourChart } from "./chart.js";
import { notice } from "./elements.js";
import { _ } from "./i18n.js";
import { onShortcut } from "./keys.js";
import { Model } from "./model.js";
import { promptLines } from "./prompt.js";
import { Recorder } from "./recorder.js";
import { resultView } from "./result.js";
import { Trace } from "./trace.js";
import { savedVoice, saveVoice } from "./voice.js";

/**
 * @typedef {import("./types.js").Prompt} Prompt
 * @typedef {import("./types.js").Outcome} Outcome
 */

const PHRASE_SYLLABLES = 5;
const NUDGE_AFTER_S = 6;
const REPLAY_MARGIN_S = 0.3;
const SOUND_KEYS = { m: "model", s: "slow", y: "replay", c: "corrected" };

const HINTS = {
  idle: matchMedia("(hover: hover)").matches
    ? _("Press Space or the microphone, then say it.")
    : _("Tap the microphone, then say it."),
  opening: _("Starting the microphone…"),
  listening: _("Listening. Say it now."),
  judging: _("Checking your tones…"),
};

export class Studio {
  #root;
  /** @type {Record<string, HTMLElement>} By their `data-part`. */
  #parts;
  #chart;
  #recorder;
  #listeners;
  /** @type {Prompt|null} */
  #prompt = null;
  /** @type {Trace|null} */
  #trace = null;
  /** @type {Int16Array|null} */
  #spoken = null;
  /** @type {Outcome|null} */
  #outcome = null;
  /** @type {Model|null} */
  #model = null;
  #locked = false;

  /**
   * @param {HTMLElement} root
   * @param {object} listeners
   * @param {(prompt: Prompt, outcome: Outcome) => void} [listeners.onOutcome]
   * @param {(prompt: Prompt) => void} [listeners.onWithheld] It is stored, with no verdict yet.
   * @param {(step: 1|-1) => void} listeners.onStep The speaker wants another word.
   * @param {() => void} [listeners.onRecord] A recording is about to start.
   * @param {() => void} [listeners.onInterrupt] Something failed, or the speaker took over.
   */
  constructor(root, listeners) {
    this.#root = root;
    this.#listeners = listeners;
    const parts = [...root.querySelectorAll("[data-part]")];
    this.#parts = Object.fromEntries(parts.map((part) => [part.dataset.part, part]));
    this.#chart = new ContourChart(this.#parts.chart);
    this.#recorder = new Recorder({
      onState: (state) => this.#showState(state),
      onOutcome: (outcome, pcm) => this.#receive(outcome, pcm),
      onError: (error) => this.#showError(error),
      onProgress: (progress) => this.#showProgress(progress),
      onLoudness: (loudness) => this.#parts.record.style.setProperty("--loudness", loudness),
      onOffline: () =>
        this.#notify(_("Say the word, then press Stop. Your recording is kept."), {
          title: _("No live connection"),
        }),
    });
    this.#listen();
  }

  /** @param {Prompt} prompt @param {{steps: boolean}} options Whether it has neighbours. */
  show(prompt, { steps }) {
    const { prompt: text, previous, next } = this.#parts;
    this.#recorder.cancel();
    silence();
    this.#prompt = prompt;
    this.#locked = false;
    this.#model = new Model(prompt);
    this.#nameModel();
    previous.hidden = next.hidden = !steps;
    text.classList.toggle("phrase", prompt.target.syllables.length >= PHRASE_SYLLABLES);
    text.replaceChildren(...promptLines(prompt));
    this.#clear();
    this.#showState("idle");
    const obstacle = microphoneObstacle();
    if (obstacle) this.#notify(orUpload(obstacle));
  }

  /**
   * Show the verdict on the prompt.
   * @param {Outcome} outcome
   * @param {Int16Array|null} pcm The recording from the outcome's time 0, if it is at hand.
   */
  showOutcome(outcome, pcm) {
    const parts = this.#parts;
    this.#outcome = outcome;
    this.#spoken = pcm && spokenPart(pcm, outcome);
    this.#showState("idle");
    parts.hint.textContent = "";
    parts["record-label"].textContent = _("Try again");
    parts.result.replaceChildren(resultView(this.#prompt, outcome));
    if (outcome.status === "scored") this.#chart.showOutcome(this.#prompt, outcome);
    else this.#chart.showTarget(this.#prompt);
  }

  /** Take no more attempts at this prompt. @param {string} reason */
  lock(reason) {
    this.#locked = true;
    this.#discard();
    this.#notify(reason);
  }

  /** Start listening, unless an attempt is under way. */
  record() {
    if (this.#locked || this.#recorder.state !== "idle") return;
    const voice = savedVoice();
    this.#listeners.onRecord?.();
    this.#clear();
    this.#reveal();
    this.#trace = new Trace(this.#prompt.melody, voice);
    this.#recorder.start(this.#prompt);
  }

  /** Stop any sound, and drop a recording that is still being made. */
  halt() {
    silence();
    if (["opening", "listening"].includes(this.#recorder.state)) this.#discard();
  }

  /**
   * Resolves when the sound ends, at once if there is none to play.
   * @param {"model"|"slow"|"replay"|"corrected"} name
   */
  async sound(name) {
    const button = this.#parts[name];
    if (button.disabled) return;
    const sounds = {
      model: () => this.#model.play(),
      slow: () => this.#model.play({ slow: true }),
      replay: () => play(this.#spoken),
      corrected: () => {
        const asked = postCorrection(this.#prompt, toWav(this.#spoken));
        return whenLoaded(asked, ({ pcm }) => play(fromBase64(pcm)));
      },
    };
    button.classList.add("playing");
    await sounds[name]().catch((error) => this.#notify(error.message));
    this.#nameModel();
    button.classList.remove("playing");
  }

  /** Asked again at each playing, since a sound that failed to load may have come. */
  async #nameModel() {
    const model = this.#model;
    const label = await model.label();
    if (model === this.#model) this.#parts.source.textContent = label;
  }

  /** Put the keyboard where Space records. */
  focus() {
    this.#parts.record.focus({ preventScroll: true });
    this.#reveal();
  }

  #reveal() {
    this.#root.scrollIntoView({ block: "nearest" });
  }

  #listen() {
    const { file } = this.#parts;
    const clicks = {
      record: () => this.#toggle(),
      upload: () => file.click(),
      previous: () => this.#listeners.onStep(-1),
      next: () => this.#listeners.onStep(1),
    };
    for (const name of Object.values(SOUND_KEYS)) {
      clicks[name] = () => {
        this.#listeners.onInterrupt?.();
        this.sound(name);
      };
    }
    for (const [name, act] of Object.entries(clicks)) {
      this.#parts[name].addEventListener("click", (event) => {
        if (this.#prompt) act();
        // After a mouse click, Space should record and not press the same button again.
        if (event.detail > 0) this.#parts.record.focus({ preventScroll: true });
      });
    }
    file.addEventListener("change", () => {
      if (file.files.length) this.#upload(file.files[0]);
      file.value = "";
    });
    onShortcut((key, event) => this.#press(key, event));
  }

  /** @param {string} key @param {KeyboardEvent} event */
  #press(key, event) {
    const { target } = event;
    if (!this.#prompt) return;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (key === " " && !target.closest("button")) {
      event.preventDefault();
      if (!event.repeat) this.#toggle();
    } else if (key === "Escape") {
      this.#listeners.onInterrupt?.();
      this.halt();
    } else if (key in SOUND_KEYS) {
      this.#parts[SOUND_KEYS[key]].click();
    } else if (step && !this.#parts.next.disabled && !target.matches("[tabindex='0']")) {
      this.#listeners.onStep(step);
    }
  }

  #toggle() {
    if (this.#recorder.state === "listening") this.#recorder.stop();
    else this.record();
  }

  /** @param {File} file */
  #upload(file) {
    const limit = Number(this.#root.dataset.maxUploadMb);
    this.#listeners.onInterrupt?.();
    this.#discard();
    if (file.size <= limit * 1e6) {
      this.#recorder.upload(this.#prompt, file);
      return;
    }
    this.#notify(
      _("That file is over %(limit)s MB. Trim it to the words you said, or save it as MP3.", {
        limit,
      }),
    );
  }

  #discard() {
    this.#recorder.cancel();
    this.#clear();
    this.#showState("idle");
  }

  #clear() {
    this.#spoken = this.#outcome = null;
    this.#parts.result.replaceChildren();
    this.#chart.showTarget(this.#prompt);
  }

  #notify(text, options) {
    this.#parts.hint.textContent = "";
    this.#parts.notice.replaceChildren(notice(text, options));
  }

  /** @param {import("./recorder.js").State} state */
  #showState(state) {
    const parts = this.#parts;
    const idle = state === "idle";
    this.#root.dataset.state = state;
    parts.notice.replaceChildren();
    parts.hint.textContent = HINTS[state] ?? "";
    parts["record-label"].textContent = state === "listening" ? _("Stop") : _("Record");
    parts.record.setAttribute("aria-disabled", idle ? this.#locked : state !== "listening");
    parts.model.disabled = parts.slow.disabled = !idle;
    parts.replay.disabled = !idle || !this.#spoken;
    parts.corrected.disabled = parts.replay.disabled || this.#outcome.status !== "scored";
    parts.previous.disabled = parts.next.disabled = state === "holding";
    parts.upload.disabled = this.#locked || state === "holding";
  }

  /** @param {import("./types.js").Progress} progress */
  #showProgress(progress) {
    const contour = this.#trace.extend(progress);
    this.#chart.showTrace(contour);
    const unheard = !contour && this.#trace.seconds > NUDGE_AFTER_S;
    this.#parts.hint.textContent = unheard
      ? _("Still listening. Speak up, in your normal voice.")
      : HINTS.listening;
  }

  /** @param {Outcome} outcome @param {Int16Array} pcm */
  #receive(outcome, pcm) {
    saveVoice(outcome.profile);
    if (outcome.status === "withheld") {
      this.#notify(_("Recorded. The verdict comes when the test is over."));
      this.#listeners.onWithheld?.(this.#prompt);
      return;
    }
    this.showOutcome(outcome, pcm);
    this.#reveal();
    this.#listeners.onOutcome?.(this.#prompt, outcome);
  }

  /** @param {Error} error */
  #showError(error) {
    const held = {
      title: _("Your recording is kept"),
      actions: [
        [_("Send now"), () => this.#recorder.resend()],
        [_("Discard it"), () => this.#discard()],
      ],
    };
    this.#listeners.onInterrupt?.();
    const text = error instanceof MicrophoneError ? orUpload(error.message) : error.message;
    this.#notify(text, this.#recorder.state === "holding" ? held : {});
    this.#reveal();
  }
}

const orUpload = (trouble) => _("%(trouble)s Or upload a file.", { trouble });

/** The recording without the wait before and after. */
export function spokenPart(pcm, { syllables }) {
  if (!syllables.length) return pcm;
  const from = Math.max(syllables[0].start - REPLAY_MARGIN_S, 0);
  const to = syllables.at(-1).end + REPLAY_MARGIN_S;
  return pcm.subarray(from * SAMPLE_RATE, to * SAMPLE_RATE);
}
