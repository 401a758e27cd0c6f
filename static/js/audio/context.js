/** @type {AudioContext|undefined} */
let context;

/** The page's one audio context, at the device's own rate. Call it first from a tap or a key. */
export function audioContext() {
  context ??= new AudioContext();
  // Not only "suspended": iOS leaves it "interrupted" after a call.
  if (context.state !== "running") context.resume();
  return context;
}
