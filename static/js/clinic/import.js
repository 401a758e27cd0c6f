/** Importing a visit's recordings: a preview, then each file in a request of its own. */

import { account, request } from "../api.js";
import { html, icon, notice } from "../elements.js";
import { _ } from "../i18n.js";
import { partsOf, post, written } from "./page.js";

const AT_ONCE = 3;
const PROGRESS_MS = 500;
const TIMEOUT_MS = 120_000;

/**
 * @typedef {object} Entry A file, and what the server says that it holds.
 * @property {File} file
 * @property {number} position
 * @property {string|false} [error] Why it is left out.
 * @property {boolean} [isKept]
 * @property {?string} [reason] Why, though kept, it cannot be scored.
 */

const form = document.getElementById("import");
const parts = partsOf(form);
const inputs = form.elements;
const byName = new Intl.Collator(undefined, { numeric: true });
/** @type {Entry[]} */
let entries = [];
let isStarted = false;
/** The CSRF token of a sign-in that is newer than this page. */
let headers = {};
let previews = 0;

const waiting = () => entries.filter(({ error, isKept }) => !error && !isKept);

const tooLarge = ({ size }) =>
  size > form.dataset.maxMb * 1e6 &&
  _("The file is over %(limit)s MB.", { limit: form.dataset.maxMb });

function upload(path, name, file, fields = {}) {
  if (tooLarge(file)) throw new Error(tooLarge(file));
  const body = new FormData();
  for (const [key, value] of Object.entries(fields)) body.set(key, value);
  body.set(name, file, name);
  return request(path, { method: "POST", body, headers }, TIMEOUT_MS);
}

async function preview() {
  const turn = ++previews;
  const files = [...inputs.files.files].sort((a, b) => byName.compare(a.name, b.name));
  const [list] = inputs.list.files;
  entries = [];
  show();
  if (!files.length) return;
  try {
    const text = list ? (await upload("import/text", "file", list)).pages[0].text : "";
    const names = files.map(({ name }) => name.replaceAll("\n", " ")).join("\n");
    const { files: labels, absent } = await post("import/preview", { names, list: text });
    if (turn !== previews) return;
    entries = files.map((file, at) => {
      const position = Number(form.dataset.first) + at;
      return { file, position, ...labels[at], error: labels[at].error ?? tooLarge(file) };
    });
    const counts = { count: waiting().length, others: entries.length - waiting().length };
    const missing = _("Listed, but not among the files: %(names)s", { names: absent.join(", ") });
    show(
      html("b", {}, _("Ready to import: %(count)s. Left out: %(others)s.", counts)),
      absent.length ? notice(missing) : "",
    );
  } catch (error) {
    if (turn === previews) show(notice(error.message));
  }
}

/** The files that need a look come first. */
function show(...status) {
  const rank = ({ error, reason }) => (error ? 0 : reason ? 1 : 2);
  parts.status.replaceChildren(...status);
  parts.rows.replaceChildren(...[...entries].sort((a, b) => rank(a) - rank(b)).map(row));
  parts.table.hidden = !entries.length;
  parts.start.disabled = !waiting().length;
}

/** @param {Entry} entry */
function row(entry) {
  const trouble = entry.error || entry.reason;
  const cause = trouble && html("p", { class: "trouble" }, icon("faulty"), trouble);
  const word = html("td", {}, entry.pinyin && written(entry), cause);
  return html("tr", {}, html("td", {}, entry.file.name), word);
}

/** @param {Entry} entry */
async function send(entry) {
  const { pinyin, hanzi, position, file } = entry;
  const fields = { pinyin, hanzi, elicitation: entry.elicitation ?? inputs.elicitation.value };
  if (inputs.prompted.checked) fields.prompted = "on";
  if (inputs.day) Object.assign(fields, { day: inputs.day.value, note: inputs.note.value });
  const { child, visit } = form.dataset;
  const path = `clinic/children/${child}/visits/${visit}/files/${position}`;
  const { left_out, reason } = await upload(path, "audio", file, fields);
  Object.assign(entry, { error: left_out, reason, isKept: !left_out });
  // From now on a reload, or a return after signing in, adds to this visit.
  if (entry.isKept) history.replaceState(null, "", `?visit=${visit}`);
}

/** Take up the newest sign-in, and say whether this page's account is signed out. */
async function isSignedOut() {
  const text = await (await fetch(location.href)).text();
  const page = new DOMParser().parseFromString(text, "text/html");
  const meta = (name) => page.querySelector(`meta[name=${name}]`)?.content;
  if (meta("account") === account) headers = { "X-CSRF-Token": meta("csrf-token") };
  return meta("account") !== undefined && meta("account") !== account;
}

const signInNotice = () =>
  notice(_("You have been signed out. Sign in again in a new tab, then send the rest from here."), {
    actions: [[_("Sign in"), () => open(form.dataset.signIn)]],
  });

function showProgress(total) {
  const done = total - waiting().length;
  Object.assign(parts.progress, { hidden: false, max: total, value: done });
  parts.status.textContent = _("Scoring: %(done)s of %(total)s…", { done, total });
}

/** Rejects if the server refuses or goes out of reach. The files that are kept by then are not sent again. */
async function sendAll() {
  const queue = waiting();
  const total = queue.length;
  showProgress(total);
  const ticking = setInterval(showProgress, PROGRESS_MS, total);
  const lanes = Array.from({ length: AT_ONCE }, async () => {
    while (queue.length) await send(queue.shift());
  });
  const failed = (await Promise.allSettled(lanes)).find(({ reason }) => reason);
  clearInterval(ticking);
  showProgress(total);
  if (failed) throw failed.reason;
}

function summary() {
  const kept = entries.filter(({ isKept }) => isKept);
  const unscorable = kept.filter(({ reason }) => reason).length;
  const counts = {
    scored: kept.length - unscorable,
    unscorable,
    others: entries.length - kept.length,
  };
  return _("Scored: %(scored)s. Unscorable: %(unscorable)s. Left out: %(others)s.", counts);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  parts.settings.disabled = parts.start.disabled = true;
  const anyKept = () => entries.some(({ isKept }) => isKept);
  try {
    if (isStarted) await isSignedOut().catch(() => false);
    isStarted = true;
    await sendAll();
    show(html("b", {}, summary()), anyKept() ? "" : notice(_("No recording was kept.")));
    parts.start.hidden = anyKept();
    parts.open.hidden = !anyKept();
    parts.open.focus();
  } catch (error) {
    const signedOut = await isSignedOut().catch(() => false);
    if (anyKept()) parts.start.textContent = _("Send the rest");
    show(signedOut ? signInNotice() : notice(error.message));
  }
  parts.settings.disabled = anyKept();
});
window.addEventListener("beforeunload", (event) => {
  if (isStarted && waiting().length) event.preventDefault();
});
inputs.prompted.addEventListener("change", () => isStarted && preview());
inputs.files.addEventListener("change", preview);
inputs.list.addEventListener("change", preview);
preview();
