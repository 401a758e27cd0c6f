/** A group of buttons that takes one Tab stop, and is walked with the arrow keys. */

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** @param {HTMLElement} group Its buttons may change later. */
export function moveByArrows(group) {
  group.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const buttons = [...group.querySelectorAll("button")];
    buttons[buttons.indexOf(event.target) + step]?.focus();
  });
}

/** Have Tab stop only at the first of the group's present buttons. @param {HTMLElement} group */
export function stopAtFirst(group) {
  for (const [at, button] of group.querySelectorAll("button").entries()) {
    button.tabIndex = at ? -1 : 0;
  }
}
