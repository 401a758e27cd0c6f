/** A button with `data-copy` copies the text box that has that id. */

import { _ } from "./i18n.js";

for (const button of document.querySelectorAll("[data-copy]")) {
  const box = document.getElementById(button.dataset.copy);
  button.addEventListener("click", async () => {
    // Where the browser has no clipboard to offer, the selection is ready to copy by hand.
    box.select();
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(box.value);
    button.textContent = _("Copied");
  });
}
