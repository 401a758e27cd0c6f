/** The two-picture test. The pictures take a touch only once the word has been given. */

import { request } from "../api.js";
import { fromBase64 } from "../audio/pcm.js";
import { play, silence } from "../audio/player.js";
import { html, icon } from "../elements.js";
import { _ } from "../i18n.js";
import { Pace } from "./pace.js";
import { partsOf, post, written } from "./page.js";

const root = document.getElementById("listening");
const parts = partsOf(root);
const trials = JSON.parse(root.dataset.trials);
const sides = ["left", "right"];
const path = () => `visits/${root.dataset.visit}/trials/${pace.at}`;
/** @type {{pcm: ?string}|undefined} This trial's recording, once the server has said. */
let sound;

const unanswered = trials.findIndex(({ answered }) => !answered);
const pace = new Pace(
  parts,
  { at: unanswered < 0 ? trials.length : unanswered, total: trials.length },
  { onStep: showTrial, onLeave: silence },
);

function showTrial() {
  for (const [index, { picture, characters }] of trials[pace.at].pictures.entries()) {
    parts[sides[index]].replaceChildren(html("img", { src: picture, alt: characters }));
  }
  parts.back.disabled = pace.at === 0;
  allowAnswer(false);
  load();
}

async function load() {
  const asked = path();
  sound = undefined;
  parts.main.replaceChildren(_("Wait…"));
  try {
    const loaded = await request(`clinic/${asked}`);
    if (asked !== path()) return;
    sound = loaded;
    parts.main.replaceChildren(
      ...(sound.pcm ? [icon("play"), _("Play the word")] : [_("I have said it")]),
    );
    parts.status.replaceChildren(
      ...(sound.pcm ? [] : [_("Say: "), written(trials[pace.at].spoken)]),
    );
  } catch (error) {
    parts.main.replaceChildren(_("Try again"));
    pace.complain(error);
  }
}

function allowAnswer(allowed) {
  for (const side of sides) parts[side].disabled = !allowed;
}

function answer(choice) {
  pace.saving(async () => {
    const { at } = pace;
    await post(path(), { choice, voice: sound?.pcm ? "recording" : "live" });
    pace.goTo(at + 1);
  });
}

parts.main.addEventListener("click", async () => {
  if (!sound) return load();
  const given = sound;
  if (given.pcm) await play(fromBase64(given.pcm));
  if (given === sound) allowAnswer(true);
});
for (const choice of [...sides, "skip"]) {
  parts[choice].addEventListener("click", () => answer(choice));
}
// Only then is its button enabled, and able to take the focus.
document.addEventListener("DOMContentLoaded", () => pace.pause());
