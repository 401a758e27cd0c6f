/** The two-picture test. The pictures take a touch only once the word has been played. */

import { request } from "../api.js";
import { fromBase64 } from "../audio/pcm.js";
import { play, silence, whenLoaded } from "../audio/player.js";
import { html, icon } from "../elements.js";
import { _ } from "../i18n.js";
import { Pace } from "./pace.js";
import { partsOf, post } from "./page.js";

const root = document.getElementById("listening");
const parts = partsOf(root);
const trials = JSON.parse(root.dataset.trials);
const sides = ["left", "right"];
const path = () => `visits/${root.dataset.visit}/trials/${trials[pace.at].position}`;
/** @type {Promise<{pcm: string, voice: string}>|undefined} This trial's sound. */
let loading;
let voice = "built-in";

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
  pace.label(icon("play"), _("Play the word"));
  allowAnswer(false);
  load();
}

/** After a failure, the next press tries again. */
function load() {
  const asked = request(`clinic/${path()}`);
  loading = asked;
  asked.catch(() => {
    if (loading === asked) loading = undefined;
  });
}

function allowAnswer(allowed) {
  for (const side of sides) parts[side].disabled = !allowed;
}

function answer(choice) {
  pace.saving(async () => {
    const { at } = pace;
    await post(path(), { choice, voice });
    if (choice === "skip") pace.goTo(at + 1);
    else pace.reward(at + 1);
  });
}

parts.main.addEventListener("click", async () => {
  if (!loading) load();
  const given = loading;
  parts.status.replaceChildren();
  await whenLoaded(given, async (sound) => {
    voice = sound.voice;
    await play(fromBase64(sound.pcm));
    if (given === loading) allowAnswer(true);
  }).catch((error) => pace.complain(error));
});
for (const choice of [...sides, "skip"]) {
  parts[choice].addEventListener("click", () => answer(choice));
}
