/** A run of steps that the adult paces: the child's screen, its stickers, and the adult's pauses. */

import { keepAwake } from "../awake.js";
import { notice, settle } from "../elements.js";
import { _ } from "../i18n.js";
import { onShortcut } from "../keys.js";

const SCREENS = ["paused", "stage", "party", "finished"];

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
    parts.done.addEventListener("click", () => this.#finish());
    for (const button of [parts.back, parts.last]) {
      button.addEventListener("click", () => this.goTo(Math.max(this.at - 1, 0)));
    }
    onShortcut((key) => {
      if (key === "Escape" && !parts.stage.hidden) parts.pause.click();
    });
    // Only then is its button enabled, and able to take the focus.
    document.addEventListener("DOMContentLoaded", () => this.pause());
  }

  pause() {
    if (this.at >= this.#total) return this.#finish();
    const values = { number: this.at + 1, total: this.#total };
    this.#parts.resume.textContent = this.at
      ? _("Resume at %(number)s of %(total)s", values)
      : _("Start");
    this.#show("paused");
    this.#parts.resume.focus();
  }

  /** @param {number} at A step, or the total for the end. */
  goTo(at) {
    const { count, stickers, status, main, skip, done, reward } = this.#parts;
    this.at = at;
    reward.replaceChildren();
    if (at >= this.#total) {
      this.#show("party");
      settle(done);
      return done.focus();
    }
    this.#show("stage");
    count.textContent = `${at + 1} / ${this.#total}`;
    const earned = (at * stickers.children.length) / this.#total;
    for (const [index, slot] of [...stickers.children].entries()) {
      slot.classList.toggle("earned", index + 1 <= earned);
    }
    status.replaceChildren();
    this.#listeners.onStep();
    settle(main, skip);
    main.focus({ preventScroll: true });
  }

  /** Go on with a sticker. It is for taking a turn: this page never knows who was right. */
  reward(/** @type {number} */ next) {
    const pictures = this.#parts.stickers.querySelectorAll("img");
    const sticker = pictures[this.at % pictures.length].cloneNode();
    this.goTo(next);
    this.#parts.reward.append(sticker);
    sticker.addEventListener("animationend", () => sticker.remove());
  }

  /** Give the main button a picture for the child and a name for the adult. */
  label(/** @type {SVGElement} */ symbol, /** @type {string} */ name) {
    this.#parts.main.replaceChildren(symbol);
    this.#parts.main.title = name;
    this.#parts.main.setAttribute("aria-label", name);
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

  #finish() {
    this.#show("finished");
    this.#listeners.onFinish?.();
    this.#parts.finished.querySelector("a").focus();
  }

  #show(screen) {
    this.#listeners.onLeave();
    for (const name of SCREENS) this.#parts[name].hidden = name !== screen;
    keepAwake(screen === "stage");
  }
}
