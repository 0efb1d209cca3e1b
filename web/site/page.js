// What the window asks of the page: files, the clipboard, the title and the address.
// `crates/gui/src/page.rs` declares these.

import { hasTrouble, showTrouble } from "./cover.js";
import { hasUnsavedWork, isAllStored, writeFile } from "./files.js";
import { wake } from "./plansza.js";

/** A file is in memory twice while it is read. */
const LARGEST_FILE = 256 * 2 ** 20;
/** With Ctrl these are the window's, and a browser lets a page have them. */
const OUR_KEYS = "123bfgky";

/** Paths and links to open. */
const arrivals = [];
const warnings = [];
const pastedTexts = [];
let hasUncopiedWork = false;
let isRunning = false;
/** For a browser that does not let a page read the clipboard. */
let lastCopied;

export const takeArrivals = () => arrivals.splice(0);
export const takeWarnings = () => warnings.splice(0);
export const takePastedText = () => pastedTexts.shift();

function handOver(list, ...items) {
  list.push(...items);
  if (isRunning) wake();
}

export function warn(/** @type {string} */ words) {
  handOver(warnings, words);
}

/** All are put in one folder before any is opened, so that each finds those that it needs. */
async function receive(/** @type {File[]} */ files) {
  const paths = [];
  for (const file of files) {
    try {
      if (file.size > LARGEST_FILE) throw new Error("it is over 256 MiB, the limit in a browser");
      writeFile(`/files/${file.name}`, new Uint8Array(await file.arrayBuffer()));
      paths.push(`/files/${file.name}`);
    } catch (error) {
      warn(`Cannot open ${file.name}: ${error.message}`);
    }
  }
  const isRule = (path) => /\.(rule|table|tree)$/i.test(path);
  handOver(arrivals, ...paths.filter(isRule), ...paths.filter((path) => !isRule(path)));
}

const picker = document.createElement("input");
picker.type = "file";
picker.multiple = true;
picker.onchange = () => receive([...picker.files]);

export function pickFiles() {
  picker.value = "";
  picker.click();
}

export async function askForPaste() {
  const text = (await navigator.clipboard?.readText().catch(() => undefined)) ?? lastCopied;
  if (text === undefined) {
    warn("The browser does not let the page read the clipboard. Paste with Ctrl+V.");
  } else {
    handOver(pastedTexts, text);
  }
}

export async function copy(/** @type {string} */ text) {
  lastCopied = text;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page that is not secure, as one from a teacher's computer is, has only the old command.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("copy", fill, true);
    if (!document.execCommand("copy")) warn("The browser does not let the page copy.");
    removeEventListener("copy", fill, true);
  }
}

export function setTitle(/** @type {string} */ title) {
  document.title = title;
}

/** Whether there is work that has not even been written as unsaved yet. */
export function askBeforeLeaving(/** @type {boolean} */ asks) {
  hasUncopiedWork = asks;
}

export function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

/** Where `kalah serve` listens, if it has served this page. */
export function ownSocket() {
  return `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/socket`;
}

function reportEnd(cause) {
  const advice = isAllStored() ? "Unsaved work comes back when you start again." : "";
  showTrouble(`${cause}\n${advice}`);
}

export function reportPanic(/** @type {string} */ message) {
  console.error(message);
  reportEnd(`An internal error has stopped plansza: ${message}`);
}

/** The program traps without a panic when the browser refuses it memory. */
function reportTrap(error) {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
    reportEnd("plansza has run out of memory.");
  }
}

addEventListener("error", (event) => reportTrap(event.error));
addEventListener("unhandledrejection", (event) => reportTrap(event.reason));

/** Starts to listen for what only the whole window takes. Each is caught before the canvas has it. */
export function listen() {
  isRunning = true;
  const takeFiles = (event, transfer) => {
    if (!transfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    receive([...transfer.files]);
  };
  addEventListener("drop", (event) => takeFiles(event, event.dataTransfer), true);
  addEventListener(
    "paste",
    // A spreadsheet gives a picture of its cells beside their text.
    (event) => event.clipboardData.getData("text") || takeFiles(event, event.clipboardData),
    true,
  );
  addEventListener(
    "keydown",
    (event) => {
      const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
      if (event.key === "F1" || (isCommand && OUR_KEYS.includes(event.key))) event.preventDefault();
    },
    true,
  );
  addEventListener("hashchange", () => {
    if (location.hash.startsWith("#plansza")) handOver(arrivals, location.href);
  });
  addEventListener("beforeunload", (event) => {
    const wouldLoseWork = hasUncopiedWork || (hasUnsavedWork() && !isAllStored());
    if (wouldLoseWork && !hasTrouble()) event.preventDefault();
  });
}
