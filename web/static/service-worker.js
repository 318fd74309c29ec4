// Keeps the games for offline play. Pages come from the network when it answers, so a new release shows at once.
//
// Files are kept by the hash of their content. An index maps a release's addresses to those hashes, so a file that a
// release leaves unchanged is never fetched again, although its address changes. An index is stored only once all its
// files are, so the offline site is always one whole release.

/** @typedef {{release: string, files: Record<string, string>}} Index */

// The type checker knows the globals of pages, not of workers.
const worker = /** @type {any} */ (self);
const base = new URL(worker.registration.scope).pathname;
const INDEX = `${base}offline.json`;
const PAGE = /^(play\/[^/]+)?$/;
const ASSET = /^(static|engine)\//;
const PAGE_PATIENCE_MS = 3000;

const openCache = () => caches.open(`tidemark ${base}`);
/** @param {string} digest */
const keyOf = (digest) => `${base}kept/${digest}`;

/** @returns {Promise<Index | undefined>} */
const storedIndex = async () => (await (await openCache()).match(INDEX))?.json();

/** @type {Promise<Index> | undefined} */
let fetching;
/** @type {Index | undefined} */
let newest;

function fetchIndex() {
  fetching ??= fetch(INDEX, { cache: "no-store" })
    .then(async (response) => {
      newest = await response.json();
      return /** @type {Index} */ (newest);
    })
    .finally(() => {
      fetching = undefined;
    });
  return fetching;
}

/** @param {string | undefined} digest */
const kept = async (digest) => (digest ? (await openCache()).match(keyOf(digest), { ignoreVary: true }) : undefined);

/** @param {string} path */
async function findAsset(path) {
  const known = newest?.files[path] ?? (await storedIndex())?.files[path];
  return kept(known ?? (await fetchIndex()).files[path]);
}

/** @param {Request} request @param {string} path */
async function page(request, path) {
  const fresh = fetch(request);
  const slow = new Promise((resolve) => setTimeout(resolve, PAGE_PATIENCE_MS));
  const response = await Promise.race([fresh.catch(() => undefined), slow]);
  if (response && response.status < 500) return response;
  const copy = await storedIndex().then(
    (index) => kept(index?.files[path]),
    () => undefined,
  );
  return copy ?? fresh;
}

/** @param {string} release That of the page that asks. */
async function keep(release) {
  if ((await storedIndex())?.release === release) return;
  const cache = await openCache();
  const index = await fetchIndex();
  await Promise.all(
    Object.entries(index.files).map(async ([path, digest]) => {
      if (await kept(digest)) return;
      const response = await fetch(path);
      const body = await response.arrayBuffer();
      const sum = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
      const hex = Array.from(sum, (byte) => byte.toString(16).padStart(2, "0")).join("");
      if (!hex.startsWith(digest)) throw new Error(`${path} is not of release ${index.release}`);
      // A new response has no address of its own, so a script's imports follow the address that it is served at.
      await cache.put(keyOf(digest), new Response(body, { headers: response.headers }));
    }),
  );
  await cache.put(INDEX, new Response(JSON.stringify(index)));
  const wanted = new Set([INDEX, ...Object.values(index.files).map(keyOf)]);
  for (const request of await cache.keys()) {
    if (!wanted.has(new URL(request.url).pathname)) await cache.delete(request);
  }
}

let keeping = Promise.resolve();

worker.oninstall = () => worker.skipWaiting();

/** @param {{data: string, waitUntil: (work: Promise<void>) => void}} event */
worker.onmessage = (event) => {
  // The next page to load tries again after a failure.
  keeping = keeping.then(() => keep(event.data)).catch(() => {});
  event.waitUntil(keeping);
};

/** @param {{request: Request, respondWith: (response: Promise<Response>) => void}} event */
worker.onfetch = (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin || !pathname.startsWith(base)) return;
  const route = pathname.slice(base.length);
  if (request.mode === "navigate") {
    if (PAGE.test(route)) event.respondWith(page(request, pathname));
  } else if (ASSET.test(route)) {
    const copy = findAsset(pathname).catch(() => undefined);
    event.respondWith(copy.then((response) => response ?? fetch(request)));
  }
};
