/** Keyboard shortcuts, which leave typing and the browser's own shortcuts alone. */

const lettersWork = document.documentElement.dataset.letterKeys === "on";

/** @param {(key: string, event: KeyboardEvent) => void} act Letters come in lower case. */
export function onShortcut(act) {
  document.addEventListener("keydown", (event) => {
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (modified || event.target.closest("input:not([type=radio]), select, textarea")) return;
    if (!/^\w$/.test(event.key)) act(event.key, event);
    else if (lettersWork && !event.repeat) act(event.key.toLowerCase(), event);
  });
}
