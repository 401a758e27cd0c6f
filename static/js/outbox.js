/** Changes that wait in this browser until the server has them, even after the page is closed. */

import { account, newKey, request, Unreachable } from "./api.js";

const PREFIX = `outbox ${account} `;
const RETRY_MS = 5000;

/** Gets an "error" event, whose `detail` says why, and a "sent" event when nothing waits. */
export const outbox = new EventTarget();

let turn = Promise.resolve();
let retry;

/** Post these fields to a path under /api/: now, or as soon as the server can be reached. */
export function post(/** @type {string} */ path, /** @type {object} */ fields) {
  localStorage.setItem(`${PREFIX}${Date.now()} ${newKey()}`, JSON.stringify({ path, fields }));
  flush();
}

function flush() {
  clearTimeout(retry);
  turn = turn.then(sendAll);
}

async function sendAll() {
  const waiting = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
  let failure;
  for (const [key, kept] of waiting.sort()) {
    const { path, fields } = JSON.parse(kept);
    try {
      await request(path, { method: "POST", body: new URLSearchParams(fields), key });
    } catch (error) {
      failure = error;
      if (error instanceof Unreachable) break;
    }
    localStorage.removeItem(key);
  }
  clearTimeout(retry);
  if (failure instanceof Unreachable) retry = setTimeout(flush, RETRY_MS);
  if (waiting.length) {
    outbox.dispatchEvent(new CustomEvent(failure ? "error" : "sent", { detail: failure }));
  }
}

window.addEventListener("online", flush);
flush();
