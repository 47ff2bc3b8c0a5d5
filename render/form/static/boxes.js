// One part's answer boxes, as entry.html.j2 writes them. Nothing here needs a server.

const LINE_PX = 40;
const LONGEST_LIST = 2000;
const DECIMAL = /^[-−+]?(\d+\.?\d*|\.\d+)$/;
const ONE_NUMBER = /^[-−+]?(\d+,\d+|\d{1,3}( \d{3})+)$/;
const isTick = ({ type }) => type === "radio" || type === "checkbox";

// It sends "edit" when the student changes the answer, and "done" for Enter in the last box.
export class Entry extends EventTarget {
  static all(root = document) {
    return [...root.querySelectorAll(".entry")].map((element) => new Entry(element));
  }

  constructor(element) {
    super();
    this.element = element;
    this.data = element.dataset;
    this.fields = [...element.querySelectorAll("input, select, textarea")];
    this.name = this.fields[0].name;
    element.addEventListener("input", () => this.#edited());
    element.addEventListener("keydown", (event) => this.#press(event));
    element.querySelector(".boxes")?.addEventListener("paste", (event) => this.#paste(event));
    const clear = element.querySelector(".clear");
    clear?.removeAttribute("hidden");
    clear?.addEventListener("click", () => this.#clear());
  }

  // What a form would send, and what `fields.to_answer` takes.
  get texts() {
    return this.fields.filter((field) => !isTick(field) || field.checked).map(({ value }) => value);
  }

  set texts(texts) {
    this.fields.forEach((field, index) => {
      const text = texts[index] ?? "";
      if (isTick(field)) field.checked = texts.includes(field.value);
      else if (field.value !== text) field.value = text;
    });
  }

  // Whether it differs from what the page came with. A quick student can be ahead of this script.
  get isEdited() {
    return this.fields.some((field) => {
      if (isTick(field)) return field.checked !== field.defaultChecked;
      return field.value !== (field.defaultValue ?? field.querySelector("[selected]")?.value ?? "");
    });
  }

  say(text, isFault = false) {
    const output = this.element.querySelector("output");
    if (output.textContent !== text) output.textContent = text;
    output.classList.toggle("unread", isFault);
  }

  focus() {
    (this.fields.find((field) => field.checked) ?? this.fields[0]).focus();
  }

  lock() {
    for (const control of this.element.querySelectorAll("[name], button")) control.disabled = true;
  }

  #edited() {
    this.dispatchEvent(new Event("edit"));
  }

  #clear() {
    this.texts = [];
    this.focus();
    this.#edited();
  }

  #press(event) {
    const { key, target } = event;
    const isPlain = !(event.isComposing || event.altKey || event.ctrlKey || event.metaKey);
    if (!isPlain || !this.fields.includes(target) || target.type === "textarea") return;
    const isPicker = target.type === "select-one";
    const scroll = (isPicker || target.type === "radio") && scrollFor(key);
    const step = isPicker && { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (key === "Enter") this.#enter(target, event.repeat);
    else if (scroll) scrollBy(0, scroll);
    else if (step) this.#pick(target, target.selectedIndex + step);
    else if (isTick(target) && (key === "Backspace" || key === "Delete")) this.#clear();
    else return;
    event.preventDefault();
  }

  #pick(picker, index) {
    if (!picker.options[index]) return;
    picker.selectedIndex = index;
    this.#edited();
  }

  #enter(field, isHeldDown) {
    if (isHeldDown) return;
    const empty = this.fields.slice(this.fields.indexOf(field) + 1).find(({ value }) => value === "");
    const holdsAll = this.#split(field.value) || /[[(].*[,;]|[,;] /.test(field.value);
    if (empty && !holdsAll) empty.focus();
    else this.dispatchEvent(new Event("done"));
  }

  #paste(event) {
    const texts = this.#split(event.clipboardData.getData("text"));
    if (!texts) return;
    event.preventDefault();
    this.texts = texts;
    this.#edited();
  }

  #split(text) {
    const columns = Number(this.element.querySelector(".boxes")?.dataset.columns);
    return columns ? splitList(text, this.fields.length / columns, columns) : null;
  }
}

// The keys that scroll a page must not change a choice that happens to have the focus.
function scrollFor(key) {
  const page = 0.85 * innerHeight;
  const whole = document.documentElement.scrollHeight;
  return { ArrowDown: LINE_PX, ArrowUp: -LINE_PX, PageDown: page, PageUp: -page, End: whole, Home: -whole }[key];
}

// The entries of a plain list of this shape, as they were spelt, or else null. Any other text stays
// in its one box, where the grader reads it: it may be one number, or name its entries out of order.
export function splitList(text, rows, columns) {
  const list = text.trim();
  if (rows * columns < 2 || list.length > LONGEST_LIST) return null;
  if (/[=:\\]/.test(list) || ONE_NUMBER.test(list)) return null;
  const outer = columns > 1 ? [/[;\n]/, /,|(?<=[\])])\s*(?=[[(])/] : [];
  const lines = columns > 1 ? splitBy(outer, unwrapped(list), rows) : [list];
  const entries = lines?.map((line) => splitLine(line, columns > 1 ? columns : rows));
  return entries?.every(Boolean) ? entries.flat() : null;
}

function splitLine(line, count) {
  const list = unwrapped(line);
  if (list === line && ONE_NUMBER.test(list)) return null;
  const marked = splitBy([/[;\t\n]/, /, /, /,/], list, count);
  if (marked) return marked.map(unwrapped);
  const spaced = list.split(/\s+/);
  return spaced.length === count && spaced.every((piece) => DECIMAL.test(piece)) ? spaced : null;
}

// By the first of these marks that stands outside all brackets, if that gives `count` pieces.
function splitBy(marks, text, count) {
  for (const mark of marks) {
    const cuts = [...text.matchAll(new RegExp(mark, "g"))].filter(({ index }) => depthAt(text, index) === 0);
    if (!cuts.length) continue;
    const starts = [0, ...cuts.map((cut) => cut.index + cut[0].length)];
    const pieces = starts.map((start, at) => text.slice(start, cuts[at]?.index).trim()).filter(Boolean);
    return pieces.length === count ? pieces : null;
  }
  return null;
}

function unwrapped(text) {
  const inner = /^[[(](.*)[\])]$/s.exec(text)?.[1];
  if (inner === undefined) return text;
  const closesEarly = [...inner.matchAll(/[\])]/g)].some(({ index }) => depthAt(inner, index) === 0);
  return closesEarly ? text : inner.trim();
}

function depthAt(text, index) {
  const count = (brackets) => text.slice(0, index).split(brackets).length;
  return count(/[[({]/) - count(/[\])}]/);
}
