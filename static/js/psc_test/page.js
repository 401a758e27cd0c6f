/** The mock test's three screens: the rules, the reading, the review. */

import { request, Unreachable } from "../api.js";
import { capture } from "../audio/microphone.js";
import { notice } from "../elements.js";
import { _ } from "../i18n.js";
import { readForm } from "./reading.js";
import { showReview } from "./review.js";

const find = (selector) => document.querySelector(selector);

function showOnly(id) {
  for (const name of ["rules", "reading", "review"]) find(`#${name}`).hidden = name !== id;
  find("#error").replaceChildren();
}

async function start() {
  find("#start").disabled = true;
  try {
    // The clock must not run while the browser asks for the microphone.
    const ignore = () => {};
    (await capture(ignore, ignore))();
    const test = await request("mock-tests", { method: "POST" });
    showOnly("reading");
    const spoken = await readForm(test, { readings: find("#with-readings").checked });
    history.replaceState(null, "", `?${new URLSearchParams({ test: test.id })}`);
    await review(test.id, spoken);
  } catch (error) {
    find("#error").replaceChildren(notice(error.message));
  }
  find("#start").disabled = false;
}

/** @param {string} id @param {Map<string, Int16Array>} spoken By attempt id. */
async function review(id, spoken) {
  const path = `mock-tests/${encodeURIComponent(id)}`;
  try {
    const report = await request(`${path}/end`, { method: "POST" });
    showOnly("review");
    showReview(report, spoken, path);
  } catch (error) {
    const again = [_("Try again"), () => review(id, spoken)];
    showOnly("rules");
    const actions = error instanceof Unreachable ? [again] : [];
    find("#error").replaceChildren(notice(error.message, { actions }));
  }
}

find("#start").addEventListener("click", start);

const earlier = new URLSearchParams(location.search).get("test");
if (earlier) review(earlier, new Map());
