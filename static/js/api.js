/** Requests to the server. */

import { _ } from "./i18n.js";

const ROOT = new URL("../../api/", import.meta.url);
const meta = (name) => document.querySelector(`meta[name=${name}]`).content;
/** Whose page this is, or "" for a guest's. The server refuses it once they are signed out. */
export const account = meta("account");
const headers = { "X-CSRF-Token": meta("csrf-token"), "X-Account": account };
const TIMEOUT_MS = 15_000;
const SLOWEST_BYTES_PER_MS = 20;

/** The server will not take this, and the message says why. Trying again cannot help. */
export class Refused extends Error {}

/** No answer came. The same request may work later. */
export class Unreachable extends Error {}

/** @returns {string} A name for one change. The server acts on it once, however often it comes. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The keys of the changes under way, so that the same one made meanwhile is not a second. */
const underWay = new Map();

/**
 * The JSON answer from a path under /api/.
 * @param {string} path
 * @param {RequestInit & {key?: string}} [options] Give a `key` if you may send it again.
 */
export function request(path, { key, ...options } = {}, timeoutMs = TIMEOUT_MS) {
  // An upload says by its own id or address whether it is new.
  if (!options.method || options.body instanceof FormData) return send(path, options, timeoutMs);
  const change = `${options.method} ${path} ${options.body}`;
  underWay.set(change, key ?? underWay.get(change) ?? newKey());
  const named = { ...options, headers: { "Idempotency-Key": underWay.get(change) } };
  return send(path, named, timeoutMs).finally(() => underWay.delete(change));
}

async function send(path, options, timeoutMs) {
  let response;
  // Not AbortSignal.timeout, which Safari has only from version 16.
  const waiting = new AbortController();
  setTimeout(() => waiting.abort(), timeoutMs);
  try {
    const { signal } = waiting;
    const sent = { ...options, headers: { ...headers, ...options.headers }, signal };
    response = await fetch(new URL(path, ROOT), sent);
    if (response.ok) return await response.json();
  } catch {
    throw new Unreachable(_("The server cannot be reached. Check your connection."));
  }
  const { error } = await response.json().catch(() => ({}));
  const Failure = response.status > 500 ? Unreachable : Refused;
  const message = error ?? _("The server answered with error %(status)s.", response);
  throw Object.assign(new Failure(message), { status: response.status });
}

/**
 * @param {string} id
 * @param {number} [item] By default, the learner's place.
 * @returns {Promise<import("./types.js").SetPage>} The page that holds the item.
 */
export function fetchSetPage(id, item) {
  return request(
    `sets/${encodeURIComponent(id)}?${new URLSearchParams({ item: item ?? "place" })}`,
  );
}

/** @returns {Promise<import("./types.js").Prompt>} */
export function fetchPrompt(/** @type {string} */ setId, /** @type {number} */ index) {
  return request(`sets/${encodeURIComponent(setId)}/${index}`);
}

/** @returns {Promise<import("./types.js").Prompt[]>} */
export async function fetchReadings(/** @type {string} */ text) {
  return (await request(`readings?${new URLSearchParams({ text })}`)).prompts;
}

const aboutSyllable = ({ ref }, syllable) =>
  new URLSearchParams({ prompt: JSON.stringify(ref), syllable });

/** @returns {Promise<{ref: object, phonetic: string}[]>} For one character of a prompt. */
export async function fetchOtherReadings(prompt, /** @type {number} */ syllable) {
  return (await request(`other-readings?${aboutSyllable(prompt, syllable)}`)).readings;
}

/** @returns {Promise<import("./types.js").Prompt[]>} From this syllable's word to the phrase. */
export async function fetchBuildUp(prompt, /** @type {number} */ syllable) {
  return (await request(`build-up?${aboutSyllable(prompt, syllable)}`)).prompts;
}

/**
 * @param {Pick<import("./types.js").Prompt, "ref">} prompt
 * @param {{speed: "normal"|"slow", centre_st?: number, span_st?: number}} manner
 * @returns {Promise<import("./types.js").ModelRecording>}
 */
export async function fetchModel({ ref }, manner) {
  const query = new URLSearchParams({ prompt: JSON.stringify(ref), ...manner });
  return (await request(`voices?${query}`)).recording;
}

/**
 * @param {import("./types.js").Prompt} prompt
 * @param {Blob} audio
 * @returns {Promise<{pcm: string}>} The recording with the target's pitch and length.
 */
export function postCorrection({ ref }, audio) {
  const body = new FormData();
  body.set("prompt", JSON.stringify(ref));
  body.set("audio", audio, "audio");
  return request("corrections", { method: "POST", body });
}

/**
 * @param {import("./types.js").Attempt} attempt
 * @param {Blob} audio
 * @param {{live: boolean}} origin Whether this page recorded it.
 * @returns {Promise<import("./types.js").Outcome>}
 */
export function postAttempt(attempt, audio, { live }) {
  const body = new FormData();
  body.set("attempt", JSON.stringify(attempt));
  if (live) body.set("live", "1");
  body.set("audio", audio, "audio");
  const timeoutMs = TIMEOUT_MS + audio.size / SLOWEST_BYTES_PER_MS;
  return request("attempts", { method: "POST", body }, timeoutMs);
}
