/** The games page: choose a pilot and a game, and play it on the whole screen. */

import { request, Unreachable } from "../api.js";
import { audioContext } from "../audio/context.js";
import { keepAwake } from "../awake.js";
import { notice } from "../elements.js";
import { chime } from "./chime.js";
import { Game } from "./game.js";
import { pictureUrl } from "./pictures.js";
import { Stage } from "./stage.js";

const PILOT_KEY = "pilot";

const dialog = document.querySelector(".stage");
const trouble = document.querySelector(".lobby > .trouble");
const seat = JSON.parse(dialog.dataset.seat);
const stage = new Stage(dialog);
const game = new Game(stage, () => dialog.close());
/** The `level` or `task` that was chosen, to play again. */
let choice;
let dealing = false;

/** @param {object} chosen @param {{again?: 1}} [how] With `again`, a game given comes first. */
async function play(chosen, how) {
  if (dealing) return;
  dealing = true;
  audioContext();
  trouble.replaceChildren();
  const fields = { ...seat, ...chosen, ...how, utc_offset_min: -new Date().getTimezoneOffset() };
  try {
    const deal = await request("games/rounds", {
      method: "POST",
      body: new URLSearchParams(fields),
    });
    choice = deal.task ? { task: deal.task } : chosen;
    const pilot = document.querySelector("[name=pilot]:checked").value;
    stage.part("face").setAttribute("href", pictureUrl(pilot));
    dialog.showModal();
    game.start(deal);
    stage.part("speak").focus({ focusVisible: false });
    keepAwake(true);
  } catch (error) {
    if (dialog.open) stage.trouble(error.message);
    else trouble.replaceChildren(notice(error.message));
    if (error instanceof Unreachable) window.addEventListener("online", forget, { once: true });
  }
  dealing = false;
}

function forget() {
  trouble.replaceChildren();
  stage.trouble(null);
}

/** Bring the stickers and the next game up to date. With no connection the page stays as it is. */
async function refresh() {
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const focused = document.activeElement.dataset.play;
    for (const part of page.querySelectorAll("[data-changes]")) {
      document.getElementById(part.id).replaceWith(part);
    }
    if (focused && document.activeElement === document.body) {
      document.getElementById("next-round").focus({ preventScroll: true });
    }
  } catch {
    window.addEventListener("online", refresh, { once: true });
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-play]");
  if (button) play(JSON.parse(button.dataset.play));
});

for (const radio of document.querySelectorAll("[name=pilot]")) {
  if (radio.value === localStorage.getItem(PILOT_KEY)) radio.checked = true;
  radio.addEventListener("change", () => localStorage.setItem(PILOT_KEY, radio.value));
}

const actions = {
  hear: () => game.showTheWay(),
  speak: () => game.toggle(),
  skip: () => game.next(),
  leave: () => dialog.close(),
  again: () => play(choice, { again: 1 }),
  present: () => {
    stage.unwrap();
    chime(5);
  },
};
for (const [name, act] of Object.entries(actions)) stage.part(name).addEventListener("click", act);

dialog.addEventListener("close", () => {
  game.stop();
  keepAwake(false);
  refresh();
});

// The microphone never stays open behind another app.
document.addEventListener("visibilitychange", () => {
  if (dialog.open && document.hidden) game.wait();
  keepAwake(dialog.open && !document.hidden);
});
