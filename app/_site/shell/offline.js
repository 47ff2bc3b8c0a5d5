// The service worker. SITE, on the line above, has the site's page and the names of its other files.

const PATIENCE_MS = 2000;
const ROOT = new URL(".", location);
const CACHE = `pencilml ${ROOT.pathname}`;
const FILES = SITE.files.map((name) => new URL(name, ROOT).href);

addEventListener("install", (event) => event.waitUntil(fill().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(prune().then(() => clients.claim())));

addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (FILES.includes(request.url)) event.respondWith(kept(request));
  else if ([ROOT.pathname, `${ROOT.pathname}index.html`].includes(pathname)) event.respondWith(page(request));
});

async function fill() {
  const cache = await caches.open(CACHE);
  await Promise.all(FILES.map(async (url) => (await cache.match(url)) ?? cache.add(url)));
}

async function prune() {
  const cache = await caches.open(CACHE);
  const old = (await cache.keys()).filter(({ url }) => !FILES.includes(url));
  await Promise.all(old.map((request) => cache.delete(request)));
}

// Their folders are named for their contents, so each page may reuse what the last one parsed.
async function kept(request) {
  const copy = await caches.match(request.url, { cacheName: CACHE, ignoreVary: true });
  if (!copy) return fetch(request);
  const headers = { "Content-Type": copy.headers.get("Content-Type"), "Cache-Control": "max-age=31536000, immutable" };
  return new Response(copy.body, { headers });
}

// From the server if it answers, so that an update shows at the next visit, and a login is asked for.
async function page({ url }) {
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(url, { cache: "no-cache", redirect: "manual" }).catch(() => {}), late]);
  if (fresh && (fresh.status < 400 || fresh.status === 401)) return fresh;
  return new Response(SITE.index, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}
