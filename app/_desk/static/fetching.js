// Fetch screens, and the likely next one while a person looks at this one.

export const PATIENCE = 15_000;
/** Milliseconds for which a screen that was fetched ahead may be shown. */
const KEPT = 120_000;

let ahead;

const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

export function decoded(screen) {
  const pictures = [...screen.querySelectorAll("img[src^='data:']")];
  return Promise.allSettled(pictures.map((picture) => picture.decode()));
}

export async function fetchScreen(url, headers) {
  const reply = await fetch(url, { headers, signal: AbortSignal.timeout(PATIENCE) });
  const page = parsed(await reply.text());
  const screen = page.querySelector("#screen");
  if (screen) await decoded(document.adoptNode(screen));
  return { url: reply.url, isGood: reply.ok, title: page.title, screen };
}

export function fetchAhead(form) {
  ahead = undefined;
  if (!form) return;
  const url = new URL(form.dataset.ahead, location);
  for (const paper of new FormData(form).getAll("paper")) url.searchParams.append("paper", paper);
  const drawn = new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const page = drawn.then(() => fetchScreen(url, { Purpose: "prefetch" })).catch(() => null);
  ahead = { page, until: Date.now() + KEPT };
}

/** That screen, if a save has just led to it. `fresh` holds the elements that the save changed. */
export async function foreseen(url, fresh) {
  const page = fresh && Date.now() < ahead?.until && (await ahead.page);
  if (!page?.isGood || page.url !== new URL(url, location).href) return undefined;
  for (const element of [...parsed(fresh).body.children]) {
    page.screen.querySelector(`#${element.id}`)?.replaceWith(element);
  }
  return page;
}
