/** A round of listening questions: hear, choose, compare, go on. */

import { request, Unreachable } from "../api.js";
import { audioContext } from "../audio/context.js";
import { silence } from "../audio/player.js";
import { ContourChart } from "../chart.js";
import { html, notice } from "../elements.js";
import { _ } from "../i18n.js";
import { onShortcut } from "../keys.js";
import { Model, VOICES } from "../model.js";
import { outbox, post } from "../outbox.js";
import { promptLines } from "../prompt.js";
import { verdictMark } from "../result.js";

/**
 * @typedef {import("../types.js").Prompt} Prompt
 * @typedef {{prompt: Prompt, answer: number, contrasts: Prompt[], chosen?: number}} Question
 */

const VARIATION_ST = 1.5;

const find = (selector) => document.querySelector(selector);
const chart = new ContourChart(find(".chart-frame"));

let drill;
/** @type {Question[]} */
let questions = [];
let at = 0;
/** @type {Model} */
let model;
/** @type {{centre_st: number, span_st: number}} */
let range;
let speakers = 0;

const choices = () => [...document.querySelectorAll(`[data-drill="${drill}"] .choice`)];
const answered = () => questions[at].chosen !== undefined;

function showOnly(id) {
  for (const name of ["drills", "question", "summary"]) find(`#${name}`).hidden = name !== id;
}

async function start(name) {
  audioContext();
  try {
    ({ questions } = await request(`listening/${name}`));
  } catch (error) {
    find("#error").replaceChildren(notice(error.message));
    return;
  }
  drill = name;
  find("#error").replaceChildren();
  for (const part of document.querySelectorAll("[data-drill]")) {
    part.hidden = part.dataset.drill !== drill;
  }
  showOnly("question");
  ask(0);
}

function ask(index) {
  at = index;
  range = anotherRange();
  model = new Model(questions[at].prompt, { range });
  find("#position").textContent = _("%(number)s of %(total)s", {
    number: at + 1,
    total: questions.length,
  });
  for (const choice of choices()) {
    choice.classList.remove("correct", "wrong");
    choice.querySelector(".verdict")?.remove();
  }
  find("#verdict").replaceChildren();
  find("#answer").hidden = find("#next").hidden = true;
  find("#again").focus({ preventScroll: true });
  hear(model);
}

/** @param {Model} sound */
async function hear(sound, options) {
  sound.play(options);
  find("#source").textContent = await sound.label();
}

/** A woman, a man and a child take turns, so that the shape has to be heard and not the note. */
function anotherRange() {
  const ranges = Object.values(VOICES);
  const { centre_st, span_st } = ranges[speakers++ % ranges.length];
  const varied = (semitones) => semitones + VARIATION_ST * (2 * Math.random() - 1);
  return { centre_st: varied(centre_st), span_st: varied(span_st) };
}

function choose(index) {
  const question = questions[at];
  if (answered()) {
    const other = question.contrasts[index];
    if (other) hear(new Model(other, { range }));
    reveal(other ?? question.prompt);
    return;
  }
  question.chosen = index;
  keep(question);
  const verdict = index === question.answer ? "correct" : "wrong";
  for (const [marked, mark] of new Map([
    [index, "wrong"],
    [question.answer, "correct"],
  ])) {
    choices()[marked].classList.add(mark);
    choices()[marked].append(verdictMark(mark, { wordless: true }));
  }
  const answer = choices()[question.answer].dataset.name;
  find("#verdict").replaceChildren(
    verdictMark(verdict),
    " ",
    _("The answer: %(answer)s.", { answer }),
    " ",
    question.contrasts.length ? _("Press any tone to compare.") : "",
  );
  reveal(question.prompt);
  find("#next").hidden = false;
  find("#next").focus();
  if (verdict === "wrong") hear(model);
}

/** @param {Question} question */
function keep({ answer, chosen }) {
  const offset = -new Date().getTimezoneOffset();
  post(`listening/${drill}`, { answer, chosen, utc_offset_min: offset });
}

outbox.addEventListener("sent", () => find("#error").replaceChildren());
outbox.addEventListener("error", ({ detail: error }) => {
  const kept = _("No connection. Your answers are kept, and will be sent when it is back.");
  find("#error").replaceChildren(notice(error instanceof Unreachable ? kept : error.message));
});

function reveal(prompt) {
  find("#answer").hidden = false;
  find(".prompt-text").replaceChildren(...promptLines(prompt));
  chart.showTarget(prompt);
}

function finish() {
  silence();
  const right = (all) => all.filter(({ answer, chosen }) => answer === chosen).length;
  const tally = (all) =>
    _("%(right)s of %(total)s right", { right: right(all), total: all.length });
  find("#summary h2").textContent = tally(questions);
  find("#summary dl").replaceChildren(
    ...choices().flatMap(({ dataset }, index) => [
      html("dt", {}, dataset.name),
      html("dd", {}, tally(questions.filter(({ answer }) => answer === index))),
    ]),
  );
  showOnly("summary");
  find("#summary h2").focus();
}

for (const button of document.querySelectorAll("[data-start]")) {
  button.addEventListener("click", () => start(button.dataset.start));
}
for (const button of document.querySelectorAll(".choice")) {
  button.addEventListener("click", () => choose(choices().indexOf(button)));
}
find("#again").addEventListener("click", () => hear(model));
find("#slow").addEventListener("click", () => hear(model, { slow: true }));
find("#next").addEventListener("click", () => (at + 1 < questions.length ? ask(at + 1) : finish()));
find("#another").addEventListener("click", () => start(drill));

onShortcut((key) => {
  if (find("#question").hidden) return;
  const next = answered() ? find("#next") : null;
  const keys = { m: find("#again"), s: find("#slow"), ArrowRight: next };
  (keys[key] ?? choices()[Number(key) - 1])?.click();
});
