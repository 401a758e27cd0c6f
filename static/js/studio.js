/** Joins the recorder, the chart, the result and the player to the markup in studio.html. */

import { microphoneObstacle } from "./audio/microphone.js";
import { SAMPLE_RATE } from "./audio/pcm.js";
import { hum, play, silence } from "./audio/player.js";
import { ContourChart } from "./chart.js";
import { HANZI, html, notice, PINYIN } from "./elements.js";
import { _ } from "./i18n.js";
import { Recorder } from "./recorder.js";
import { resultView } from "./result.js";
import { Trace } from "./trace.js";
import { savedVoice, saveVoice, UNKNOWN_VOICE } from "./voice.js";

/**
 * @typedef {import("./types.js").Prompt} Prompt
 * @typedef {import("./types.js").Outcome} Outcome
 */

const PHRASE_SYLLABLES = 5;
const NUDGE_AFTER_S = 6;
const REPLAY_MARGIN_S = 0.25;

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
  #onOutcome;
  #onStep;
  /** @type {Prompt|null} */
  #prompt = null;
  /** @type {Trace|null} */
  #trace = null;
  /** @type {Int16Array|null} */
  #spoken = null;

  /**
   * @param {HTMLElement} root
   * @param {object} listeners
   * @param {(prompt: Prompt, outcome: Outcome) => void} listeners.onOutcome
   * @param {(step: 1|-1) => void} listeners.onStep The speaker wants another word.
   */
  constructor(root, { onOutcome, onStep }) {
    this.#root = root;
    this.#onOutcome = onOutcome;
    this.#onStep = onStep;
    const parts = [...root.querySelectorAll("[data-part]")];
    this.#parts = Object.fromEntries(parts.map((part) => [part.dataset.part, part]));
    this.#chart = new ContourChart(this.#parts.chart);
    this.#recorder = new Recorder({
      onState: (state) => this.#showState(state),
      onOutcome: (outcome, pcm) => this.#showOutcome(outcome, pcm),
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
    previous.hidden = next.hidden = !steps;
    text.classList.toggle("phrase", prompt.target.syllables.length >= PHRASE_SYLLABLES);
    text.replaceChildren(...promptLines(prompt));
    this.#clear();
    this.#showState("idle");
    const obstacle = microphoneObstacle();
    if (obstacle) this.#notify(obstacle);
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
      melody: () => this.#sound("melody", hum(this.#prompt.melody, savedVoice() ?? UNKNOWN_VOICE)),
      replay: () => this.#sound("replay", play(this.#spoken)),
      upload: () => file.click(),
      previous: () => this.#onStep(-1),
      next: () => this.#onStep(1),
    };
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
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target } = event;
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!this.#prompt || modified || target.closest("input, select, textarea")) return;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (key === " " && !target.closest("button")) {
      event.preventDefault();
      if (!event.repeat) this.#toggle();
    } else if (key === "Escape" && ["opening", "listening"].includes(this.#recorder.state)) {
      this.#discard();
    } else if (step && !this.#parts.next.disabled && !target.matches("[tabindex='0']")) {
      this.#onStep(step);
    }
  }

  #toggle() {
    const { state } = this.#recorder;
    if (state === "listening") this.#recorder.stop();
    if (state !== "idle") return;
    const voice = savedVoice();
    this.#clear();
    this.#reveal();
    this.#trace = new Trace(this.#prompt.melody, voice);
    this.#recorder.start(this.#prompt);
  }

  /** @param {File} file */
  #upload(file) {
    const limit = Number(this.#root.dataset.maxUploadMb);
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

  async #sound(button, ended) {
    this.#parts[button].classList.add("playing");
    await ended;
    this.#parts[button].classList.remove("playing");
  }

  #discard() {
    this.#recorder.cancel();
    this.#clear();
    this.#showState("idle");
  }

  #clear() {
    this.#spoken = null;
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
    parts.record.setAttribute("aria-disabled", !idle && state !== "listening");
    parts.melody.disabled = !idle;
    parts.replay.disabled = !idle || !this.#spoken;
    parts.previous.disabled = parts.next.disabled = parts.upload.disabled = state === "holding";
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
  #showOutcome(outcome, pcm) {
    const parts = this.#parts;
    saveVoice(outcome.profile);
    this.#spoken = spokenPart(pcm, outcome);
    parts.replay.disabled = false;
    parts.hint.textContent = "";
    parts["record-label"].textContent = _("Try again");
    parts.result.replaceChildren(resultView(this.#prompt, outcome));
    if (outcome.status === "scored") this.#chart.showOutcome(this.#prompt, outcome);
    else this.#chart.showTarget(this.#prompt);
    this.#reveal();
    this.#onOutcome(this.#prompt, outcome);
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
    this.#notify(error.message, this.#recorder.state === "holding" ? held : {});
    this.#reveal();
  }
}

/** @param {Prompt} prompt */
function promptLines({ target: { hanzi, marked, syllables }, meaning }) {
  const changes = syllables
    .filter(({ tone, expected }) => tone !== expected)
    .map(({ marked: syllable, expected: tone }) =>
      tone === 5
        ? _("say %(syllable)s lightly", { syllable })
        : _("say %(syllable)s with tone %(tone)s", { syllable, tone }),
    );
  const notes = [meaning, ...new Set(changes)].filter(Boolean).join(" · ");
  return [
    html("p", { class: "headword", lang: hanzi ? HANZI : PINYIN }, hanzi || marked),
    hanzi && html("p", { class: "pinyin", lang: PINYIN }, marked),
    notes && html("p", { class: "meaning" }, notes),
  ].filter(Boolean);
}

/** The recording without the wait before and after. */
function spokenPart(pcm, { syllables }) {
  if (!syllables.length) return pcm;
  const from = Math.max(syllables[0].start - REPLAY_MARGIN_S, 0);
  const to = syllables.at(-1).end + REPLAY_MARGIN_S;
  return pcm.subarray(from * SAMPLE_RATE, to * SAMPLE_RATE);
}
