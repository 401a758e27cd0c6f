/** Plays a round by itself: show the way, listen, cheer, and on to the next picture. */

import { hum, silence } from "../audio/player.js";
import { _ } from "../i18n.js";
import { Model } from "../model.js";
import { Recorder } from "../recorder.js";
import { chime } from "./chime.js";
import { Flight } from "./flight.js";
import { Steering, smoothed } from "./steering.js";

/** For the hum alone, until the player has been heard: about 300 Hz. */
const CHILD_VOICE = { centre_st: 19, span_st: 9, syllables: 0 };
const RIGHT = 3;
const TRIES = 2;
const GUIDED_S = 1.1;
const ARRIVE_MS = 700;
const CHEER_MS = 2100;

export class Game {
  #stage;
  #flight;
  #recorder;
  #onEmptyHanded;
  /** @type {import("./types.js").Deal} */
  #deal;
  #position = 0;
  #tries = 0;
  #stars = [];
  #sticker = false;
  #model;
  #steering;
  #tempo = 1.3;
  /** Counts interruptions. Whatever was waiting checks that there has been none. */
  #cue = 0;

  /**
   * @param {import("./stage.js").Stage} stage
   * @param {() => void} onEmptyHanded The round was skipped through, so there is no prize.
   */
  constructor(stage, onEmptyHanded) {
    this.#stage = stage;
    this.#onEmptyHanded = onEmptyHanded;
    this.#flight = new Flight(stage.element);
    this.#recorder = new Recorder({
      onState: (state) => {
        if (state === "listening") stage.enter("listening", _("Your turn!"));
        if (state === "judging") stage.enter("judging");
      },
      onLoudness: (loudness) => stage.setLoudness(loudness),
      onProgress: (progress) => this.#flight.follow(this.#steering.extend(progress)),
      onOffline: () => stage.note(_("The connection is poor. Tap the microphone when done.")),
      onOutcome: (reward) => this.#reward(reward),
      onError: (error) => this.#rest(error.message),
    });
  }

  /** @param {import("./types.js").Deal} deal */
  start(deal) {
    this.#deal = deal;
    this.#stars = deal.steps.map(() => 0);
    this.#sticker = false;
    this.#goTo(0);
  }

  stop() {
    this.#interrupt();
    this.#flight.stop();
  }

  /** Stop listening, and wait for a tap. */
  wait() {
    if (!this.#flight.isShown) return;
    this.#interrupt();
    this.#rest(null);
  }

  /** Play the word, then hum its melody slowly as a star runs along the path. Then listen. */
  async showTheWay() {
    const stillOn = this.#interrupt();
    const { melody } = this.#card;
    this.#stage.enter("showing", _("Listen and watch"));
    await pause(ARRIVE_MS);
    if (stillOn()) await this.#model?.play();
    if (this.#model) await pause(ARRIVE_MS / 2);
    if (!stillOn()) return;
    const seconds = GUIDED_S * Math.sqrt(melody.length);
    this.#flight.guide(seconds);
    await hum(melody, this.#range, melody.at(-1).end_s / seconds);
    if (stillOn()) this.#listen();
  }

  /** The microphone button starts a turn, or ends one. */
  toggle() {
    if (this.#recorder.state === "listening") this.#recorder.stop();
    else if (this.#recorder.state === "holding") this.#recorder.resend();
    else if (this.#recorder.state === "idle") this.#listen();
  }

  next() {
    if (this.#position + 1 < this.#deal.steps.length) return this.#goTo(this.#position + 1);
    this.stop();
    if (!this.#sticker) return this.#onEmptyHanded();
    const stars = this.#stars.reduce((sum, count) => sum + count);
    this.#stage.wrap(this.#sticker, stars);
  }

  get #step() {
    return this.#deal.steps[this.#position];
  }

  get #card() {
    return this.#step.cards.find(({ name }) => name === this.#step.name);
  }

  get #range() {
    return this.#deal.voice ?? CHILD_VOICE;
  }

  #goTo(position) {
    this.#position = position;
    this.#tries = 0;
    this.#model = this.#card.target && new Model(this.#card, { range: this.#range });
    this.#stage.note(null);
    this.#stage.showCards(this.#step);
    this.#stage.showBeads(this.#stars, position);
    this.showTheWay();
    this.#flight.show(this.#card);
  }

  #listen() {
    this.#interrupt();
    const { melody, target } = this.#card;
    // The first sound of pitch play finds the player's note, so it is at the right height.
    const voice = target || this.#position > 0 ? this.#deal.voice : null;
    this.#steering = new Steering(melody, voice, this.#tempo);
    this.#recorder.start({ ref: this.#step.ref, target: target ?? {} });
  }

  /** @param {import("./types.js").Reward} reward */
  async #reward({ stars, trail, heard, note, voice, sticker }) {
    if (!stars) return this.#rest(note);
    const cue = this.#cue;
    const { stretch } = this.#steering;
    if (stretch) this.#tempo = (this.#tempo + Math.min(Math.max(stretch, 0.7), 3)) / 2;
    this.#deal.voice = voice;
    this.#sticker = sticker;
    this.#stars[this.#position] = Math.max(this.#stars[this.#position], stars);

    if (trail.length) this.#flight.follow(trail.map((c) => ({ ...c, levels: smoothed(c.levels) })));
    if (stars === RIGHT) this.#flight.takeEveryGem();
    const said = this.#step.cards.findIndex(({ tones }) => `${tones}` === `${heard}`);
    this.#stage.showCards(this.#step);
    if (this.#step.cards[said] !== this.#card) this.#stage.wave(said);
    this.#stage.showBeads(this.#stars, this.#position);
    this.#stage.note(note);
    this.#stage.cheer(stars);
    chime(stars + 1);

    await pause(CHEER_MS);
    if (cue !== this.#cue) return;
    if (stars === RIGHT || ++this.#tries >= TRIES) this.next();
    else this.showTheWay();
  }

  /** Silence or trouble costs nothing: the game waits for a tap. */
  #rest(note) {
    this.#flight.rewind();
    this.#stage.note(note);
    this.#stage.enter("resting", _("Tap the microphone"));
  }

  /** @returns {() => boolean} Whether nothing else has begun since. */
  #interrupt() {
    const cue = ++this.#cue;
    this.#recorder.cancel();
    this.#flight.rewind();
    silence();
    return () => cue === this.#cue;
  }
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
