/** Plays a round by itself: show the way, listen, cheer, and on to the next picture. */

import { silence } from "../audio/player.js";
import { _ } from "../i18n.js";
import { Model, VOICES } from "../model.js";
import { Recorder } from "../recorder.js";
import { chime } from "./chime.js";
import { Flight } from "./flight.js";
import { Song } from "./song.js";
import { Steering, smoothed } from "./steering.js";

const RIGHT = 3;
const TRIES = 2;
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
  /** Whether this picture has had its one try that costs nothing. */
  #excused = false;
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
        if (state === "listening") stage.trouble(null);
        if (state === "listening") stage.enter("listening", _("Your turn!"));
        if (state === "judging") stage.enter("judging");
      },
      onLoudness: (loudness) => stage.setLoudness(loudness),
      onProgress: (progress) => this.#flight.follow(this.#steering.extend(progress)),
      onOffline: () => stage.trouble(_("The connection is poor. Tap the microphone when done.")),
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

  /** Play the word, then again slowly as a star runs along the path. Then listen. */
  async showTheWay() {
    const stillOn = this.#interrupt();
    const isFirst = !this.#stars[this.#position]; // Later, the note holds advice.
    this.#stage.trouble(null);
    this.#stage.enter("showing", _("Listen and watch"));
    await pause(ARRIVE_MS);
    if (stillOn() && this.#card.target) {
      this.#model.label().then((label) => stillOn() && isFirst && this.#stage.note(label));
      await this.#model.play();
      await pause(ARRIVE_MS / 2);
    }
    if (!stillOn()) return;
    const onStart = ({ seconds }) => this.#flight.guide(seconds);
    const wasHeard = await this.#model.play({ slow: true, onStart });
    if (!stillOn()) return;
    if (wasHeard) this.#listen();
    else this.#rest(_("The sound could not be loaded. Check your connection."));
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

  #goTo(position) {
    this.#position = position;
    this.#tries = 0;
    this.#excused = false;
    const [card, range] = [this.#card, this.#deal.voice ?? VOICES.child];
    this.#model = card.target ? new Model(card, { range }) : new Song(card.name, range);
    this.#stage.note(null);
    this.#stage.showCards(this.#step);
    this.#stage.showBeads(this.#stars, position);
    this.showTheWay();
    this.#flight.show(this.#card);
  }

  #listen() {
    this.#interrupt();
    const { melody, target, mid_range } = this.#card;
    const voice = mid_range ? null : this.#deal.voice;
    this.#steering = new Steering(melody, voice, this.#tempo);
    this.#recorder.start({ ref: this.#step.ref, target: target ?? {} });
  }

  /** @param {import("./types.js").Reward} reward */
  async #reward({ stars, settled, trail, heard, note, voice, sticker }) {
    if (!stars) return this.#rest(note);
    this.#stage.trouble(null);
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
    if (settled || this.#excused) this.#tries++;
    else this.#excused = true;
    if (stars === RIGHT || this.#tries >= TRIES) this.next();
    else this.showTheWay();
  }

  /** Silence or trouble costs nothing: the game waits for a tap. */
  #rest(trouble) {
    this.#flight.rewind();
    this.#stage.trouble(trouble);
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
