// A student's paper: answers on their way to the server, checks, photos and the end of the time.

import { Entry } from "../form/boxes.js";
import { Outbox } from "../form/outbox.js";
import { Clock } from "./clock.js";

const TICK_MS = 250;
const PATIENCE_MS = 15000;
const MOST_KEPT_ALIVE = 15000;
const SILENT = "The server does not answer.";
const $ = (selector, root = document) => root.querySelector(selector);

const banner = $("#outbox");
const { name, token, url } = banner.dataset;
const clock = new Clock(JSON.parse(banner.dataset.clock));
const shownPhase = clock.phase;
const paper = $("#paper");
const entries = Entry.all();

async function post(path, body, patience = PATIENCE_MS) {
  const isJson = typeof body === "string";
  let response, reply;
  try {
    response = await fetch(`${url}/${path}`, {
      method: "POST",
      headers: { "X-CSRFToken": token, ...(isJson && { "Content-Type": "application/json" }) },
      body,
      keepalive: isJson && body.length <= MOST_KEPT_ALIVE,
      signal: AbortSignal.timeout(patience),
    });
    reply = await response.json();
  } catch {
    throw new Error(SILENT);
  }
  if (!response.ok) throw new Error(reply.refused ?? SILENT);
  clock.set(reply.clock);
  return reply;
}

async function send(message) {
  try {
    return await post("outbox", JSON.stringify(message));
  } catch (error) {
    const signedOut = " Open your link in another tab, and keep this one.";
    $(".offline strong", banner).textContent = error.message + (/sign/.test(error.message) ? signedOut : "");
    throw error;
  }
}

// Every save is kept, so it waits for the typing to stop, and longer for a long text.
const pause = (texts) => [Math.min(700 + 3 * texts.join("").length, 4000), 10000];
const outbox = new Outbox({ name, send, pause, now: () => clock.now });
outbox.showIn(banner);

async function change(part, path, body, patience) {
  const alert = $(":scope > .unread", part);
  part.ariaBusy = "true";
  let reply = { answers: [] };
  try {
    reply = await post(path, body, patience);
    const { note, parts } = reply;
    alert.textContent = note;
    for (const [slot, { news, isOpen, score }] of Object.entries(parts)) {
      const other = document.getElementById(`part-${slot}`);
      $(".news", other).innerHTML = news;
      if (!isOpen && other.contains(document.activeElement)) moveOn(other);
      other.disabled = !isOpen;
      other.dataset.score = score;
    }
    const total = [...paper.querySelectorAll(".part")].reduce((sum, { dataset }) => sum + Number(dataset.score), 0);
    $("#total b")?.replaceChildren(Number(total.toFixed(2)));
  } catch (error) {
    alert.textContent = `${error.message} ${error.message === SILENT ? "Try again." : ""}`;
  }
  part.ariaBusy = "false";
  return reply;
}

function moveOn(part) {
  const later = entries.slice(1 + entries.findIndex((entry) => part.contains(entry.element)));
  const next = later.find((entry) => !entry.fields[0].matches(":disabled"));
  (next?.fields.find((field) => field.checked) ?? next?.fields[0] ?? $(".finish summary")).focus({ preventScroll: true });
}

function attend(entry) {
  const part = entry.element.closest(".part");
  const isChecked = $("[name=check]", part) !== null;
  const { slot } = entry.data;
  const check = () => {
    if (part.ariaBusy !== "true") outbox.sendWith(slot, (message) => change(part, "check", JSON.stringify(message)));
  };
  outbox.watch(entry);
  // What came too late before the quiz was reopened counts now.
  const wasRefused = outbox.refused.some((record) => record.slot === slot);
  if (wasRefused && !entry.fields[0].matches(":disabled")) entry.dispatchEvent(new Event("edit"));
  entry.addEventListener("edit", () => ($(":scope > .unread", part).textContent = ""));
  entry.addEventListener("done", () => (isChecked ? check() : moveOn(part)));
  entry.element.addEventListener("focusout", ({ relatedTarget }) => {
    if (!part.contains(relatedTarget)) outbox.saved();
  });
  part.addEventListener("click", ({ target }) => {
    if (target.name === "check") check();
    if (target.dataset.remove) change(part, "photos/remove", new URLSearchParams({ slot, file: target.dataset.remove }));
  });
  $(".photo", part)?.removeAttribute("hidden");
  $(".photo input", part)?.addEventListener("change", async ({ target }) => {
    if (!target.files.length) return;
    // A proxy would refuse it only once it is sent, and without a word that this page can read.
    const most = Number(target.dataset.most);
    if (target.files[0].size > most) {
      $(":scope > .unread", part).textContent = `That picture is past the limit of ${most / 1e6} MB. Send a smaller one.`;
      return (target.value = "");
    }
    const body = new FormData();
    body.append("slot", slot);
    body.append("photo", target.files[0]);
    $(":scope > .unread", part).textContent = "Sending the photo…";
    await change(part, "photos", body, 20 * PATIENCE_MS);
    target.value = "";
  });
}

entries.forEach(attend);

paper?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (event.submitter?.name !== "hand-in") return;
  const busy = $("[aria-busy=true]", paper);
  if (busy) return ($("#unanswered").textContent = "Something is still being sent. Try again in a moment.");
  if (!(await outbox.flush())) return;
  // The outbox has the answers. The paper's own copy of them may be out of date, or too long to send.
  $("#hand-in").submit();
});

$("[data-after-saving]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await outbox.saved()) event.target.submit();
});

function listUnanswered() {
  const isUnanswered = ({ element, texts }) =>
    !$(".photos", element.closest(".part")) && (!texts.join("").trim() || $("output.unread", element));
  const labels = entries.filter(isUnanswered).map(({ data }) => data.label);
  $("#unanswered").textContent = labels.length ? `No answer that can be read: ${labels.join(", ")}.` : "";
}

if ($(".finish")) {
  $(".finish").addEventListener("toggle", listUnanswered);
  outbox.addEventListener("change", listUnanswered);
}

// A class's pages must not all ask at the same moment.
const spread = Math.random();
let asked = clock.now;
let isOver = false;

function tick() {
  const isWorking = shownPhase === "working";
  if (isWorking) {
    clock.showIn($("#timer"), $("#time-warning"));
    $("#past-due").hidden = !(clock.due < clock.now && clock.due < clock.until);
    const hasEnded = clock.left <= 0 || clock.phase !== "working";
    if (hasEnded && !isOver) outbox.saved();
    isOver = $("fieldset", paper).disabled = hasEnded;
    $(".time-up", banner).hidden = !isOver;
    $(".time-up strong", banner).textContent = clock.left > 0 ? "This quiz is over." : "Time is up.";
    $(".time-up a", banner).hidden = outbox.unsent.length > 0;
  } else if (clock.phase !== shownPhase) {
    return location.reload();
  }
  const last = Math.max(asked, clock.heard);
  const hasJustEnded = clock.left < -3 * spread && last < clock.until;
  const isQuiet = Math.abs(clock.now - last) > (Math.abs(clock.left) < 300 ? 20 : 60) * (1 + spread / 2);
  if (hasJustEnded || (isQuiet && !document.hidden && Math.abs(clock.left) < 86400)) {
    asked = clock.now;
    outbox.flush();
  }
  setTimeout(tick, TICK_MS);
}

tick();
addEventListener("pageshow", (event) => event.persisted && location.reload());
