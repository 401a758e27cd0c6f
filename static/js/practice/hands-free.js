/** Listen, speak, see, next: the studio's buttons, pressed in turn. */

import { keepAwake } from "../awake.js";
import { _ } from "../i18n.js";
import { worstVerdict } from "../result.js";

const TRIES = 3;
const MOST_UNJUDGED = 3;
const GLANCE_MS = 1200;
const READING_MS = 2800;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class HandsFree {
  #button;
  #status;
  #studio;
  #onNext;
  #on = false;
  #tries = 0;
  #unjudged = 0;
  #askedAgain = false;
  #run = 0;

  /**
   * @param {HTMLElement} button The switch.
   * @param {HTMLElement} status
   * @param {import("../studio.js").Studio} studio
   * @param {() => void} onNext Show the next word, then call `begin`.
   */
  constructor(button, status, studio, onNext) {
    this.#button = button;
    this.#status = status;
    this.#studio = studio;
    this.#onNext = onNext;
    button.addEventListener("click", () => {
      this.#set(!this.#on);
      studio.halt();
      studio.focus();
      this.begin();
    });
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden || !this.#on) return;
      this.stop();
      studio.halt();
    });
  }

  /** A new word is on show. */
  begin() {
    this.#tries = 0;
    this.#askedAgain = false;
    this.#inTurn(...this.#ask());
  }

  /** Drop the steps that were planned, until the next verdict. */
  wait() {
    this.#run++;
  }

  stop() {
    if (this.#on) this.#set(false);
  }

  /** @param {import("../types.js").Outcome} outcome */
  follow(outcome) {
    if (!this.#on) return;
    const judged = outcome.status === "scored";
    this.#unjudged = judged ? 0 : this.#unjudged + 1;
    if (this.#unjudged >= MOST_UNJUDGED) {
      this.stop();
      this.#status.textContent = _("Hands-free stopped: three recordings could not be judged.");
    } else if (!judged) {
      this.#inTurn(() => pause(READING_MS), ...this.#ask());
    } else if (worstVerdict(outcome) === "correct") {
      this.#inTurn(() => pause(GLANCE_MS), this.#onNext);
    } else if (worstVerdict(outcome) === "unsure") {
      // Nothing is known to be wrong, so there is nothing to correct and it costs no try.
      const then = this.#askedAgain ? this.#onNext : () => this.#studio.record();
      this.#askedAgain = true;
      this.#inTurn(() => pause(READING_MS), then);
    } else {
      const then = ++this.#tries < TRIES ? this.#ask() : [this.#onNext];
      const correct = () => this.#studio.sound("corrected");
      this.#inTurn(
        () => pause(READING_MS),
        correct,
        () => pause(GLANCE_MS / 2),
        ...then,
      );
    }
  }

  #ask() {
    return [() => this.#studio.sound("model"), () => this.#studio.record()];
  }

  async #inTurn(...steps) {
    const run = ++this.#run;
    for (const step of steps) {
      if (!this.#on || run !== this.#run) return;
      await step();
    }
  }

  #set(on) {
    this.#on = on;
    this.#unjudged = 0;
    this.#button.setAttribute("aria-checked", on);
    this.#status.textContent = "";
    keepAwake(on);
  }
}
