/** Hearing from the server that a student's results have changed. */

import { io } from "../../vendor/socket.io.js";

const KEEP_OPEN_MS = 25_000; // The server closes a socket that says nothing for a minute.

/**
 * @param {string} assignment
 * @param {object} listeners
 * @param {(student: string) => void} listeners.onChange
 * @param {(isLive: boolean) => void} listeners.onState While it was not live, changes were missed.
 */
export function watch(assignment, { onChange, onState }) {
  const socket = io("/grid", { transports: ["websocket"] });
  let isLive;
  const report = (state) => {
    if (state !== isLive) onState(state);
    isLive = state;
  };
  const ask = () =>
    socket.emit("watch", assignment, ({ watching }) => {
      report(watching);
      if (!watching) socket.disconnect();
    });
  socket.on("connect", ask).on("changed", onChange);
  socket.on("disconnect", () => report(false)).on("connect_error", () => report(false));
  setInterval(() => socket.connected && ask(), KEEP_OPEN_MS);
}
