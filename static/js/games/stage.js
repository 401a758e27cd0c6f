/** All that a round shows around the flight: its cards, beads, stars, notes and the prize. */

import { CHARACTERS, html, notice, PHONETIC, svg } from "../elements.js";
import { _ } from "../i18n.js";
import { curve } from "./frame.js";
import { picture, pictureUrl } from "./pictures.js";

const CONFETTI_FOR_STAR = 12;

/** @typedef {"showing"|"listening"|"judging"|"cheering"|"resting"|"wrapped"|"unwrapped"} Scene */

export class Stage {
  /** @param {HTMLDialogElement} element */
  constructor(element) {
    this.element = element;
  }

  /** @param {string} name A class within the stage. */
  part(name) {
    return this.element.querySelector(`.${name}`);
  }

  /** The style sheet shows each scene. Words are for the adult. @param {Scene} scene */
  enter(scene, words = "") {
    this.element.dataset.scene = scene;
    this.part("words").textContent = words;
    this.setLoudness(0);
  }

  /** A word of advice, for the adult. @param {string|null} text */
  note(text) {
    this.part("note").textContent = text;
  }

  /** What stands in the game's way, until it is replaced or cleared. @param {string|null} text */
  trouble(text) {
    this.part("trouble").replaceChildren(text ? notice(text) : "");
  }

  setLoudness(loudness) {
    this.element.style.setProperty("--loudness", loudness);
  }

  /** @param {import("./types.js").Step} step */
  showCards({ name, cards }) {
    this.part("cards").replaceChildren(...cards.map((card) => cardOf(card, card.name === name)));
  }

  /** The neighbour whose tone was said instead gives a wave. */
  wave(index) {
    this.part("cards").children[index]?.classList.add("waving");
  }

  /** @param {number[]} stars The best at each step. @param {number} position */
  showBeads(stars, position) {
    const beads = stars.map((count, index) => {
      const label = count ? _("Stars: %(count)s", { count }) : "";
      const current = index === position && { "aria-current": "step" };
      return html("li", current || {}, count > 0 && picture("star", { alt: label }));
    });
    this.part("beads").replaceChildren(...beads);
  }

  /** Only the stars that were won: there are no empty places for those that were not. */
  cheer(stars) {
    const words = [_("Good try!"), _("Very close!"), _("Wonderful!")];
    this.part("stars").replaceChildren(...Array.from({ length: stars }, () => picture("star")));
    this.element.dataset.stars = stars;
    this.enter("cheering", words[stars - 1]);
    this.#throwConfetti(stars * CONFETTI_FOR_STAR);
  }

  /** @param {string} sticker @param {number} stars */
  wrap(sticker, stars) {
    this.part("sticker").src = pictureUrl(sticker);
    this.part("haul").replaceChildren(...Array.from({ length: stars }, () => picture("star")));
    this.part("haul").ariaLabel = _("Stars: %(count)s", { count: stars });
    this.note(null);
    this.trouble(null);
    this.enter("wrapped", _("Tap the present!"));
    this.part("present").focus();
  }

  unwrap() {
    this.enter("unwrapped", _("A new sticker!"));
    this.#throwConfetti(6 * CONFETTI_FOR_STAR);
    this.part("again").focus();
  }

  #throwConfetti(count) {
    const pieces = Array.from({ length: count }, () => {
      const piece = html("i");
      for (const name of ["--angle", "--far", "--hue"])
        piece.style.setProperty(name, Math.random());
      return piece;
    });
    this.part("confetti").replaceChildren(...pieces);
  }
}

/** @param {import("./types.js").Card} card */
function cardOf({ picture: name, melody, caption, target, meaning }, isCurrent) {
  const words = target
    ? [
        html("span", { class: "hanzi", lang: CHARACTERS }, target.characters),
        " ",
        html("span", { lang: PHONETIC }, target.phonetic),
      ]
    : [caption];
  return html(
    "li",
    isCurrent ? { "aria-current": true } : {},
    picture(name, { alt: meaning ?? "", lang: "en" }),
    outline(melody),
    html("p", {}, ...words),
  );
}

/** The path in small, so that a picture and its shape are seen together. */
function outline(melody) {
  const scale = 40 / melody.at(-1).end_s;
  const paths = melody.map(({ start_s, end_s, levels }) => {
    const step_s = (end_s - start_s) / (levels.length - 1);
    const points = levels.map((level, at) => [scale * (start_s + at * step_s), 8 * (5 - level)]);
    return svg("path", { d: curve(points) });
  });
  return svg("svg", { class: "outline", viewBox: "-8 -12 56 56", "aria-hidden": true }, ...paths);
}
