/** The print button, and the line that report-print.css puts at the top of every page. */

const button = document.querySelector("#print");
const { runningHead = "" } = button.dataset;

button.addEventListener("click", () => print());
document.documentElement.style.setProperty("--running-head", `"${CSS.escape(runningHead)}"`);
