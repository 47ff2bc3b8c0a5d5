// The site's one real page. It keeps the tutor's worker alive, and shows each of the tutor's pages
// in a new frame, where the page's scripts start and end just as they do under `pencilml serve`.

import { storedHistory } from "./storage.js";

const BUSY_MS = 400;
const ROOT = new URL(".", location).pathname;
const loading = document.querySelector("main");
const busy = document.querySelector("#busy");
const tutor = new Worker(new URL("tutor.js", import.meta.url), { type: "module" });
const waiting = new Map();
let requests = 0;
let turns = 0;
let frame;

// `address` ends in a fragment such as "#/progress".
function ask(method, address, content = "") {
  return new Promise((resolve, reject) => {
    waiting.set(++requests, { resolve, reject });
    tutor.postMessage({ id: requests, method, path: address.slice(address.indexOf("#") + 1), content });
  });
}

async function post(address, data) {
  const { isOk, body } = await ask("POST", address, data.entries ? { fields: [...data] } : { json: data });
  if (!isOk) throw new Error("The request was refused.");
  return JSON.parse(new TextDecoder().decode(body));
}

// As in any browser, the last request wins, and a download leaves the page as it is.
async function go(address, content) {
  const turn = ++turns;
  const timer = setTimeout(() => frame && (busy.textContent = "Working…"), BUSY_MS);
  try {
    const { path, download, type, body } = await ask(content ? "POST" : "GET", address, content);
    // Without this, a browser that is short of space may delete the history.
    if (content && !waiting.size) keepStorage();
    if (download) return save(download, new Blob([body], { type }));
    if (turn !== turns) return;
    if (path && `#${path}` !== here()) history.pushState(null, "", `#${path}`);
    show(new TextDecoder().decode(body));
  } catch (error) {
    fail(error);
  } finally {
    clearTimeout(timer);
    if (turn === turns) busy.textContent = "";
  }
}

const here = () => (location.hash.startsWith("#/") ? location.hash : "#/");
const reload = () => go(here());

function submit(form, submitter) {
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  return go(address, { fields: [...new FormData(form, submitter)] });
}

let persisting;
const keepStorage = () => (persisting ??= navigator.storage?.persist?.());

function show(html) {
  const page = document.createElement("iframe");
  // A page that has been left may still save its answers, but it leads nowhere.
  const whileShown = (act) => (...given) => page === frame && act(...given);
  page.server = { post, visit: whileShown(go), reload: whileShown(reload), submit: whileShown(submit) };
  page.isFirst = !frame;
  page.srcdoc = html.replace("<head>", `<head><script src="${new URL("page.js", import.meta.url)}"></script>`);
  page.addEventListener("load", () => settle(page));
  frame = document.body.appendChild(page);
}

function settle(page) {
  if (page !== frame) return;
  // The site has been updated since this tab was opened, and its old files are gone.
  const links = [...page.contentDocument.querySelectorAll("link[rel=stylesheet]")];
  const isWhole = page.isWired && !page.lacksFiles && links.every((link) => link.sheet);
  if (!isWhole && !page.isFirst) return location.reload();
  for (const other of document.querySelectorAll("iframe")) if (other !== page) other.remove();
  loading.hidden = true;
  document.title = page.title = page.contentDocument.title;
  // A browser heeds autofocus once in a tab, and may refuse the focus to a frame that is loading.
  const { activeElement, body } = page.contentDocument;
  const wanted = activeElement === body ? body.querySelector("[autofocus], [data-focus]") : activeElement;
  page.contentWindow.focus();
  wanted?.focus({ preventScroll: true });
}

function save(name, blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function report(text, share) {
  const status = loading.querySelector("p");
  if (status.textContent !== text) status.textContent = text;
  const bar = loading.querySelector("progress");
  bar.hidden = share === undefined;
  bar.value = share ?? 0;
}

function fail({ message, isOutdated }) {
  // Another tab has a newer site, and has upgraded the history.
  if (isOutdated && frame) return location.reload();
  for (const page of document.querySelectorAll("iframe")) page.remove();
  report(`PencilML cannot go on. ${message ?? "Its files could not be loaded."}`);
  loading.hidden = loading.querySelector(".actions").hidden = false;
}

async function keepForOffline() {
  await navigator.serviceWorker.register("pencilml-offline.js");
  await navigator.serviceWorker.ready;
  document.body.dataset.offline = "ready";
}

// The frames inherit it. In them, Firefox does not count a service worker's files as 'self'.
const policy = `default-src 'self' ${location.origin}; img-src 'self' ${location.origin} data:;
  style-src-attr 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'none'`.replace(/\s+/g, " ");
document.head.append(Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: policy }));

tutor.onerror = fail;
tutor.onmessage = ({ data }) => {
  if (data.progress) return report(...data.progress);
  if (data.isPrepared) return (document.body.dataset.prepared = "all");
  const { resolve, reject } = waiting.get(data.id);
  waiting.delete(data.id);
  data.error ? reject(data.error) : resolve(data.response);
};
tutor.postMessage({
  root: ROOT,
  python: new URL(`${document.body.dataset.python}/`, location).href,
  bytes: Number(document.body.dataset.bytes),
});
addEventListener("popstate", reload);
addEventListener("beforeprint", () => frame?.style.setProperty("--height", `${frame.contentDocument.body.scrollHeight}px`));
document.querySelector("#again").onclick = () => location.reload();
document.querySelector("#rescue").onclick = async () => save("pencilml-history.sqlite", await storedHistory(ROOT));
report("Loading…", 0);
await reload();
// Only a site on https or localhost has service workers.
if (navigator.serviceWorker) keepForOffline().catch(console.warn);
