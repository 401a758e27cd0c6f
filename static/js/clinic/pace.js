/** A run of steps that the adult paces: its paused, running and finished screens. */

import { keepAwake } from "../awake.js";
import { notice, settle } from "../elements.js";
import { _ } from "../i18n.js";
import { onShortcut } from "../keys.js";

export class Pace {
  #parts;
  #total;
  #listeners;
  #isSaving = false;

  /**
   * @param {Record<string, HTMLElement>} parts
   * @param {{at: number, total: number}} where
   * @param {{onLeave: () => void, onStep: () => void, onFinish?: () => void}} listeners
   */
  constructor(parts, { at, total }, listeners) {
    this.at = at;
    this.#parts = parts;
    this.#total = total;
    this.#listeners = listeners;
    parts.pause.addEventListener("click", () => this.pause());
    parts.resume.addEventListener("click", () => this.goTo(this.at));
    for (const button of [parts.back, parts.last]) {
      button.addEventListener("click", () => this.goTo(Math.max(this.at - 1, 0)));
    }
    onShortcut((key) => {
      if (key === "Escape" && !parts.stage.hidden) parts.pause.click();
    });
  }

  pause() {
    if (this.at >= this.#total) return this.goTo(this.at);
    const values = { number: this.at + 1, total: this.#total };
    this.#parts.resume.textContent = this.at
      ? _("Resume at %(number)s of %(total)s", values)
      : _("Start");
    this.#show("paused");
    this.#parts.resume.focus();
  }

  /** @param {number} at A step, or the total for the end. */
  goTo(at) {
    const { count, progress, status, main } = this.#parts;
    this.at = at;
    if (at >= this.#total) {
      this.#show("finished");
      this.#listeners.onFinish?.();
      this.#parts.finished.querySelector("a").focus();
      return;
    }
    this.#show("stage");
    count.textContent = `${at + 1} / ${this.#total}`;
    progress.value = at;
    status.replaceChildren();
    this.#listeners.onStep();
    settle(main, this.#parts.skip);
    main.focus({ preventScroll: true });
  }

  /**
   * Tell the server something, one thing at a time, and go on only if it was kept.
   * @param {() => Promise<unknown>} save
   */
  async saving(save) {
    if (this.#isSaving) return;
    this.#isSaving = true;
    await save().catch((error) => this.complain(error));
    this.#isSaving = false;
  }

  /** @param {Error} error */
  complain(error) {
    this.#parts.status.replaceChildren(notice(error.message));
  }

  #show(screen) {
    this.#listeners.onLeave();
    for (const name of ["paused", "stage", "finished"]) this.#parts[name].hidden = name !== screen;
    keepAwake(screen === "stage");
  }
}
