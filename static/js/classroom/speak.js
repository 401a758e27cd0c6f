/** A student says an assignment's words. The server counts the tries; this page shows its count. */

import { fetchPrompt, request, Unreachable } from "../api.js";
import { html, notice } from "../elements.js";
import { _ } from "../i18n.js";
import { Studio } from "../studio.js";
import { WordList } from "../word-list.js";

const find = (selector) => document.querySelector(selector);
const { assignment, set, position, words: listed, speakers } = find("#work").dataset;
const headwords = JSON.parse(listed);
const size = headwords.length;

/** @type {{done: number[], verdicts: Record<number, string>, tries_left: (number|null)[]}} */
let standing;
let shown;
let latestRequest = 0;

const studio = new Studio(find(".studio"), {
  onStep: (by) => show((shown + by + size) % size),
  onOutcome: () => follow(),
  onWithheld: ({ ref }) => follow(ref.item),
});
const words = new WordList(find(".set-words ul"), (at) => show(at).then(() => studio.focus()));

/** Run a step that asks the server, and offer it again if no answer comes. */
async function trying(step) {
  try {
    await step();
    find("#trouble").replaceChildren();
  } catch (error) {
    const actions = error instanceof Unreachable ? [[_("Try again"), () => trying(step)]] : [];
    find("#trouble").replaceChildren(notice(error.message, { actions }));
  }
}

async function refresh() {
  standing = await request(`classwork/${assignment}`);
  for (const at of standing.done) words.note(at, _("Recorded"));
  for (const [at, verdict] of Object.entries(standing.verdicts)) words.mark(at, verdict);
  const number = standing.done.length;
  find("#work progress").value = number;
  find("#done").textContent = _("%(number)s of %(total)s done", { number, total: size });
  find("#all-done").hidden = number < size;
}

function show(at) {
  const turn = ++latestRequest;
  return trying(async () => {
    const [prompt] = await Promise.all([fetchPrompt(set, at), refresh()]);
    if (turn !== latestRequest) return;
    shown = at;
    words.select(at);
    find("#position").textContent = _("%(number)s of %(total)s", { number: at + 1, total: size });
    studio.show(prompt, { steps: size > 1 });
    showTries();
  });
}

function showTries() {
  const count = standing.tries_left[shown];
  find("#tries").textContent = count === null ? "" : _("Tries left: %(count)s", { count });
  if (count !== 0) return;
  studio.lock(
    standing.done.includes(shown)
      ? _("Recorded. The verdict comes when the test is over.")
      : _("This test is closed. Your teacher will release the results."),
  );
}

/** After an attempt. A test's word that has used its last try leads to the next that is to do. */
function follow(withheld) {
  return trying(async () => {
    await refresh();
    showTries();
    if (withheld !== shown || standing.tries_left[shown] !== 0) return;
    const onward = headwords.map((_word, ahead) => (shown + ahead) % size);
    const next = onward.find((at) => !standing.done.includes(at));
    if (next !== undefined) show(next);
  });
}

find("[data-part=upload]").hidden = "microphoneOnly" in find("#work").dataset;
words.fill(headwords);
for (const [at, speaker] of JSON.parse(speakers).entries()) {
  const line = find(".set-words ul").children[at].firstChild;
  if (speaker) line.prepend(html("span", { class: "tag" }, speaker));
}
show(Number(position));
