// A mock exam: its clock, and its answers on their way to the server.

import { Outbox } from "../form/outbox.js";
import { post, reload, submit, visit } from "./server.js";

const WARNINGS = { 300: "Five minutes left.", 60: "One minute left." };
const TICK_MS = 250;

// Every page sends what an exam left unsent. `entries` are those of an exam's own page.
export function runExam(entries) {
  const timer = document.querySelector(".timer");
  const banner = document.querySelector("#outbox");
  const { url } = banner.dataset;
  const offset = timer ? timer.dataset.deadline - timer.dataset.seconds - Date.now() / 1000 : 0;
  const now = () => Date.now() / 1000 + offset;
  const outbox = new Outbox({ name: url, send: (message) => post(url, message), now });

  outbox.showIn(banner);
  entries.forEach((entry, index) => {
    outbox.watch(entry);
    entry.addEventListener("done", () => (entries[index + 1] ?? document.querySelector("main .primary")).focus());
  });
  // This page was made without them.
  if (outbox.unsent.length && !entries.length) whenSent(outbox, () => outbox.isKept && reload());
  if (!timer) return;

  for (const form of document.querySelectorAll("main form")) {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      // The outbox has the answers. The form's own copy of them may be out of date.
      const following = event.submitter?.dataset.href;
      if (await outbox.flush()) following ? visit(following) : submit(form);
    });
  }
  runClock(timer, now, () => {
    entries.forEach((entry) => entry.lock());
    banner.querySelector(".time-up").hidden = false;
    whenSent(outbox, () => visit(timer.dataset.results));
  });
}

async function whenSent(outbox, goOn) {
  if (await outbox.flush()) return goOn();
  outbox.addEventListener("change", function check() {
    if (outbox.isOffline || outbox.unsent.length) return;
    outbox.removeEventListener("change", check);
    goOn();
  });
}

function runClock(timer, now, timeIsUp) {
  const left = timer.dataset.deadline - now();
  const seconds = Math.max(Math.ceil(left), 0);
  timer.querySelector("b").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  timer.classList.toggle("short", seconds <= 300);
  const warning = document.querySelector("#time-warning");
  if (seconds in WARNINGS && warning.textContent !== WARNINGS[seconds]) warning.textContent = WARNINGS[seconds];
  if (left > 0) setTimeout(() => runClock(timer, now, timeIsUp), Math.min(TICK_MS, 1000 * left));
  else timeIsUp();
}
