/** Keeps the screen on while nobody is touching it. */

/** @type {Promise<WakeLockSentinel|undefined>|undefined} */
let lock;

/** A browser may refuse, to save power, and the page works all the same. @param {boolean} wanted */
export function keepAwake(wanted) {
  lock?.then((held) => held?.release());
  lock = wanted ? navigator.wakeLock?.request("screen").catch(() => undefined) : undefined;
}
