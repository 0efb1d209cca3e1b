// The files that the page holds. `crates/host/src/browser/disk.rs` is the other half.
//
// Those below /state are copied to IndexedDB, under their paths. Unsaved work is the exception: each
// tab of the browser keeps it in a slot of its own, and a new tab takes over a slot that was left.

const STATE = "/state/";
const UNSAVED = "/state/unsaved/1/";
const DOWNLOADS = "/downloads/";
const STORE = "files";

/** @type {Map<string, Uint8Array>} */
const files = new Map();
/** Until the stored files have been loaded, nothing is stored. */
let storage;
let unfinishedWrites = 0;

export const readFile = (path) => files.get(path);
export const fileSize = (path) => files.get(path)?.length;
export const allPaths = () => [...files.keys()];

/** The `view` is of the program's memory, so it is copied. */
export function writeFile(/** @type {string} */ path, /** @type {Uint8Array} */ view) {
  const bytes = view.slice();
  files.set(path, bytes);
  if (path.startsWith(DOWNLOADS)) download(path.slice(DOWNLOADS.length), bytes);
  changeStored(path, (store, key) => store.put(bytes, key));
}

export function removeFile(/** @type {string} */ path) {
  changeStored(path, (store, key) => store.delete(key));
  return files.delete(path);
}

/** Whether all that has been written below /state would survive a reload. */
export function isAllStored() {
  return storage !== undefined && !storage.hasFailed && unfinishedWrites === 0;
}

export function hasUnsavedWork() {
  return allPaths().some((path) => path.startsWith(UNSAVED));
}

function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function changeStored(path, change) {
  if (!storage || !path.startsWith(STATE)) return;
  const key = path.startsWith(UNSAVED) ? storage.slot + path.slice(UNSAVED.length) : path;
  const write = async () => {
    const transaction = storage.database.transaction(STORE, "readwrite");
    change(transaction.objectStore(STORE), key);
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  };
  unfinishedWrites += 1;
  write()
    .catch(storage.fail)
    .finally(() => (unfinishedWrites -= 1));
}

function outcomeOf(/** @type {IDBRequest} */ request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Whether this tab has got `slot`, which it then holds until it closes. */
function lock(slot) {
  return new Promise((resolve, reject) => {
    const hold = (granted) => {
      resolve(granted !== null);
      return granted && new Promise(() => {});
    };
    navigator.locks.request(`plansza ${slot}`, { ifAvailable: true }, hold).catch(reject);
  });
}

/** This tab's slot from before a reload, or else one with work that nobody holds, or a new one. */
async function claimSlot(/** @type {string[]} */ keys) {
  const own = sessionStorage.getItem("plansza slot");
  const fresh = `slot-${crypto.getRandomValues(new BigUint64Array(1))[0]}/`;
  // A page that is not secure has no locks, and so cannot tell which slots were left.
  if (!navigator.locks) return own ?? fresh;

  const used = keys.filter((key) => !key.startsWith(STATE)).map((key) => `${key.split("/")[0]}/`);
  for (const slot of [...(own ? [own] : []), ...used, fresh]) {
    if (await lock(slot)) return slot;
  }
  return fresh;
}

/** `warn` is told of every failure to load or to store, now and later. */
export async function loadStoredFiles(/** @type {(words: string) => void} */ warn) {
  const fail = (error) => {
    if (storage) storage.hasFailed = true;
    warn(`Settings and unsaved work will not survive a reload: ${error?.message || error?.name}`);
  };
  try {
    const opening = indexedDB.open("plansza", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    const database = await outcomeOf(opening);
    const store = () => database.transaction(STORE).objectStore(STORE);
    const keys = await outcomeOf(store().getAllKeys());
    const slot = await claimSlot(keys);
    sessionStorage.setItem("plansza slot", slot);
    for (const key of keys.filter((key) => key.startsWith(STATE) || key.startsWith(slot))) {
      const bytes = await outcomeOf(store().get(key));
      if (bytes) files.set(key.replace(slot, UNSAVED), bytes);
    }
    storage = { database, slot, fail, hasFailed: false };
  } catch (error) {
    fail(error);
  }
}
