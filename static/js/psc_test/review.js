/** After a test: the mark, and every word in the studio, to hear and to try again. */

import { request } from "../api.js";
import { fromBase64 } from "../audio/pcm.js";
import { _ } from "../i18n.js";
import { worstVerdict } from "../result.js";
import { Studio } from "../studio.js";
import { WordList } from "../word-list.js";
import { clockTime } from "./reading.js";

const find = (selector) => document.querySelector(selector);

/**
 * @param {object} report
 * @param {Record<string, number>} report.mark
 * @param {import("../types.js").Prompt[]} report.prompts
 * @param {(import("../types.js").Outcome|null)[]} report.outcomes Null for an unread word.
 * @param {Map<string, Int16Array>} spoken The recordings that this page made, by attempt id.
 * @param {string} path Where the server has the others.
 */
export function showReview({ mark, prompts, outcomes }, spoken, path) {
  const points = { points: mark.points.toFixed(1), least_points: mark.least_points.toFixed(1) };
  find("#points").textContent = mark.unjudged
    ? _("%(least_points)s to %(points)s of 20", points)
    : _("%(points)s of 20", points);
  find("#unjudged").hidden = !mark.unjudged;
  const overtime = { time: clockTime(mark.overtime_s), points: mark.overtime_cost };
  find("#overtime-cost").textContent = mark.overtime_s
    ? _("You ran %(time)s over time, which cost %(points)s.", overtime)
    : "";
  for (const cell of document.querySelectorAll("[data-count]")) {
    cell.textContent = mark[cell.dataset.count];
  }

  let shown = 0;
  let asked = 0;
  const studio = new Studio(find(".studio"), {
    onStep: (by) => show((shown + by + prompts.length) % prompts.length),
  });
  const words = new WordList(find("#form-words ul"), (at) => show(at).then(() => studio.focus()));

  async function recording(at) {
    if (spoken.has(outcomes[at].id)) return spoken.get(outcomes[at].id);
    const { pcm } = await request(`${path}/${at}`).catch(() => ({}));
    return pcm ? fromBase64(pcm) : null;
  }

  async function show(at) {
    const turn = ++asked;
    shown = at;
    const pcm = outcomes[at] && (await recording(at));
    if (turn !== asked) return;
    words.select(at);
    studio.show(prompts[at], { steps: true });
    if (outcomes[at]) studio.showOutcome(outcomes[at], pcm);
  }

  const verdicts = outcomes.map((each) => (each?.status === "scored" ? worstVerdict(each) : null));
  words.fill(prompts.map(({ target }) => target));
  for (const [at, verdict] of verdicts.entries()) if (verdict) words.mark(at, verdict);
  const firstMiss = verdicts.findIndex((verdict) => verdict && verdict !== "correct");
  show(Math.max(firstMiss, 0));
  find("#points").focus();
}
