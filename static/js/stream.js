/** One attempt's audio on its way to the server, over the page's socket. */

import { io } from "../vendor/socket.io.js";
import { account, Refused, Unreachable } from "./api.js";

const ANSWER_MS = 5000;

// The server closes idle sockets, so each attempt connects if it has to.
const socket = io("/attempts", {
  transports: ["websocket"],
  autoConnect: false,
  reconnection: false,
});

export class Stream {
  #onProgress;
  #onBroken;
  #sent = 0;
  #open = true;

  /**
   * @param {import("./types.js").Attempt} attempt
   * @param {(progress: import("./types.js").Progress) => void} onProgress
   * @param {(refusal?: Refused) => void} onBroken Called at most once. The caller still has the
   *   audio, and can send it another way unless the attempt was refused.
   */
  constructor(attempt, onProgress, onBroken) {
    this.#onProgress = onProgress;
    this.#onBroken = onBroken;
    socket.on("connect_error", this.#break).on("disconnect", this.#break).connect();
    this.#ask("start", { ...attempt, account }).catch((error) => {
      if (!(error instanceof Refused)) this.#break();
      else if (this.#close()) onBroken(error);
    });
  }

  /** @param {Int16Array} chunk */
  send(chunk) {
    if (!this.#open) return;
    this.#ask("audio", this.#sent, chunk.buffer).then(
      (progress) => this.#open && this.#onProgress(progress),
      this.#break,
    );
    this.#sent += chunk.length;
  }

  /** @returns {Promise<import("./types.js").Outcome>} Rejects if any audio went astray. */
  async finish() {
    if (!this.#close()) throw new Unreachable();
    try {
      return await this.#ask("finish");
    } catch (error) {
      hangUp();
      throw error;
    }
  }

  cancel() {
    if (this.#close()) socket.emit("cancel");
  }

  async #ask(event, ...args) {
    const reply = await socket.timeout(ANSWER_MS).emitWithAck(event, ...args);
    if (reply.error) throw new (reply.refused ? Refused : Unreachable)(reply.error);
    return reply;
  }

  /** @returns {boolean} Whether it was open. */
  #close() {
    const wasOpen = this.#open;
    this.#open = false;
    socket.off("connect_error", this.#break).off("disconnect", this.#break);
    return wasOpen;
  }

  #break = () => {
    if (!this.#close()) return;
    hangUp();
    this.#onBroken();
  };
}

/** Nothing of a failed attempt may reach the next one's connection. */
function hangUp() {
  socket.disconnect();
  socket.sendBuffer = [];
}
