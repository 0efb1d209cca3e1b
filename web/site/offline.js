// The service worker. It keeps one whole build of the site, so that a visit needs no network and
// never mixes two builds. `web/build` puts `BUILD` above, so that each build is a new worker.

const PREFIX = `plansza ${registration.scope} `;
const CACHE = PREFIX + BUILD;

async function keepSite() {
  const fresh = (name) => new Request(name, { cache: "no-cache" });
  const list = await (await fetch(fresh("site.txt"))).text();
  const cache = await caches.open(CACHE);
  await cache.addAll(["./", ...list.trim().split("\n")].map(fresh));
  await skipWaiting();
}

async function dropEarlierBuilds() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(earlier.map((name) => caches.delete(name)));
}

async function answer(request) {
  return (await caches.match(request, { cacheName: CACHE, ignoreSearch: true })) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(keepSite()));
addEventListener("activate", (event) => event.waitUntil(dropEarlierBuilds()));
addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
