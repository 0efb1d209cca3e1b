// Loads the program and the stored files, and starts the window.

import { PROGRAM_BYTES } from "./built.js";
import { showProgress, showTrouble, uncover } from "./cover.js";
import { mendDevicePixels } from "./density.js";
import { loadStoredFiles } from "./files.js";
import { listen, warn } from "./page.js";
import instantiate, { start } from "./plansza.js";

/** The program's response, which moves the progress bar as it is read. */
async function fetchProgram() {
  const response = await fetch("plansza_bg.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      loaded += chunk.length;
      showProgress(loaded / PROGRAM_BYTES);
      next.enqueue(chunk);
    },
  });
  // Not every host knows this type, without which nothing is compiled until all has come.
  const headers = { "content-type": "application/wasm" };
  return new Response(response.body.pipeThrough(counter), { headers });
}

async function main() {
  if (!globalThis.WebAssembly?.Suspending) {
    showTrouble("This browser is too old. plansza needs Chrome or Edge 137, Firefox 153 or Safari 27.");
    return;
  }
  const query = [...new URLSearchParams(location.search).keys()];
  const isEmbedded = query.includes("embed");
  await Promise.all([
    instantiate({ module_or_path: fetchProgram() }),
    isEmbedded || loadStoredFiles(warn),
  ]);

  mendDevicePixels();
  const canvas = document.getElementById("window");
  // The window smooths its own edges, so multisampling would only make each frame cost more. The
  // first request for a context settles that.
  canvas.getContext("webgl2", { antialias: false, depth: false });
  const site = location.origin + location.pathname;
  await start(canvas, site, query, location.hash, matchMedia("(pointer: coarse)").matches);
  uncover();
  if (isEmbedded) {
    addEventListener("hashchange", () => location.reload());
  } else {
    listen();
    canvas.focus();
  }

  // Only a secure page has one. Without it, everything works but a visit with no network.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}

main().catch((error) => showTrouble(`plansza could not start: ${error?.message ?? error}`));
