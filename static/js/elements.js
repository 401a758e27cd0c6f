/** Building elements. Strings always become text, never markup. */

const ICONS = new URL("../icons.svg", import.meta.url).pathname;

/** Language tags for the characters and the phonetic script that the visitor chose. */
export const { characters: CHARACTERS, phonetic: PHONETIC } = document.documentElement.dataset;

/** @typedef {Node|string|null|false} Child */

/** @type {(tag: string, attributes?: object, ...children: Child[]) => HTMLElement} */
export const html = (tag, ...rest) => fill(document.createElement(tag), ...rest);

/** @type {(tag: string, attributes?: object, ...children: Child[]) => SVGElement} */
export const svg = (tag, ...rest) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function fill(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}

/** @param {string} name A symbol in icons.svg. */
export function icon(name, attributes = {}) {
  const symbol = svg("use", { href: `${ICONS}#${name}` });
  return svg("svg", { class: "icon", "aria-hidden": true, ...attributes }, symbol);
}

/** Longer than it takes to see that the screen has changed and hold back a tap. */
const SETTLE_MS = 500;
const settling = new WeakMap();

/** After a screen has moved on, have its buttons ignore a press that was meant for the last one. */
export function settle(/** @type {HTMLElement[]} */ ...buttons) {
  for (const button of buttons) {
    const mark = (on) => {
      button.toggleAttribute("data-settling", on);
      button.setAttribute("aria-disabled", on);
    };
    mark(true);
    clearTimeout(settling.get(button));
    settling.set(button, setTimeout(mark, SETTLE_MS, false));
  }
}

/**
 * A message, with a button for each way out; the first is the main one.
 * @param {string} text
 * @param {{title?: string, actions?: [label: string, run: () => void][]}} [options]
 */
export function notice(text, { title, actions = [] } = {}) {
  const buttons = actions.map(([label, run], index) => {
    const button = html("button", { type: "button", class: index ? "quiet" : "button" }, label);
    button.addEventListener("click", run);
    return button;
  });
  const body = html(
    "div",
    {},
    title && html("strong", {}, title),
    text,
    buttons.length > 0 && html("div", { class: "actions" }, ...buttons),
  );
  return html("div", { class: "notice" }, icon("info"), body);
}
