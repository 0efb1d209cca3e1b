// The turns of the program's threads. `crates/host/src/browser/thread.rs` is the other half.

import { hasTrouble } from "./cover.js";
import { runThread } from "./plansza.js";

/** What resumes each thread that is ready, the next first. */
const ready = [];
/** The same for each that waits for a signal. */
const waiting = new Set();

// A message is a task of its own, so frames and input come between turns. Unlike a timer, it is
// neither delayed nor slowed in a hidden tab.
const turns = new MessageChannel();
turns.port1.onmessage = () => hasTrouble() || ready.shift()();

function enqueue(/** @type {() => void} */ resume) {
  ready.push(resume);
  turns.port2.postMessage(null);
}

export function startThread() {
  enqueue(() => runThread());
}

export function nextTurn() {
  return new Promise(enqueue);
}

/** A turn after the next signal, or after so long. */
export function nextSignal(/** @type {number} */ mostMilliseconds) {
  return new Promise((resume) => {
    const wake = () => {
      clearTimeout(timer);
      waiting.delete(wake);
      enqueue(resume);
    };
    const timer = mostMilliseconds < Infinity ? setTimeout(wake, Math.ceil(mostMilliseconds)) : 0;
    waiting.add(wake);
  });
}

/** Has every waiting thread look whether what it waits for has come. */
export function signal() {
  waiting.forEach((wake) => wake());
}
