/** @type {AudioContext|undefined} */
let context;

/** The page's one audio context, at the device's own rate. Call it first from a tap or a key. */
export function audioContext() {
  context ??= new AudioContext();
  // Not only "suspended": iOS leaves it "interrupted" after a call.
  if (context.state !== "running") context.resume();
  return context;
}

/**
 * Tell Safari what the page is doing. Left to guess, it obeys an iPhone's silent switch, and under
 * "playback" it refuses the microphone.
 * @param {"playback"|"play-and-record"} type
 */
export function setAudioSession(type) {
  if (navigator.audioSession) navigator.audioSession.type = type;
}
