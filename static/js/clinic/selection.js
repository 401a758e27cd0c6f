/** Dragging across the spectrogram fills in the two times, and typing them moves the selection. */

const picture = document.querySelector(".spectrogram > svg");
const shade = picture.querySelector(".selection");
const form = document.getElementById("selection");
const fields = [form.elements.start_s, form.elements.end_s];
const firstS = Number(picture.dataset.start);
const lengthS = picture.dataset.end - firstS;
let anchorS = null;

function timeAt({ clientX }) {
  const { left, width } = picture.getBoundingClientRect();
  return firstS + lengthS * Math.min(Math.max((clientX - left) / width, 0), 1);
}

function show() {
  const [start, end] = fields.map((field) => field.valueAsNumber || 0);
  shade.setAttribute("x", `${(100 * (start - firstS)) / lengthS}%`);
  shade.setAttribute("width", `${(100 * Math.max(end - start, 0)) / lengthS}%`);
  Object.assign(form.querySelector("[data-play]").dataset, { start, end });
}

picture.addEventListener("pointerdown", (event) => {
  anchorS = timeAt(event);
  picture.setPointerCapture(event.pointerId);
});
picture.addEventListener("lostpointercapture", () => {
  anchorS = null;
});
picture.addEventListener("pointermove", (event) => {
  if (anchorS === null) return;
  const times = [anchorS, timeAt(event)].sort((a, b) => a - b);
  for (const [index, field] of fields.entries()) field.value = times[index].toFixed(2);
  show();
});
form.addEventListener("input", show);
