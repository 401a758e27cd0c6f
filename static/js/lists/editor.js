/** A list's editor: choosing a reading, and adding a word's recording and picture at once. */

import { request } from "../api.js";
import { capture } from "../audio/microphone.js";
import { fromBase64, MAX_SAMPLES, toWav } from "../audio/pcm.js";
import { play, silence, whenLoaded } from "../audio/player.js";
import { _ } from "../i18n.js";

const UPLOAD_TIMEOUT_MS = 120_000;

const chooser = document.querySelector("#media-file");
/** @type {HTMLElement|undefined} The word that the file chooser is open for. */
let choosingFor;
/** @type {{row: HTMLElement, finish: () => void}|null} */
let recording = null;
/** @type {Set<Promise<boolean>>} Uploads under way, each of which says whether it was kept. */
const uploads = new Set();

const pathOf = (row, kind) => `words/${row.dataset.word}/${kind}`;

function say(row, text) {
  row.querySelector(".note").textContent = text;
}

/** @param {HTMLElement} row @param {"recording"|"picture"} kind @param {Blob} file */
function keep(row, kind, file) {
  const upload = send(row, kind, file).finally(() => uploads.delete(upload));
  uploads.add(upload);
}

async function send(row, kind, file) {
  const body = new FormData();
  body.set("file", file, "file");
  say(row, _("Saving…"));
  try {
    const kept = await request(pathOf(row, kind), { method: "POST", body }, UPLOAD_TIMEOUT_MS);
    if (kept.picture) row.querySelector("img").src = kept.picture;
    row.querySelector(`[data-kept=${kind}]`).hidden = false;
    say(row, kept.note);
    return true;
  } catch (error) {
    say(row, error.message);
    row.scrollIntoView({ block: "nearest" });
    return false;
  }
}

async function remove(row, kind) {
  say(row, (await request(pathOf(row, kind), { method: "DELETE" })).note);
  row.querySelector(`[data-kept=${kind}]`).hidden = true;
  row.querySelector("[data-act=file]").focus();
}

/** Start recording this word, ending any recording under way. */
async function record(row, button) {
  const wasThisWord = recording?.row === row;
  recording?.finish();
  if (wasThisWord) return;
  silence();
  const pcm = new Int16Array(MAX_SAMPLES);
  const label = button.querySelector("span");
  let filled = 0;
  let stop;
  const end = () => {
    stop?.();
    if (recording === take) recording = null;
    label.textContent = _("Record");
    button.classList.remove("recording");
  };
  const take = {
    row,
    finish() {
      end();
      if (filled) keep(row, "recording", toWav(pcm.subarray(0, filled)));
    },
  };
  const hear = (chunk) => {
    if (!filled) say(row, _("Say the word, then press Stop."));
    pcm.set(chunk, filled);
    filled += chunk.length;
    if (filled + chunk.length > MAX_SAMPLES) take.finish();
  };
  const fail = (error) => {
    end();
    say(row, error.message);
  };
  recording = take;
  label.textContent = _("Stop");
  button.classList.add("recording");
  stop = await capture(hear, fail).catch(fail);
  if (recording !== take) stop?.();
}

/** @param {HTMLElement} row @param {HTMLButtonElement} button */
async function press(row, button) {
  const { act, reading, remove: kind } = button.dataset;
  if (reading) {
    const field = row.querySelector(".reading input");
    field.value = reading;
    field.focus();
  } else if (kind) {
    await remove(row, kind);
  } else if (act === "record") {
    await record(row, button);
  } else if (act === "play") {
    await whenLoaded(request(pathOf(row, "recording")), ({ pcm }) => play(fromBase64(pcm)));
  } else {
    choosingFor = row;
    chooser.click();
  }
}

document.querySelector(".list-words").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const row = target.closest("[data-word]");
  if (button) press(row, button).catch((error) => say(row, error.message));
});

// Saving leaves the page, so it first ends a recording and waits until that is kept.
chooser.form.addEventListener("submit", async (event) => {
  recording?.finish();
  if (!uploads.size) return;
  event.preventDefault();
  if ((await Promise.all(uploads)).every(Boolean)) chooser.form.requestSubmit(event.submitter);
});

chooser.addEventListener("change", () => {
  const [file] = chooser.files;
  if (file) keep(choosingFor, file.type.startsWith("image/") ? "picture" : "recording", file);
  chooser.value = "";
});
