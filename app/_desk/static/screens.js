// What particular screens need: a grid that fits, the whole page, comments and students' names.

const $ = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** One key confirms the whole grid, so it may hold only what is in view. The rest comes next. */
function fitTiles() {
  const tiles = all(".tiles .tile");
  if (!tiles.length) return;
  for (const tile of tiles) tile.hidden = false;
  const foot = $("#status").getBoundingClientRect().top;
  const isBeyond = tiles.map((tile, at) => at > 0 && tile.getBoundingClientRect().bottom + scrollY > foot);
  const first = isBeyond.includes(true) ? isBeyond.indexOf(true) : tiles.length;
  tiles.forEach((tile, at) => (tile.hidden = tile.disabled = at >= first));
  if (tiles.length > 1) $("#in-view").textContent = first;
}

async function showWholePages(button) {
  const dialog = $("#whole");
  dialog.innerHTML = await fetch(button.dataset.pages).then(
    (reply) => (reply.ok ? reply.text() : Promise.reject()),
  ).catch(() => "<p>The pages could not be fetched. Esc closes this.</p>");
  dialog.showModal();
  dialog.querySelector(".scroller")?.focus();
  dialog.querySelector(`[data-page="${button.dataset.page}"]`)?.scrollIntoView();
}

function chooseComment(field, step) {
  const offered = all("[data-comment]:not([hidden])");
  const at = offered.findIndex((button) => button.textContent === field.value);
  if (offered.length) useComment(offered.at(at < 0 ? Math.min(step, 0) : (at + step) % offered.length));
}

function useComment(button) {
  const field = $("[name=comment]");
  field.value = button.textContent;
  field.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "chosen" }));
  field.focus();
  button.scrollIntoView({ block: "nearest" });
}

function filterComments(text) {
  const words = text.toLowerCase().split(/\s+/);
  for (const button of all("[data-comment]")) {
    button.hidden = !words.every((word) => button.textContent.toLowerCase().includes(word));
  }
}

/** "Nothing applies" and the items exclude each other. */
function chooseItem(box) {
  const isNone = (other) => other.value === "none";
  for (const other of all("[name=item]")) other.checked &&= !box.checked || isNone(other) === isNone(box);
}

async function suggestStudents(field) {
  const text = field.value;
  const reply = await fetch(`${field.dataset.students}?${new URLSearchParams({ text })}`).catch(() => null);
  const names = reply?.ok ? await reply.json() : [];
  if (field.value !== text || !field.isConnected) return;
  $("#suggested").textContent = names.join("  ·  ") || (text.trim() && "Nobody on the list has that id or name.");
}

function turnPage() {
  const turns = $("[name=turns]");
  turns.value = (Number(turns.value) + 1) % 4;
  $(".turned").style.rotate = `${90 * turns.value}deg`;
}

function onKey(event) {
  const field = event.target;
  if ($("#whole").open) {
    if (event.code !== "KeyW" && event.key.toLowerCase() !== "w") return;
    event.preventDefault();
    if (!event.repeat) $("#whole").close();
  } else if (field.matches("[name=comment]") && /^Arrow(Up|Down)$/.test(event.key)) {
    event.preventDefault();
    chooseComment(field, event.key === "ArrowDown" ? 1 : -1);
  } else if (event.key === "Enter" && field.matches(".single input:not([type=checkbox])")) {
    // Each doubtful box is visited before the answer is confirmed.
    const boxes = all(".single input[name^=text-]");
    const next = boxes.slice(boxes.indexOf(field) + 1).find((box) => box.matches(".doubtful"));
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  }
}

export function enliven({ post, refresh }) {
  let isChecked = false;
  addEventListener("resize", fitTiles);
  document.addEventListener("keydown", onKey, { capture: true });
  document.addEventListener("screen", async () => {
    fitTiles();
    const stale = $("[data-check]");
    // While others mark, the list is never quite up to date. Once is enough.
    if (!stale || isChecked) return stale?.remove();
    if (!(await post(stale.dataset.check, [], true)).next || !stale.isConnected) return;
    isChecked = true;
    await refresh();
    isChecked = false;
  });
  document.addEventListener("secret", ({ detail }) => {
    const field = $("#secret input");
    [$("#secret").hidden, field.value] = [false, detail];
    field.focus();
    field.select();
  });
  document.addEventListener("input", ({ target, detail }) => {
    if (target.matches("[name=comment]") && detail !== "chosen") filterComments(target.value);
    target.closest(".tile")?.classList.add("edited"); // Its ✓ or ≠ was about the old text.
    if (target.matches("[name=item]")) chooseItem(target);
    if (target.matches("[data-students]")) suggestStudents(target);
  });
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.pages) showWholePages(button);
    if (button?.matches("[data-comment]")) useComment(button);
    if (button?.matches("[data-turn]")) turnPage();
    if (button?.matches("[data-close]") || target.matches("#whole")) $("#whole").close();
  });
}
