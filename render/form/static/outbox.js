// Keeps each answer in the browser until a server has it, and keeps all tabs on the newest answer.
//
// A slot is the server's name for one part of one student's paper. It must never come to mean
// another. Each edit is stamped with its time `at`, in seconds by the server's clock, and always
// later than the answer that it replaces. The latest stamp wins, in whatever order requests arrive.
//
// The server's contract, for which delivery.py has the messages:
//
//   It is sent    {"answers": [{"slot", "texts", "at"}, ...]}, and the list may be empty.
//   It stores     each answer whose `at` is later than the one it holds (0 for none), durably,
//                 before it replies. The same answer may come many times.
//   It replies    {"answers": [...]}, with for each slot either the answer that it now holds,
//                   {"slot", "at", "state": "saved", "texts", "note", "isFault"},
//                 or, if it will never take this one, the reason:
//                   {"slot", "at", "state": "refused", "note"}.
//
// Any failure means "try again later". A stamp is only the browser's word: it orders a student's own
// edits, and a server that must enforce a deadline goes by its own clock.

const PAUSE_MS = 200;
const RETRY_MS = 1500;
const TICK_SECONDS = 0.001;
const BATCH_CHARACTERS = 15000;

// It sends "change" whenever `unsent`, `refused`, `isOffline` or `isKept` may have changed.
export class Outbox extends EventTarget {
  isOffline = false;
  // False if the browser will not store anything, so that closing the page would lose answers.
  isKept = true;
  #records = new Map();
  #entries = new Map();
  #prefix;
  #send;
  #now;
  #pause;
  #tabs;
  #timer;
  #due;

  // `name` keeps sites and students apart. `send` takes a message and promises the reply.
  // `now` gives the server's time in seconds, and `pause` two waits in milliseconds for an edit's
  // texts: after the last edit, and at most, so that steady typing is saved too.
  constructor({ name, send, now = () => Date.now() / 1000, pause = () => [PAUSE_MS, PAUSE_MS] }) {
    super();
    this.#prefix = `pencilml-outbox ${name} `;
    this.#send = send;
    this.#now = now;
    this.#pause = pause;
    this.#tabs = new BroadcastChannel(this.#prefix);
    this.#tabs.onmessage = ({ data }) => {
      if (this.#learn(data) && data.state === "unsent") this.#flushAfter(RETRY_MS);
    };
    this.#withStorage((storage) => {
      for (const key of Object.keys(storage).filter((key) => key.startsWith(this.#prefix))) {
        this.#learn(JSON.parse(storage.getItem(key)));
      }
    });
    if (this.unsent.length) this.#flushAfter(0);
    addEventListener("online", () => this.unsent.length && this.flush());
    addEventListener("pagehide", () => this.unsent.length && this.flush());
    addEventListener("beforeunload", (event) => !this.isKept && this.unsent.length && event.preventDefault());
    // The reply brings any answer that was changed on another device.
    addEventListener("focus", () => this.#entries.size && this.#deliver([...this.#records.values()]));
  }

  // Each is {slot, label, texts, at, state, note}.
  get unsent() {
    return this.#inState("unsent");
  }

  get refused() {
    return this.#inState("refused");
  }

  // Take charge of an `Entry` of boxes.js, whose data-slot and data-at say what the server holds.
  watch(entry) {
    const { slot, label, at } = entry.data;
    const { isEdited, texts } = entry;
    this.#share({ slot, label, texts, at: Number(at), state: "saved" }, { tellsTabs: false });
    this.#entries.set(slot, entry);
    entry.addEventListener("edit", () => this.#put(slot, entry.texts));
    if (isEdited) this.#put(slot, texts);
    else if (this.#records.get(slot).state !== "saved") this.#show(slot);
  }

  // Send what is unsent now. It promises whether the server is there and nothing is left to send.
  flush() {
    return this.#deliver(this.unsent);
  }

  // The same, but it does not trouble the server if nothing is unsent.
  async saved() {
    return !this.unsent.length || this.flush();
  }

  // Send one slot's answer, saved or not, in a request that does more with it than `send` does.
  sendWith(slot, send) {
    return this.#deliver([this.#records.get(slot)], send);
  }

  // Keep a banner up to date: its .offline with a .waiting inside, and its .refused with a button.
  showIn(banner) {
    this.addEventListener("change", () => report(this, banner));
    banner.querySelector(".refused button").addEventListener("click", () => this.dismiss());
    report(this, banner);
  }

  // Forget the refused answers, once the student has seen them.
  dismiss() {
    for (const { slot } of this.refused) {
      this.#records.delete(slot);
      this.#withStorage((storage) => storage.removeItem(this.#prefix + slot));
    }
    this.dispatchEvent(new Event("change"));
  }

  #put(slot, texts) {
    const { label, at } = this.#records.get(slot);
    this.#share({ slot, label, texts, at: Math.max(this.#now(), at + TICK_SECONDS), state: "unsent" });
    const [idle, most] = this.#pause(texts);
    this.#due = Math.min(this.#due ?? Infinity, performance.now() + most);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#flushAfter(Math.min(idle, this.#due - performance.now()));
  }

  #flushAfter(ms) {
    this.#timer ??= setTimeout(() => {
      this.#timer = this.#due = undefined;
      if (this.unsent.length || this.isOffline) this.flush();
    }, ms);
  }

  async #deliver(records, send = this.#send) {
    try {
      for (const batch of batches(records)) {
        const { answers } = await send({ answers: batch.map(({ slot, texts, at }) => ({ slot, texts, at })) });
        for (const reply of answers) {
          const sent = batch.find(({ slot }) => slot === reply.slot);
          // The server may spell the same answer another way, which must not disturb the typing.
          this.#share({ ...sent, ...reply, texts: reply.at > sent.at ? reply.texts : sent.texts });
        }
      }
      this.isOffline = false;
    } catch {
      this.isOffline = true;
    }
    if (this.isOffline || this.unsent.length) this.#flushAfter(RETRY_MS);
    for (const { slot } of this.unsent) this.#show(slot);
    this.dispatchEvent(new Event("change"));
    return !this.isOffline && !this.unsent.length;
  }

  #share(record, { tellsTabs = true } = {}) {
    if (!isNews(record, this.#records.get(record.slot))) return;
    this.#withStorage((storage) => {
      const key = this.#prefix + record.slot;
      if (!isNews(record, JSON.parse(storage.getItem(key)))) return;
      if (record.state === "saved") storage.removeItem(key);
      else storage.setItem(key, JSON.stringify(record));
    });
    this.#learn(record);
    if (tellsTabs) this.#tabs.postMessage(record);
  }

  #learn(record) {
    if (!isNews(record, this.#records.get(record.slot))) return false;
    this.#records.set(record.slot, record);
    this.#show(record.slot);
    this.dispatchEvent(new Event("change"));
    return true;
  }

  #show(slot) {
    const entry = this.#entries.get(slot);
    if (!entry) return;
    const { texts, state, note, isFault } = this.#records.get(slot);
    entry.texts = texts;
    if (state === "saved") entry.say(`Saved. ${note}`, isFault);
    else if (state === "refused") entry.say(`Not saved. ${note}`, true);
    else if (!this.isOffline) entry.say("Saving…");
    else entry.say(`Not saved yet. ${this.isKept ? "It is kept in this browser." : "Keep this page open."}`, true);
  }

  #inState(state) {
    return [...this.#records.values()].filter((record) => record.state === state).sort((a, b) => a.at - b.at);
  }

  #withStorage(use) {
    try {
      use(localStorage);
    } catch {
      this.isKept = false;
    }
  }
}

function report({ isOffline, isKept, unsent, refused }, banner) {
  const fill = (selector, text) => {
    const element = banner.querySelector(selector);
    if (element.textContent !== text) element.textContent = text;
  };
  const waiting = unsent.map(({ label }) => label).sort().join(", ");
  const kept = isKept ? "It is all kept in this browser, and" : "Keep this page open, and it";
  banner.querySelector(".offline").hidden = !isOffline;
  fill(".waiting", waiting && `Not saved yet: ${waiting}. ${kept} will be sent when PencilML is back.`);
  banner.querySelector(".refused").hidden = !refused.length;
  fill(".refused p", refused.map(({ label, texts, note }) => `${label}: ${texts.join(", ")}\n${note}`).join("\n"));
}

function isNews(record, known) {
  if (!known || record.at > known.at) return true;
  return record.at === known.at && known.state === "unsent" && record.state !== "unsent";
}

// Small enough for a request that outlives its page. There is always one, even if it is empty.
function batches(records) {
  const all = [[]];
  for (const record of records) {
    const isFull = all.at(-1).length && JSON.stringify([...all.at(-1), record]).length > BATCH_CHARACTERS;
    if (isFull) all.push([record]);
    else all.at(-1).push(record);
  }
  return all;
}
