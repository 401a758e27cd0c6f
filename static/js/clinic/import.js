/** Importing a visit's recordings: a preview, then each file in a request of its own. */

import { newKey, Refused, request } from "../api.js";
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
 * @property {string} [error] Why it is left out.
 * @property {boolean} [isKept]
 * @property {?string} [reason] Why, though kept, it cannot be scored.
 */

const form = document.getElementById("import");
const parts = partsOf(form);
const inputs = form.elements;
const byName = new Intl.Collator(undefined, { numeric: true });
/** @type {Entry[]} */
let entries = [];
/** @type {{id: string, url: string}|undefined} */
let visit;
const visitKey = newKey();
let previews = 0;

const waiting = () => entries.filter(({ error, isKept }) => !error && !isKept);

function upload(path, name, file, fields = {}) {
  if (file.size > form.dataset.maxMb * 1e6) {
    throw new Refused(_("The file is over %(limit)s MB.", { limit: form.dataset.maxMb }));
  }
  const body = new FormData();
  for (const [key, value] of Object.entries(fields)) body.set(key, value);
  body.set(name, file, name);
  return request(path, { method: "POST", body }, TIMEOUT_MS);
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
    entries = files.map((file, position) => ({ file, position, ...labels[position] }));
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
  parts.rows.replaceChildren(...entries.toSorted((a, b) => rank(a) - rank(b)).map(row));
  parts.table.hidden = !entries.length;
  parts.start.disabled = !waiting().length;
}

/** @param {Entry} entry */
function row(entry) {
  const trouble = entry.error ?? entry.reason;
  const cause = trouble && html("p", { class: "trouble" }, icon("faulty"), trouble);
  const word = html("td", {}, entry.pinyin && written(entry), cause);
  return html("tr", {}, html("td", {}, entry.file.name), word);
}

/** @param {Entry} entry */
async function send(entry) {
  const { pinyin, hanzi, position, file } = entry;
  const fields = { pinyin, hanzi, elicitation: entry.elicitation ?? inputs.elicitation.value };
  if (inputs.prompted.checked) fields.prompted = "on";
  try {
    const path = `clinic/visits/${visit.id}/files/${position}`;
    Object.assign(entry, await upload(path, "audio", file, fields), { isKept: true });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    entry.error = error.message;
  }
}

function showProgress(total) {
  const done = total - waiting().length;
  Object.assign(parts.progress, { hidden: false, max: total, value: done });
  parts.status.textContent = _("Scoring: %(done)s of %(total)s…", { done, total });
}

/** Rejects if the server goes out of reach. The files that are kept by then are not sent again. */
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
  try {
    const fields = { day: inputs.day.value, note: inputs.note.value };
    visit ??= await post(`children/${form.dataset.child}/imports`, fields, visitKey);
    await sendAll();
    show(html("b", {}, summary()));
    parts.start.hidden = true;
    Object.assign(parts.open, { href: visit.url, hidden: false }).focus();
  } catch (error) {
    parts.settings.disabled = Boolean(visit);
    if (visit) parts.start.textContent = _("Send the rest");
    show(notice(error.message));
  }
});
window.addEventListener("beforeunload", (event) => {
  if (visit && waiting().length) event.preventDefault();
});
inputs.files.addEventListener("change", preview);
inputs.list.addEventListener("change", preview);
preview();
