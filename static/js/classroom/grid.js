/** Students by words, kept up to date. Only the rows near the view have their cells drawn. */

import { request } from "../api.js";
import { html } from "../elements.js";
import { _ } from "../i18n.js";
import { cellContent, legend } from "./cells.js";
import { watch } from "./watch.js";

/**
 * @typedef {{earned: number, provisional: boolean}} Points
 * @typedef {{id: string, name: string, done: number, late: boolean, cells: string[],
 *   points: Points|null}} Row
 */

const ALL = "";
const DRAWN_AT_ONCE = 15;
const MOST_ASKED_SINGLY = 20;
const REFRESH_MS = 60_000;

const find = (selector) => document.querySelector(selector);
const table = find("#grid");
const { assignment, queue } = table.dataset;
const hasPoints = Boolean(find("#points"));

/** @type {Map<string, {row: Row, line: HTMLElement, isNear: boolean}>} By student. */
const students = new Map();
/** @type {Set<string>} The students whose rows are out of date, or `ALL`. */
const stale = new Set();
let isLoading = false;
let isLive = false;

const nearness = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      const student = students.get(target.dataset.student);
      if (student.isNear === isIntersecting) continue;
      student.isNear = isIntersecting;
      draw(student);
    }
  },
  { root: table.parentElement, rootMargin: "200px" },
);

function draw({ row, line, isNear }) {
  const correct = (which) => row.cells.filter((code) => code[which]?.toLowerCase() === "c").length;
  const totals = [`${row.done}/${row.cells.length}`, correct(0), correct(1)];
  const { points } = row;
  if (hasPoints) totals.push(points ? `${points.earned}${points.provisional ? "*" : ""}` : "–");
  const link = `${queue}?student=${row.id}`;
  const cell = (code, item) =>
    html("td", {}, code && Object.assign(cellContent(code), { href: `${link}&item=${item}` }));
  // The heading stays in place, since it may have the focus.
  while (line.cells[1]) line.deleteCell(1);
  line.querySelector(".tag").hidden = !row.late;
  line.append(
    ...totals.map((total) => html("td", { class: "total" }, String(total))),
    ...(isNear ? row.cells.map(cell) : []),
  );
}

/** @param {Row} row */
function place(row) {
  if (!students.has(row.id)) {
    const name = html("a", { href: `${queue}?student=${row.id}`, title: row.name }, row.name);
    const heading = html("th", { scope: "row" }, html("span", { class: "tag" }, _("Late")), name);
    const line = html("tr", { "data-student": row.id }, heading);
    students.set(row.id, { line, isNear: students.size < DRAWN_AT_ONCE });
    table.tBodies[0].append(line);
    nearness.observe(line);
  }
  const student = students.get(row.id);
  if (JSON.stringify(student.row) !== JSON.stringify(row)) draw(Object.assign(student, { row }));
}

/** @param {Row[]} rows */
function keepOnly(rows) {
  const present = new Set(rows.map(({ id }) => id));
  for (const [id, { line }] of students) line.hidden = !present.has(id);
}

/** One request at a time, so that an old answer never replaces a newer one. */
async function update(student) {
  stale.add(student);
  if (isLoading) return;
  isLoading = true;
  try {
    while (stale.size) {
      const [only] = stale.has(ALL) || stale.size > MOST_ASKED_SINGLY ? [ALL] : stale;
      if (only === ALL) stale.clear();
      stale.delete(only);
      const { rows } = await request(`assignments/${assignment}/rows?student=${only}`);
      if (only === ALL) keepOnly(rows);
      rows.forEach(place);
      find("#nobody").hidden = students.size > 0;
      table.removeAttribute("aria-busy");
    }
    showState();
  } catch (error) {
    find("#live").textContent = error.message;
    stale.add(ALL);
  }
  isLoading = false;
}

function showState() {
  find("#live").classList.toggle("is-live", isLive);
  find("#live").textContent = isLive ? _("Live") : _("Not live. Reload to see new results.");
}

find("#legend").append(...legend());
// The rows are asked for once the socket has answered, so that no change falls between the two.
watch(assignment, {
  onChange: update,
  onState(state) {
    isLive = state;
    showState();
    update(ALL);
  },
});
// An announcement can be lost.
setInterval(() => isLive && !document.hidden && update(ALL), REFRESH_MS);
