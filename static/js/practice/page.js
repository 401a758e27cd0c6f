/** The practice page: choose what the studio shows, and keep that choice in the address. */

import { fetchBuildUp, fetchPrompt, fetchReadings, fetchSetPage, Unreachable } from "../api.js";
import { notice } from "../elements.js";
import { _ } from "../i18n.js";
import { onShortcut } from "../keys.js";
import { worstVerdict } from "../result.js";
import { Studio } from "../studio.js";
import { forgetVoice } from "../voice.js";
import { WordList } from "../word-list.js";
import { BuildUp } from "./build-up.js";
import { HandsFree } from "./hands-free.js";
import { OtherReadings } from "./other-readings.js";

const find = (selector) => document.querySelector(selector);
const setMenu = find("#set");
const textBox = find("#text");
const errorBox = find("#chooser-error");
/** The set that was practised last, or else the first. */
const USUAL_SET = setMenu.value;
const SITE = new URL("../../../", import.meta.url);
const PHRASE_CHARACTERS = 5; // A list with anything this long has one column.

/** @type {{set?: string, item?: number, text?: string, reading?: number}} */
let shown = {};
/** @type {import("../types.js").SetPage} The word list, which stays while a typed word is shown. */
let listed = { id: USUAL_SET, size: 0, first: 0, items: [] };
let latestRequest = 0;

const studio = new Studio(find(".studio"), {
  onOutcome({ ref }, outcome) {
    find("#forgotten").textContent = "";
    handsFree.follow(outcome);
    if (ref.set === listed.id && outcome.status === "scored") tick(ref.item, worstVerdict(outcome));
  },
  onDrill: drill,
  onCharacter(prompt, button) {
    handsFree.stop();
    otherReadings.toggle(prompt, button);
  },
  onStep: step,
  onRecord() {
    handsFree.wait();
    otherReadings.close();
  },
  onInterrupt: () => handsFree.stop(),
});
const handsFree = new HandsFree(find("#hands-free"), find("#hands-free-status"), studio, () =>
  step(1),
);
const buildUp = new BuildUp(find("#build-up"), (prompt) => {
  present(prompt);
  studio.focus();
});
const otherReadings = new OtherReadings(find(".prompt"), choose);
onShortcut((key) => key === "h" && find("#hands-free").click());
const words = new WordList(find("#set-words ul"), (at) => choose(inList(listed.first + at)));
const readings = new WordList(find("#readings ul"), (reading) => {
  choose({ text: shown.text, reading });
});

/** Go to a neighbouring word. A typed word has none, so hands-free practice repeats it. */
function step(by) {
  const leavesPhrase = shown.set && by > 0 && buildUp.isAtEnd;
  if (buildUp.isOn && !leavesPhrase) buildUp.step(by);
  else if (!shown.set) handsFree.begin();
  else if (shown.item + by < listed.size) go(inList(shown.item + by));
  else location.assign(aboutSet("done", shown.set));
}

const aboutSet = (page, id) => new URL(`${page}/${encodeURIComponent(id)}`, SITE);

/** A word of the listed set, whose two ends meet. */
function inList(item) {
  return { set: listed.id, item: (item + listed.size) % listed.size };
}

/** As on the server, an unsure try leaves an earlier verdict standing. */
function tick(item, verdict) {
  const { ticks } = listed.progress;
  if (verdict !== "unsure" || !ticks[item]) ticks[item] = verdict;
  markWords();
}

function markWords() {
  for (const at of listed.items.keys()) {
    const verdict = listed.progress.ticks[listed.first + at];
    if (verdict) words.mark(at, verdict);
  }
}

async function drill(prompt, syllable) {
  const request = ++latestRequest;
  try {
    const steps = await fetchBuildUp(prompt, syllable);
    if (request === latestRequest) buildUp.start(steps);
  } catch (error) {
    errorBox.replaceChildren(notice(error.message));
    errorBox.scrollIntoView({ block: "nearest" });
  }
}

/** Show a word. If that fails, say why and leave the page as it was. */
async function go(ref) {
  const request = ++latestRequest;
  try {
    const loaded = await load(ref);
    if (request !== latestRequest) return false;
    show(loaded);
    return true;
  } catch (error) {
    if (request !== latestRequest) return false;
    handsFree.stop();
    const actions = error instanceof Unreachable ? [[_("Try again"), () => go(ref)]] : [];
    errorBox.replaceChildren(notice(error.message, { actions }));
    textBox.setAttribute("aria-invalid", !ref.set && !actions.length);
    if (shown.set || shown.text) setMenu.value = shown.set ?? "";
    return false;
  }
}

async function choose(ref) {
  if (await go(ref)) studio.focus();
}

/** All that a reference needs, fetched before anything on the page changes. */
async function load({ set, item, text, reading }) {
  if (set && item === undefined) {
    const page = await fetchSetPage(set);
    return { prompt: await fetchPrompt(set, page.progress.place), prompts: [], page };
  }
  const isListed = set ? set === listed.id && listed.items[item - listed.first] : listed.size > 0;
  const [prompts, page] = await Promise.all([
    set ? fetchPrompt(set, item).then((prompt) => [prompt]) : fetchReadings(text),
    isListed ? listed : fetchSetPage(set ?? listed.id, item),
  ]);
  return { prompt: prompts[reading] ?? prompts[0], prompts, page };
}

function show({ prompt, prompts, page }) {
  shown = prompt.ref;
  if (page !== listed) words.fill(page.items);
  const hasPhrases = page.items.some(({ characters }) => characters.length >= PHRASE_CHARACTERS);
  find("#set-words ul").classList.toggle("phrases", hasPhrases);
  listed = page;
  markWords();
  words.select(shown.set ? shown.item - page.first : -1);
  find("#as-dialogue").hidden = !shown.set || !page.is_dialogue;
  find("#as-dialogue a").href = aboutSet("dialogues", page.id);
  find("#pages").hidden = page.items.length === page.size;
  find("#position").textContent = shown.set
    ? _("%(number)s of %(total)s", { number: shown.item + 1, total: page.size })
    : "";
  // In a phrase the character is tapped instead, which a number cannot be.
  const { characters, syllables, words: inPhrase } = prompt.target;
  const isTapped = inPhrase.length > 1 && syllables.every(({ place }) => place !== null);
  find("#readings").hidden = prompts.length < 2 || isTapped;
  find("#reading-tip").hidden = !shown.text || !characters || !isTapped;
  readings.fill(differences(prompts.map(({ target }) => target.syllables)));
  readings.select(shown.reading ?? -1);
  if (![...setMenu.options].some(({ value }) => value === page.id)) {
    setMenu.prepend(new Option(page.title, page.id));
  }
  setMenu.value = shown.set ?? "";
  textBox.value = shown.text ?? "";
  textBox.removeAttribute("aria-invalid");
  errorBox.replaceChildren();
  history.replaceState(null, "", `?${new URLSearchParams(shown)}`);
  find("#hands-free").disabled = false;
  buildUp.stop();
  present(prompt);
}

function present(prompt) {
  otherReadings.close();
  const drillable = !buildUp.isOn || buildUp.isAtEnd;
  studio.show(prompt, { steps: Boolean(shown.set) || buildUp.isOn, drillable });
  handsFree.begin();
}

/** Readings of a word are shown whole; those of a phrase, only where they differ. */
function differences(spellings) {
  const varies = (_syllable, at) => new Set(spellings.map((all) => all[at]?.phonetic)).size > 1;
  return spellings.map((all) => {
    const syllables = all.length > 2 ? all.filter(varies) : all;
    return { characters: "", phonetic: syllables.map(({ phonetic }) => phonetic).join(" ") };
  });
}

/** The word in the address, or else the learner's place. */
async function start() {
  const address = Object.fromEntries(new URLSearchParams(location.search));
  if ((address.set || address.text) && (await go(address))) {
    find(".chart-frame").scrollIntoView({ block: "nearest" });
    return;
  }
  const complaint = [...errorBox.children];
  if (await go({ set: USUAL_SET })) errorBox.replaceChildren(...complaint);
}

// Arrow keys change a closed menu at once, so only a pointer's choice moves the focus on.
let pointing = false;
for (const type of ["pointerdown", "keydown"]) {
  setMenu.addEventListener(type, () => {
    pointing = type === "pointerdown";
  });
}
setMenu.addEventListener("change", () => (pointing ? choose : go)({ set: setMenu.value }));

find("#lookup").addEventListener("submit", (event) => {
  event.preventDefault();
  choose({ text: textBox.value, reading: 0 });
});

find("#earlier").addEventListener("click", () => go(inList(listed.first - 1)));
find("#later").addEventListener("click", () => go(inList(listed.first + listed.items.length)));

find("#forget-voice").addEventListener("click", async () => {
  find("#forgotten").textContent = await forgetVoice().then(
    () => _("Pitch range forgotten. It is learnt again from the next word."),
    (error) => error.message,
  );
  studio.focus();
});

start();
