// A control names its key in data-key, and shows it. In a field, Alt makes a letter a key again.

const TYPED_IN = "textarea, select, input:not([type=checkbox], [type=radio])";
const ROW = "li, tr, .tile";
const NEVER_IN_A_NUMBER = ["u", "w"];

function keyOf(event) {
  // By their place, so that digits need no Shift on a French keyboard, and Alt types nothing.
  const placed = event.code.match(event.altKey ? /^(?:Key|Digit)(.)$/ : /^Digit(\d)$/);
  if (placed && !(event.shiftKey && !/\d/.test(event.key))) return placed[1].toLowerCase();
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

function isCommand(event, key) {
  if (!event.target.matches(TYPED_IN) || /^(Page|Escape)/.test(key)) return true;
  if (/^Arrow(Up|Down)$/.test(key)) return event.target.closest(".tile") !== null;
  if (event.altKey) return key.length === 1 && event.code.startsWith("Key");
  if (event.target.matches("[name=score]")) return /^[a-z]$/.test(key);
  return event.target.matches("[data-number]") && NEVER_IN_A_NUMBER.includes(key);
}

function press(control) {
  if (control.matches(TYPED_IN)) {
    control.focus();
    control.select();
  } else {
    control.click();
  }
}

function moveAmongRows(step) {
  const rows = [...document.querySelectorAll("[data-row]:not(:disabled)")];
  const at = rows.findIndex((row) => row.closest(ROW).contains(document.activeElement));
  const row = rows[Math.max(at + step, 0)];
  row?.focus();
  row?.select?.();
  return rows.length > 0;
}

export function listenToKeys(isBusy) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.isComposing) return;
    if (document.querySelector("dialog[open]")) return;
    if (event.altKey && event.key.startsWith("Arrow")) return; // The browser's back and forward.
    const key = keyOf(event);
    if (key === "Enter" && (event.repeat || isBusy())) return event.preventDefault();
    if (key === "Escape" && !document.querySelector("[data-key=Escape]")) {
      return document.querySelector("main").focus({ preventScroll: true });
    }
    if (key === "Enter" && event.target.matches(`a, button, summary, ${TYPED_IN}`)) return;
    if (!isCommand(event, key)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step && moveAmongRows(step)) return event.preventDefault();
    const named = `[data-key~="${CSS.escape(key)}"]:not([hidden])`;
    const control = event.target.closest(ROW)?.querySelector(named) ?? document.querySelector(named);
    if (!control) return;
    event.preventDefault();
    if (!event.repeat && !isBusy()) press(control);
  });
}
