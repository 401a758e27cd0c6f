/** The import box of importing.html: a file becomes its text, and the text a preview. */

import { request } from "./api.js";
import { html, icon } from "./elements.js";
import { _ } from "./i18n.js";

const TYPING_MS = 400;
const TIMEOUT_MS = 60_000;

class ImportBox {
  #root;
  #text;
  #parts;
  #typing;
  #isAsking = false;
  /** @type {{name: string, text: string}[]} The sheets of the last workbook. */
  #pages = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#text = root.querySelector("textarea");
    const parts = [...root.querySelectorAll("[data-part]")];
    this.#parts = Object.fromEntries(parts.map((part) => [part.dataset.part, part]));
    const { choose, file, sheet, library, add, columns, chosen } = this.#parts;
    choose.addEventListener("click", () => file.click());
    file.addEventListener("change", () => {
      this.#readFile(file.files[0]);
      file.value = "";
    });
    sheet.addEventListener("change", () => {
      this.#replace(this.#pages[sheet.selectedIndex].text);
      this.#preview();
    });
    columns?.addEventListener("change", () => {
      chosen.value = [...columns.querySelectorAll("select")].map(({ value }) => value).join(" ");
      this.#preview();
    });
    library?.addEventListener("change", () => {
      add.hidden = !library.value;
    });
    add?.addEventListener("click", () => this.#fill(request(`library/${library.value}`)));
    this.#text.addEventListener("input", () => {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#preview(), TYPING_MS);
    });
    this.#text.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#readFile(event.dataTransfer.files[0]);
    });
    if (this.#text.value.trim()) this.#preview();
  }

  /** @param {File|undefined} file */
  #readFile(file) {
    if (!file) return;
    const isDeck = file.name.endsWith(".apkg");
    if (file.size > this.#root.dataset[isDeck ? "maxDeckMb" : "maxMb"] * 1e6) {
      this.#complain(
        isDeck
          ? _("That deck is too large. Export a part of it, without media or scheduling.")
          : _("That file is too large. Copy the rows that you need into a new one."),
      );
      return;
    }
    const body = new FormData();
    body.set("file", file, "file");
    const title = file.name.replace(/\.\w+$/, "");
    const asked = request(`${this.#root.dataset.api}/text`, { method: "POST", body }, TIMEOUT_MS);
    this.#fill(asked.then(({ pages }) => ({ text: pages[0].text, title, pages })));
  }

  /** A set goes below what is there. A file replaces it, since its heading must come first. */
  async #fill(loading) {
    this.#parts.status.textContent = _("Reading…");
    try {
      const { text, title, pages } = await loading;
      const parts = [this.#text.value.trimEnd(), text.trimEnd()].filter(Boolean);
      if (pages && parts.length > 1 && !confirm(_("Replace what is in the box with this file?"))) {
        this.#preview();
        return;
      }
      this.#replace(pages ? text : parts.join("\n"));
      if (pages) this.#offerSheets(pages);
      const name = this.#root.dataset.kind === "words" && this.#text.form.elements.title;
      if (name && !name.value) name.value = title.slice(0, name.maxLength);
      this.#preview();
    } catch (error) {
      this.#complain(error.message);
    }
  }

  /** The roles chosen for the old text's columns say nothing of the new one's. */
  #replace(text) {
    this.#text.value = text;
    if (this.#parts.chosen) this.#parts.chosen.value = "";
  }

  #offerSheets(pages) {
    this.#pages = pages;
    this.#parts.sheet.replaceChildren(...pages.map(({ name }) => html("option", {}, name)));
    this.#parts.sheet.closest(".field").hidden = pages.length < 2;
  }

  /** One request at a time, and another after it if the text has changed meanwhile. */
  async #preview() {
    if (this.#isAsking) return;
    const asked = () => ({ text: this.#text.value, columns: this.#parts.chosen?.value ?? "" });
    const { text, columns } = asked();
    this.#isAsking = true;
    try {
      const options = { method: "POST", body: new URLSearchParams({ text, columns }) };
      const path = `${this.#root.dataset.api}/${this.#root.dataset.kind}`;
      this.#show(text.trim() ? await request(path, options, TIMEOUT_MS) : null);
    } catch (error) {
      this.#parts.preview.replaceChildren();
      this.#complain(error.message);
    }
    this.#isAsking = false;
    if (text !== asked().text || columns !== asked().columns) this.#preview();
  }

  #show(preview) {
    const { status, preview: area } = this.#parts;
    status.replaceChildren();
    area.replaceChildren();
    if (this.#parts.columns) this.#showColumns(preview ?? { columns: [] });
    if (!preview) return;
    const { summary, headings, rows, more, problems, problem_count: count } = preview;
    status.append(html("strong", {}, summary));
    if (count) status.append(" ", _("Not understood: %(count)s.", { count }));
    const understood = [
      ...headings.map(({ line: at, text }) => [
        at,
        "muted",
        _("Heading, left out: %(text)s", { text }),
      ]),
      ...rows.map((row) => [row.line, "", ...(row.name ? nameParts(row) : wordParts(row))]),
    ];
    const lines = [
      ...problems.map((problem) => this.#problemLine(problem)),
      ...understood.sort(([a], [b]) => a - b).map((parts) => line(...parts)),
      more > 0 && line("", "muted", _("…and %(more)s more with nothing to look over.", { more })),
    ];
    const label = { tabindex: 0, "aria-label": _("What was understood") };
    area.append(html("ul", { class: "import-preview", ...label }, ...lines));
  }

  /** A menu for each column. Menus that are already right stay, and so keep the focus. */
  #showColumns({ columns, roles }) {
    const { columns: area, chosen } = this.#parts;
    const shown = [...area.children].map((label) => [label.title, label.lastChild.value]);
    const wanted = columns.map(({ sample, role }) => [sample, role]);
    if (chosen.value.split(" ").length !== columns.length) chosen.value = "";
    area.parentElement.hidden = columns.length < 2;
    if (String(shown) === String(wanted)) return;
    const menus = wanted.map(([sample, role]) => {
      const menu = html("select", {}, ...roles.map(([value, name]) => new Option(name, value)));
      menu.value = role;
      const label = html("label", { class: "field" }, html("span", {}, sample), menu);
      return Object.assign(label, { title: sample, hidden: !sample });
    });
    area.replaceChildren(...menus);
  }

  #problemLine({ line: number, text, cause }) {
    const mend = html("button", { type: "button", class: "quiet" }, _("Mend"));
    mend.addEventListener("click", () => this.#select(number));
    const said = html("span", { class: "cause" }, text && html("b", {}, `${text} — `), cause);
    return line(number, "bad", said, mend);
  }

  #select(number) {
    const box = this.#text;
    const lines = box.value.split("\n");
    const start = lines.slice(0, number - 1).reduce((sum, each) => sum + each.length + 1, 0);
    box.focus();
    box.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
    box.scrollTop = (box.scrollHeight * (number - 2)) / lines.length;
  }

  #complain(message) {
    const body = html("div", {}, message);
    this.#parts.status.replaceChildren(
      html("div", { class: "notice refusal" }, icon("faulty"), body),
    );
  }
}

function line(number, className, ...children) {
  const label = html("span", { class: "line-number" }, String(number));
  return html("li", { class: className }, label, html("div", {}, ...children));
}

const flag = (text) => html("span", { class: "tag flag" }, text);

function nameParts({ name, details, notes }) {
  return [html("span", {}, name), html("span", { class: "muted" }, details), ...notes.map(flag)];
}

function wordParts({ speaker, hanzi, pinyin, meaning, notes, others }) {
  return [
    speaker && html("span", { class: "tag" }, speaker),
    hanzi && html("span", { class: "hanzi", lang: "zh" }, hanzi),
    html("span", { lang: "zh-Latn-pinyin" }, pinyin),
    html("span", { class: "muted" }, meaning),
    ...notes.map(flag),
    others.length > 0 && html("span", {}, _("or %(others)s", { others: others.join(", ") })),
  ];
}

for (const root of document.querySelectorAll(".import-box")) new ImportBox(root);
