/** Joins the recorder, the chart, the result and the player to the markup in studio.html. */

import { postCorrection } from "./api.js";
import { moveByArrows, stopAtFirst } from "./arrows.js";
import { MicrophoneError, microphoneObstacle } from "./audio/microphone.js";
import { excerpt, fromBase64, SAMPLE_RATE, toWav } from "./audio/pcm.js";
import { play, silence, whenLoaded } from "./audio/player.js";
import { ContourChart } from "./chart.js";
import { notice } from "./elements.js";
import { _ } from "./i18n.js";
import { onShortcut } from "./keys.js";
import { Model } from "./model.js";
import { promptLines } from "./prompt.js";
import { Recorder } from "./recorder.js";
import { resultView, worstVerdict } from "./result.js";
import { Trace } from "./trace.js";
import { savedVoice, saveVoice } from "./voice.js";
import { WordPanel } from "./word-panel.js";

/**
 * @typedef {import("./types.js").Prompt} Prompt
 * @typedef {import("./types.js").Outcome} Outcome
 */

const PHRASE_SYLLABLES = 5;
const LONG_PHRASE_SYLLABLES = 11;
const BETWEEN_SOUNDS_MS = 350;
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
  #panel;
  #recorder;
  #listeners;
  /** @type {Prompt|null} */
  #prompt = null;
  /** @type {Trace|null} */
  #trace = null;
  /** @type {Int16Array|null} The recording, from the outcome's time 0. */
  #pcm = null;
  /** @type {Outcome|null} */
  #outcome = null;
  /** @type {Model|null} */
  #model = null;
  #locked = false;
  /** Counts what has been asked for. A sound that waits its turn checks that nothing has since. */
  #cue = 0;

  /**
   * @param {HTMLElement} root
   * @param {object} listeners
   * @param {(prompt: Prompt, outcome: Outcome) => void} [listeners.onOutcome]
   * @param {(prompt: Prompt, outcome: Outcome) => void} [listeners.onWithheld] No verdict yet.
   * @param {(step: 1|-1) => void} listeners.onStep The speaker wants another word.
   * @param {() => void} [listeners.onRecord] A recording is about to start.
   * @param {() => void} [listeners.onInterrupt] Something failed, or the speaker took over.
   * @param {(prompt: Prompt, syllable: number) => void} [listeners.onDrill] They want one word.
   * @param {(prompt: Prompt, button: HTMLElement) => void} [listeners.onCharacter] One was tapped.
   */
  constructor(root, listeners) {
    this.#root = root;
    this.#listeners = listeners;
    const parts = [...root.querySelectorAll("[data-part]")];
    this.#parts = Object.fromEntries(parts.map((part) => [part.dataset.part, part]));
    this.#chart = new ContourChart(this.#parts.chart, { onWord: (at) => this.#chooseWord(at) });
    this.#panel = new WordPanel(this.#parts);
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

  /**
   * @param {Prompt} prompt
   * @param {object} options
   * @param {boolean} options.steps Whether it has neighbours.
   * @param {boolean} [options.drillable] Whether a tapped word offers `onDrill`.
   */
  show(prompt, { steps, drillable = false }) {
    const { prompt: text, previous, next } = this.#parts;
    this.#recorder.cancel();
    silence();
    this.#prompt = prompt;
    this.#locked = false;
    this.#model = new Model(prompt);
    this.#nameModel();
    previous.hidden = next.hidden = !steps;
    const { syllables, words } = prompt.target;
    text.classList.toggle("phrase", syllables.length >= PHRASE_SYLLABLES);
    text.classList.toggle("long", syllables.length >= LONG_PHRASE_SYLLABLES);
    const tappable = Boolean(this.#listeners.onCharacter);
    text.replaceChildren(...promptLines(prompt, { tappable }));
    stopAtFirst(text);
    this.#parts["word-drill"].hidden = !drillable;
    this.#parts.tip.hidden = words.length < 2;
    this.#clear();
    this.#showState("idle");
    const obstacle = microphoneObstacle();
    if (obstacle) this.#notify(this.#orUpload(obstacle));
  }

  /**
   * Show the verdict on the prompt.
   * @param {Outcome} outcome
   * @param {Int16Array|null} pcm The recording from the outcome's time 0, if it is at hand.
   */
  showOutcome(outcome, pcm) {
    const parts = this.#parts;
    this.#outcome = outcome;
    this.#pcm = pcm;
    this.#showState("idle");
    parts.hint.textContent = "";
    parts["record-label"].textContent = _("Try again");
    parts.result.replaceChildren(resultView(outcome));
    const isPassed = outcome.status === "scored" && worstVerdict(outcome) === "correct";
    parts.next.classList.toggle("suggested", isPassed);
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
    this.#reveal(this.#parts.chart);
    this.#trace = new Trace(this.#prompt.melody, voice);
    this.#recorder.start(this.#prompt);
  }

  /** Stop any sound, and drop a recording that is still being made. */
  halt() {
    this.#cue++;
    silence();
    if (["opening", "listening"].includes(this.#recorder.state)) this.#discard();
  }

  /**
   * Resolves when the sound ends, at once if there is none to play.
   * @param {"model"|"slow"|"replay"|"corrected"|"word-model"|"word-replay"} name
   */
  async sound(name) {
    const button = this.#parts[name];
    if (button.disabled) return;
    let putOut;
    const onStart = ({ times_s }) => {
      putOut = times_s && this.#chart.follow(times_s);
    };
    const { word } = this.#panel;
    const sounds = {
      model: () => this.#model.play({ onStart }),
      slow: () => this.#model.play({ slow: true, onStart }),
      replay: () => {
        const { syllables } = this.#outcome;
        const from = spokenFrom(syllables);
        const times_s = syllables.map(({ start, end }) => [start - from, end - from]);
        onStart({ times_s: syllables.length ? times_s : null });
        return play(spokenPart(this.#pcm, this.#outcome));
      },
      corrected: () => {
        const asked = postCorrection(this.#prompt, toWav(spokenPart(this.#pcm, this.#outcome)));
        return whenLoaded(asked, ({ pcm }) => play(fromBase64(pcm)));
      },
      "word-model": () => this.#model.play({ syllables: word }),
      "word-replay": () => {
        const { syllables } = this.#outcome;
        return play(excerpt(this.#pcm, syllables[word.start].start, syllables[word.end - 1].end));
      },
    };
    this.#cue++;
    button.classList.add("playing");
    await sounds[name]().catch((error) => this.#notify(error.message));
    putOut?.();
    this.#nameModel();
    button.classList.remove("playing");
  }

  /** Hear one word of the phrase from the model, and then from oneself. @param {number} index */
  async #chooseWord(index) {
    if (this.#recorder.state !== "idle") return;
    const judged = this.#outcome?.syllables ?? [];
    this.#listeners.onInterrupt?.();
    this.#chart.select(index);
    const replayable = Boolean(this.#pcm) && judged.length > 0;
    this.#panel.open(this.#prompt.target.words[index], judged, { replayable });
    this.#root.querySelector(".chart [aria-pressed=true]").scrollIntoView({ block: "nearest" });
    const modelEnded = this.sound("word-model");
    const cue = this.#cue;
    await modelEnded;
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_SOUNDS_MS));
    if (cue === this.#cue) await this.sound("word-replay");
  }

  #closeWord() {
    this.#cue++;
    if (this.#parts.word.contains(document.activeElement)) {
      this.#parts.record.focus({ preventScroll: true });
    }
    this.#panel.close();
    this.#chart.select(-1);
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

  /** @param {HTMLElement} [part] What matters most, if the studio is taller than the screen. */
  #reveal(part) {
    this.#root.scrollIntoView({ block: "nearest" });
    part?.scrollIntoView({ block: "nearest" });
  }

  #listen() {
    const { file, prompt: text } = this.#parts;
    const clicks = {
      record: () => this.#toggle(),
      upload: () => file.click(),
      previous: () => this.#listeners.onStep(-1),
      next: () => this.#listeners.onStep(1),
      "word-drill": () => this.#listeners.onDrill(this.#prompt, this.#panel.word.start),
      "word-close": () => this.#closeWord(),
    };
    for (const name of [...Object.values(SOUND_KEYS), "word-model", "word-replay"]) {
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
    moveByArrows(text);
    text.addEventListener("click", ({ target }) => {
      if (target.matches("button")) this.#listeners.onCharacter(this.#prompt, target);
    });
    this.#parts.chart.addEventListener("click", ({ detail }) => {
      if (detail > 0) this.#parts.record.focus({ preventScroll: true });
    });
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
      this.#closeWord();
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
    this.#pcm = this.#outcome = null;
    this.#closeWord();
    this.#parts.next.classList.remove("suggested");
    this.#parts.result.replaceChildren();
    this.#chart.showTarget(this.#prompt);
  }

  #notify(text, options) {
    this.#closeWord();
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
    parts.replay.disabled = !idle || !this.#pcm;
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
      this.#notify(
        outcome.once_more
          ? _("That was not clear enough to judge. Say it once more: it cost no try.")
          : _("Recorded. The verdict comes when the test is over."),
      );
      this.#listeners.onWithheld?.(this.#prompt, outcome);
      return;
    }
    this.showOutcome(outcome, pcm);
    this.#reveal(this.#parts.feedback);
    this.#listeners.onOutcome?.(this.#prompt, outcome);
  }

  /** A test takes no files. @param {string} trouble */
  #orUpload(trouble) {
    return this.#parts.upload.hidden ? trouble : _("%(trouble)s Or upload a file.", { trouble });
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
    const text = error instanceof MicrophoneError ? this.#orUpload(error.message) : error.message;
    this.#notify(text, this.#recorder.state === "holding" ? held : {});
    this.#reveal(this.#parts.feedback);
  }
}

const spokenFrom = (syllables) => Math.max(syllables[0]?.start - REPLAY_MARGIN_S, 0);

/** The recording without the wait before and after. */
export function spokenPart(pcm, { syllables }) {
  if (!syllables.length) return pcm;
  const to = syllables.at(-1).end + REPLAY_MARGIN_S;
  return pcm.subarray(spokenFrom(syllables) * SAMPLE_RATE, to * SAMPLE_RATE);
}
