// Comforts on top of forms that work without them.

const PAUSE_MS = 200;
const WARNINGS = { 300: "Five minutes left.", 60: "One minute left." };
const exam = document.querySelector("[data-exam]");
const isTick = ({ type }) => type === "radio" || type === "checkbox";

async function post(url, pairs) {
  const body = new URLSearchParams(pairs);
  const response = await fetch(url, { method: "POST", body, keepalive: true });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

// One part's fields: previewed as they are typed, and in an exam saved as well.
class Entry {
  edits = 0;
  timer = null;

  constructor(element) {
    this.element = element;
    this.url = element.dataset.url;
    this.fields = [...element.querySelectorAll("[name^=answer-]")];
    this.output = element.querySelector("output");
    this.was = element.querySelector(".was");
    element.addEventListener("input", () => this.changed());
    element.addEventListener("focusout", () => this.flush());
    element.addEventListener("keydown", (event) => event.key === "Enter" && this.enter(event));
    element.querySelector(".boxes")?.addEventListener("paste", (event) => this.paste(event));
    if (!exam) this.restore();
  }

  // Text not yet checked outlives a hint or a reload. Each try has its own.
  get memo() {
    return `${this.url}#${this.fields[0].form.elements.step.value}`;
  }

  restore() {
    const kept = JSON.parse(sessionStorage.getItem(this.memo));
    if (!kept) return;
    this.fields.forEach((field, index) => Object.assign(field, kept[index]));
    this.send();
  }

  changed() {
    this.edits += 1;
    if (exam) {
      this.was.disabled = true;
    } else {
      const state = (field) => (isTick(field) ? { checked: field.checked } : { value: field.value });
      sessionStorage.setItem(this.memo, JSON.stringify(this.fields.map(state)));
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), PAUSE_MS);
  }

  flush() {
    if (this.timer === null) return;
    clearTimeout(this.timer);
    this.timer = null;
    this.send();
  }

  async send() {
    const edits = this.edits;
    const given = this.fields.filter((field) => !isTick(field) || field.checked);
    const pairs = given.map((field) => [field.name, field.value]);
    if (exam) pairs.push(["save", "1"]);
    try {
      const reply = await post(`${this.url}/typing`, pairs);
      if (edits === this.edits) this.show(reply);
    } catch {
      this.say(`${exam ? "Not saved yet. " : ""}Is 'pencilml serve' still running?`, true);
      if (exam) this.timer ??= setTimeout(() => this.flush(), 10 * PAUSE_MS);
    }
  }

  show({ read_as, error, typed, saved }) {
    if (exam && !saved) return this.say("The exam is over, so this was not saved.", true);
    if (exam) Object.assign(this.was, { value: typed, disabled: false });
    const reading = read_as === null ? (error ?? "") : `Read as ${read_as}`;
    this.say(saved ? `Saved. ${reading}` : reading, error !== null);
  }

  say(text, isFault) {
    this.output.textContent = text;
    this.output.classList.toggle("unread", isFault);
  }

  async paste(event) {
    const text = event.clipboardData.getData("text");
    const { boxes } = await post(`${this.url}/pasting`, { text });
    if (!boxes) return;
    this.fields.forEach((field, index) => (field.value = boxes[index]));
    this.changed();
  }

  // Enter goes to the next empty field. After the last, it checks, or in an exam moves on.
  enter(event) {
    if (event.isComposing || event.target.type === "textarea") return;
    event.preventDefault();
    const later = this.fields.slice(this.fields.indexOf(event.target) + 1);
    const empty = later.find((field) => field.value === "");
    const holdsAll = /[[(].*[,; ]|[,;] /.test(event.target.value);
    if (empty && !holdsAll) return empty.focus();
    if (!exam) return event.target.form.requestSubmit();
    const following = entries[entries.indexOf(this) + 1];
    (following?.fields[0] ?? exam.querySelector(".primary")).focus();
  }
}

function runClock(timer) {
  const deadline = Date.now() + 1000 * timer.dataset.seconds;
  const ticking = setInterval(() => {
    const left = Math.max(Math.ceil((deadline - Date.now()) / 1000), 0);
    const seconds = String(left % 60).padStart(2, "0");
    timer.querySelector("b").textContent = `${Math.floor(left / 60)}:${seconds}`;
    timer.classList.toggle("short", left <= 300);
    const warning = document.querySelector("#time-warning");
    if (left in WARNINGS && warning.textContent !== WARNINGS[left]) {
      warning.textContent = WARNINGS[left];
    }
    if (left <= 1) flushAll();
    if (left === 0) {
      clearInterval(ticking);
      location.assign(timer.dataset.results);
    }
  }, 250);
}

const entries = [...document.querySelectorAll(".entry")].map((element) => new Entry(element));
const flushAll = () => entries.forEach((entry) => entry.flush());
addEventListener("pagehide", flushAll);
addEventListener("pageshow", (event) => event.persisted && location.reload());
document.querySelectorAll(".timer").forEach(runClock);
const tab = document.querySelector(".exam-bar [aria-current]");
tab?.parentElement.scrollTo(tab.offsetLeft - tab.parentElement.clientWidth / 2, 0);

// The verdict should be in view, and then also the next thing to do, if there is room for both.
const next = document.querySelector("[autofocus], [data-focus]");
const news = document.querySelector("#news");
next?.focus({ preventScroll: true });
if (next?.selectionStart === 0) next.selectionStart = next.value.length;
if (news) {
  await document.fonts.ready;
  next?.closest("form").scrollIntoView({ block: "nearest" });
  if (news.getBoundingClientRect().top < 0) news.scrollIntoView();
}
