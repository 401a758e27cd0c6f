/** Makes each word's speaker button play its model, and says whose voice that is. */

import { Model } from "../model.js";

const source = document.querySelector("#source");

for (const button of document.querySelectorAll("[data-prompt]")) {
  button.addEventListener("click", async () => {
    const model = new Model(JSON.parse(button.dataset.prompt));
    const ended = model.play();
    button.classList.add("playing");
    source.textContent = await model.label();
    await ended;
    button.classList.remove("playing");
  });
}
