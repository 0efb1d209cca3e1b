// What lies over the window while it loads, and if it cannot go on.

const cover = document.getElementById("cover");
const loading = document.getElementById("loading");
const reload = document.getElementById("reload");
reload.onclick = () => location.reload();

/** @param {number} share From 0 to 1. */
export function showProgress(share) {
  loading.value = share;
}

export function uncover() {
  cover.hidden = !hasTrouble();
}

export function hasTrouble() {
  return !reload.hidden;
}

/** Only the first trouble is shown, since any other follows from it. */
export function showTrouble(/** @type {string} */ words) {
  if (hasTrouble()) return;
  document.getElementById("message").textContent = words;
  cover.hidden = false;
  loading.hidden = true;
  reload.hidden = false;
}
