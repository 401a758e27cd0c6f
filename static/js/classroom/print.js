/** The button that prints a class's keys. */

document.querySelector("#print")?.addEventListener("click", () => print());
