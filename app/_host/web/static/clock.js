// The server's clock and the student's deadline. Both come anew with every reply, and the page only
// ever shows them: it is the server that ends a quiz.

const WARNINGS = { 300: "Five minutes left.", 60: "One minute left." };
const SHOWN_SECONDS = 5 * 3600;

export class Clock {
  #offset;

  constructor(told) {
    this.set(told);
  }

  set({ now, phase, until, due }) {
    this.#offset = now - Date.now() / 1000;
    Object.assign(this, { phase, until: until ?? Infinity, due: due ?? Infinity, heard: now });
  }

  get now() {
    return Date.now() / 1000 + this.#offset;
  }

  get left() {
    return this.until - this.now;
  }

  showIn(timer, warning) {
    const seconds = Math.max(Math.ceil(this.left), 0);
    timer.hidden = seconds > SHOWN_SECONDS;
    if (timer.hidden) return;
    const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
    const padded = (number) => String(number).padStart(2, "0");
    timer.querySelector("b").textContent = `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
    timer.classList.toggle("short", seconds <= 300);
    if (seconds in WARNINGS && warning.textContent !== WARNINGS[seconds]) warning.textContent = WARNINGS[seconds];
  }
}
