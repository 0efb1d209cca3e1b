// A WebSocket as a stream of lines, for the Kalah client.

import { signal } from "./threads.js";

/** A server that sends so many characters more than are read is hung up on. */
const MOST_UNREAD = 1 << 20;

export class LineSocket {
  hasOpened = false;
  hasClosed = false;
  /** Why the browser would not try to connect, if so. */
  refusal;
  #socket;
  #unread = "";

  constructor(/** @type {string} */ url) {
    try {
      this.#socket = new WebSocket(url);
    } catch (error) {
      this.refusal = error.message;
      return;
    }
    const decoder = new TextDecoder();
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => {
      this.hasOpened = true;
      signal();
    };
    this.#socket.onmessage = ({ data }) => {
      this.#unread += typeof data === "string" ? data : decoder.decode(data, { stream: true });
      if (this.#unread.length > MOST_UNREAD) this.close();
      signal();
    };
    this.#socket.onclose = () => {
      this.hasClosed = true;
      signal();
    };
  }

  send(/** @type {string} */ line) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(line);
  }

  takeLine() {
    const end = this.#unread.indexOf("\n");
    if (end < 0) return undefined;
    const line = this.#unread.slice(0, end);
    this.#unread = this.#unread.slice(end + 1);
    return line;
  }

  close() {
    this.#socket.close();
  }
}
