// Screens replace each other in place, and a change that fails leaves its screen as it was typed.

import { PATIENCE, decoded, fetchAhead, fetchScreen, foreseen } from "./fetching.js";
import { listenToKeys } from "./keys.js";
import { enliven } from "./screens.js";

/** Milliseconds in which a new screen takes no Enter, so that a double press confirms nothing. */
const HELD_BACK = 250;
const SLOW = 400;
const MOST_UNDOS = 50;
const $ = (selector) => document.querySelector(selector);

let isBusy = false;
let isEdited = false;
let shownAt = 0;
let shownUrl = location.href;
let arrivals = 0;
let fading;

function say(text, { isFault = false, isStale = false } = {}) {
  $("#status [role=status]").textContent = isFault ? "" : text;
  $("#status [role=alert]").textContent = isFault ? text : "";
  $("#look-again").hidden = !isStale;
  if (isStale) $("#look-again").focus();
}

// Each tab undoes its own changes, and keeps them over a reload.
const undos = {
  get name() { return `undo ${$(".brand")?.pathname}`; },
  get all() { return JSON.parse(sessionStorage.getItem(this.name) ?? "[]"); },
  set all(list) { sessionStorage.setItem(this.name, JSON.stringify(list.slice(-MOST_UNDOS))); },
};

async function alone(work) {
  if (isBusy) return;
  setBusy(true);
  try {
    await work();
  } finally {
    setBusy(false);
  }
}

function setBusy(value) {
  isBusy = value;
  document.body.setAttribute("aria-busy", value);
  // Fading at once would redraw the screen just when the server needs the processor.
  clearTimeout(fading);
  document.body.classList.remove("slow");
  if (value) fading = setTimeout(() => document.body.classList.add("slow"), SLOW);
}

async function show(url, how = "pushState", fresh = "") {
  const arrival = ++arrivals;
  let page;
  try {
    page = (await foreseen(url, fresh)) ?? (await fetchScreen(url));
  } catch {
    say("The desk does not answer. What was saved before is safe.", { isFault: true, isStale: true });
    return false;
  }
  if (arrival !== arrivals) return false;
  if (!page.screen) return location.assign(url);
  history[page.url === location.href ? "replaceState" : how](null, "", page.url);
  document.title = page.title;
  $("#whole").close();
  $("#screen").replaceWith(page.screen);
  scrollTo(0, 0);
  arrive();
  return true;
}

function arrive() {
  [isEdited, shownAt, shownUrl] = [false, performance.now(), location.href];
  const last = undos.all.at(-1);
  $("#undo").hidden = !last;
  // Not every change can be undone, so the button says when it means an earlier one.
  $("#undo span").textContent = last?.said === $("#status [role=status]").textContent ? "" : (last?.said ?? "");
  document.dispatchEvent(new Event("screen"));
  const first = $("#screen [autofocus]") ?? $("main");
  first.focus({ preventScroll: first.matches("main") });
  first.select?.();
  fetchAhead($("form[data-ahead]"));
}

/** The reply has `next` only if the change was made. */
async function post(action, fields, isSlow = false) {
  const body = new URLSearchParams([...fields, ["csrf_token", $("#screen").dataset.token]]);
  const signal = isSlow ? null : AbortSignal.timeout(PATIENCE);
  let reply;
  try {
    reply = await (await fetch(action, { method: "POST", body, signal })).json();
  } catch {
    say("The desk does not answer, so this may not be saved. Leave it open, and try again.", { isFault: true });
    return {};
  }
  if (reply.refused) say(`Not saved. ${reply.refused}`, { isFault: true, isStale: reply.is_stale });
  return reply;
}

async function save(form, button) {
  if (form.dataset.waiting) say(form.dataset.waiting);
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const reply = await post(action, new FormData(form, button), Boolean(form.dataset.waiting));
  if (!reply.next) return undefined;
  isEdited = false;
  if (reply.undo) undos.all = [...undos.all, { ...reply.undo, screen: shownUrl, said: reply.said }];
  say(reply.said);
  return reply;
}

function leaveFor(url, how) {
  return alone(async () => {
    const unsaved = isEdited && $("form[data-saves-on-leaving]");
    if (unsaved ? await save(unsaved) : (say(""), true)) await show(url, how);
    else history.replaceState(null, "", shownUrl);
  });
}

function undo() {
  return alone(async () => {
    if (isEdited) return (await show(shownUrl)) && say("Your unsaved changes are undone.");
    const last = undos.all.at(-1);
    if (!last) return say("There is nothing to undo.");
    const reply = await post(last.action, last.fields);
    if (reply.next || reply.refused) undos.all = undos.all.slice(0, -1);
    if (reply.next && (await show(last.screen))) say(`Undone: ${last.said}`);
  });
}

function refresh() {
  return alone(() => show(shownUrl));
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.method === "get") return leaveFor(`${form.action}?${new URLSearchParams(new FormData(form))}`);
  if (!isEdited && performance.now() - shownAt < HELD_BACK) return;
  alone(async () => {
    const reply = await save(form, event.submitter);
    if (!reply || !(await show(reply.next, "pushState", reply.fresh))) return;
    // A secret is shown once, and is on no screen that could be fetched again.
    if (reply.secret) document.dispatchEvent(new CustomEvent("secret", { detail: reply.secret }));
  });
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("a[href], button");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.detail > 1) return event.preventDefault(); // The second half of a double click.
  if (control.id === "undo") undo();
  if (control.id === "look-again") alone(async () => (await show(shownUrl)) && say(""));
  if (control.matches("a:not([data-leaves], [target])")) {
    event.preventDefault();
    leaveFor(control.href);
  }
});

document.addEventListener("input", (event) => {
  isEdited ||= event.target.form?.method === "post";
});
addEventListener("popstate", () => {
  setBusy(false);
  leaveFor(location.href, "replaceState");
});
addEventListener("beforeunload", (event) => {
  if (isEdited) event.preventDefault();
});

listenToKeys(() => isBusy);
enliven({ post, refresh });
await decoded($("#screen"));
arrive();
setBusy(false);
