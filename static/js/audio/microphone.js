/** The microphone, unprocessed, as chunks of PCM. */

import { _ } from "../i18n.js";
import { audioContext, setAudioSession } from "./context.js";

/** Opening takes long enough to clip a word, so it stays open briefly for the next try. */
const LINGER_MS = 15_000;
const STALL_MS = 4000;
/** Every browser on an iPhone or iPad is WebKit, which alone has one of these. */
const IS_APPLE = "audioSession" in navigator || "standalone" in navigator;
// Noise suppression takes a held vowel for noise, and gain control hides a light syllable.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const MONO = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };

/** The message names the cause and the way out. */
export class MicrophoneError extends Error {}

/** @type {MediaStream|undefined} */
let stream;
/** @type {Promise<MediaStream>|undefined} Shared, in case the permission prompt is still up. */
let opening;
let captures = 0;
let lingering;

/** Why this page can never have a microphone, or null if it can ask for one. */
export function microphoneObstacle() {
  if (!window.isSecureContext) {
    return _(
      "Browsers allow the microphone only at an https:// address or on localhost. Open Tonetrace that way.",
    );
  }
  if (!navigator.mediaDevices || !window.AudioWorkletNode) {
    return _("This browser cannot record. Use a recent Chrome, Safari or Firefox.");
  }
  return null;
}

/**
 * Start capturing. Call it from a tap or a key.
 * @param {(chunk: Int16Array) => void} onChunk
 * @param {(error: MicrophoneError) => void} onLost The sound stopped coming.
 * @returns {Promise<() => void>} A function that stops the capture.
 */
export async function capture(onChunk, onLost) {
  const obstacle = microphoneObstacle();
  if (obstacle) throw new MicrophoneError(obstacle);
  const context = audioContext();
  await loadWorklet(context);
  await open();

  const source = context.createMediaStreamSource(stream);
  const worklet = new AudioWorkletNode(context, "capture", MONO);
  const [track] = stream.getAudioTracks();
  const lose = () => {
    onLost(new MicrophoneError(_("The microphone stopped. Check it, then try again.")));
    release();
  };
  let watchdog = setTimeout(lose, STALL_MS);
  track.addEventListener("ended", lose);
  worklet.port.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lose, STALL_MS);
    onChunk(data);
  };
  source.connect(worklet);
  captures++;

  return () => {
    clearTimeout(watchdog);
    track.removeEventListener("ended", lose);
    worklet.port.onmessage = null;
    worklet.port.postMessage("stop");
    source.disconnect();
    captures--;
    clearTimeout(lingering);
    lingering = setTimeout(release, document.hidden ? 0 : LINGER_MS);
  };
}

let workletLoaded = false;

async function loadWorklet(context) {
  if (workletLoaded) return;
  try {
    await context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
    workletLoaded = true;
  } catch {
    throw new MicrophoneError(_("The recorder did not load. Check your connection and reload."));
  }
}

async function open() {
  if (stream?.active) return;
  try {
    setAudioSession("play-and-record");
    opening ??= navigator.mediaDevices.getUserMedia({ audio: RAW });
    stream = await opening;
  } catch (error) {
    throw new MicrophoneError(explain(error));
  } finally {
    opening = undefined;
  }
}

function release() {
  if (captures > 0 || opening) return;
  for (const track of stream?.getTracks() ?? []) track.stop();
  setAudioSession("playback");
}

/** Call it before a sound. An iPhone plays at a telephone's volume while the microphone is open. */
export function makeWayForSound() {
  if (IS_APPLE) release();
}

/** @param {DOMException} error */
function explain(error) {
  switch (error.name) {
    case "NotAllowedError":
    case "SecurityError":
      return _(
        "The microphone is blocked. Allow it in the site settings beside the address bar and try again.",
      );
    case "NotFoundError":
    case "OverconstrainedError": // WebKit's name for it.
      return _("No microphone was found. Plug one in and try again.");
    default:
      return _("The microphone would not start. Close other apps that use it and try again.");
  }
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) release();
});
