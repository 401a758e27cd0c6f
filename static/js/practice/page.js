/** The practice page: choose what the studio shows, and keep that choice in the address. */

import { fetchPrompt, fetchReadings, fetchSetPage, Unreachable } from "../api.js";
import { notice } from "../elements.js";
import { _ } from "../i18n.js";
import { onShortcut } from "../keys.js";
import { worstVerdict } from "../result.js";
import { Studio } from "../studio.js";
import { forgetVoice } from "../voice.js";
import { WordList } from "../word-list.js";
import { HandsFree } from "./hands-free.js";

const find = (selector) => document.querySelector(selector);
const setMenu = find("#set");
const textBox = find("#text");
const errorBox = find("#chooser-error");
const FIRST_SET = setMenu.options[0].value;

/** @type {{set?: string, item?: number, text?: string, reading?: number}} */
let shown = {};
/** @type {import("../types.js").SetPage} The word list, which stays while a typed word is shown. */
let listed = { id: FIRST_SET, size: 0, first: 0, items: [] };
/** @type {Map<string, import("../types.js").Verdict>} The latest for each word, until a reload. */
const verdicts = new Map();
let latestRequest = 0;

const studio = new Studio(find(".studio"), {
  onOutcome({ ref }, outcome) {
    find("#forgotten").textContent = "";
    handsFree.follow(outcome);
    if (!ref.set || outcome.status !== "scored") return;
    verdicts.set(`${ref.set}/${ref.item}`, worstVerdict(outcome));
    markWords();
  },
  onStep: step,
  onRecord: () => handsFree.wait(),
  onInterrupt: () => handsFree.stop(),
});
const handsFree = new HandsFree(find("#hands-free"), find("#hands-free-status"), studio, () =>
  step(1),
);
onShortcut((key) => key === "h" && find("#hands-free").click());
const words = new WordList(find("#set-words ul"), (at) => choose(inList(listed.first + at)));
const readings = new WordList(find("#readings ul"), (reading) => {
  choose({ text: shown.text, reading });
});

/** Go to a neighbouring word. A typed word has none, so hands-free practice repeats it. */
function step(by) {
  if (!shown.set) handsFree.begin();
  else go(inList(shown.item + by));
}

/** A word of the listed set, which starts again after its last. */
function inList(item) {
  return { set: listed.id, item: (item + listed.size) % listed.size };
}

function markWords() {
  for (const at of listed.items.keys()) {
    const verdict = verdicts.get(`${listed.id}/${listed.first + at}`);
    if (verdict) words.mark(at, verdict);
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
async function load({ set, item = listed.first, text, reading }) {
  const setId = set ?? listed.id;
  const isListed = setId === listed.id && listed.items[item - listed.first];
  const [prompts, page] = await Promise.all([
    set ? fetchPrompt(set, item).then((prompt) => [prompt]) : fetchReadings(text),
    isListed ? listed : fetchSetPage(setId, item),
  ]);
  return { prompt: prompts[reading] ?? prompts[0], prompts, page };
}

function show({ prompt, prompts, page }) {
  shown = prompt.ref;
  if (page !== listed) words.fill(page.items);
  listed = page;
  markWords();
  words.select(shown.set ? shown.item - page.first : -1);
  find("#pages").hidden = page.items.length === page.size;
  find("#position").textContent = shown.set
    ? _("%(number)s of %(total)s", { number: shown.item + 1, total: page.size })
    : "";
  find("#readings").hidden = prompts.length < 2;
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
  studio.show(prompt, { steps: Boolean(shown.set) });
  find("#hands-free").disabled = false;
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

/** The word in the address, or else the first word of the first set. */
async function start() {
  const address = Object.fromEntries(new URLSearchParams(location.search));
  if ((address.set || address.text) && (await go({ item: 0, ...address }))) return;
  const complaint = [...errorBox.children];
  if (await go({ set: FIRST_SET, item: 0 })) errorBox.replaceChildren(...complaint);
}

// Arrow keys change a closed menu at once, so only a pointer's choice moves the focus on.
let pointing = false;
for (const type of ["pointerdown", "keydown"]) {
  setMenu.addEventListener(type, () => {
    pointing = type === "pointerdown";
  });
}
setMenu.addEventListener("change", () => (pointing ? choose : go)({ set: setMenu.value, item: 0 }));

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
