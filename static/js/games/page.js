/** The games page: choose a pilot and a game, and play it on the whole screen. */

import { request } from "../api.js";
import { audioContext } from "../audio/context.js";
import { keepAwake } from "../awake.js";
import { notice } from "../elements.js";
import { chime } from "./chime.js";
import { Game } from "./game.js";
import { pictureUrl } from "./pictures.js";
import { Stage } from "./stage.js";

const PILOT_KEY = "pilot";

const dialog = document.querySelector(".stage");
const seat = JSON.parse(dialog.dataset.seat);
const stage = new Stage(dialog);
const game = new Game(stage, () => dialog.close());
/** The `level` or `task` that was chosen, to play again. */
let choice;
let dealing = false;

async function play(chosen) {
  if (dealing) return;
  dealing = true;
  choice = chosen;
  audioContext();
  const fields = { ...seat, ...choice, utc_offset_min: -new Date().getTimezoneOffset() };
  try {
    const deal = await request("games/rounds", {
      method: "POST",
      body: new URLSearchParams(fields),
    });
    const pilot = document.querySelector("[name=pilot]:checked").value;
    stage.part("face").setAttribute("href", pictureUrl(pilot));
    dialog.showModal();
    game.start(deal);
    stage.part("speak").focus({ focusVisible: false });
    keepAwake(true);
  } catch (error) {
    if (dialog.open) stage.note(error.message);
    else document.querySelector(".trouble").replaceChildren(notice(error.message));
  }
  dealing = false;
}

for (const button of document.querySelectorAll("[data-play]")) {
  button.addEventListener("click", () => play(JSON.parse(button.dataset.play)));
}

for (const radio of document.querySelectorAll("[name=pilot]")) {
  if (radio.value === localStorage.getItem(PILOT_KEY)) radio.checked = true;
  radio.addEventListener("change", () => localStorage.setItem(PILOT_KEY, radio.value));
}

const actions = {
  hear: () => game.showTheWay(),
  speak: () => game.toggle(),
  skip: () => game.next(),
  leave: () => dialog.close(),
  again: () => play(choice),
  present: () => {
    stage.unwrap();
    chime(5);
  },
};
for (const [name, act] of Object.entries(actions)) stage.part(name).addEventListener("click", act);

// The page behind shows the stickers and the next level, which have just changed.
dialog.addEventListener("close", () => {
  game.stop();
  location.reload();
});

// The microphone never stays open behind another app.
document.addEventListener("visibilitychange", () => {
  if (dialog.open && document.hidden) game.wait();
  keepAwake(dialog.open && !document.hidden);
});
