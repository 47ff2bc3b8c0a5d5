// A homework sheet: it keeps what is typed in this browser, and saves it as an answer file.
//
// Each answer is kept by itself, under its question's token, which is of one quiz and one paper.
// So two tabs cannot overwrite each other, and a problem that is issued anew starts empty.

import { Entry } from "./boxes.js";

const form = document.querySelector("#hand-in");
const sheet = form.dataset;
const entries = Entry.all();
const signature = [...form.querySelectorAll("input[required]")];
const picker = form.querySelector("[type=file]");
const prefix = `pencilml-sheet ${sheet.quiz} ${sheet.id} `;
const isAnswered = ({ texts }) => texts.some((text) => text.trim());
const say = (text) => (form.querySelector("[role=status]").textContent = text);
let isKept = true;
let isSaved = true;

function stored(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(prefix + name, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(prefix + name));
  } catch {
    isKept = false;
    document.querySelector("#how p").textContent =
      "This browser will not keep what you type. Save the answer file, at the end, before you close this page.";
    return null;
  }
}

function restore() {
  for (const entry of entries) entry.texts = stored(entry.data.question) ?? entry.texts;
  for (const box of signature) box.value = stored(box.id) ?? box.value;
  isSaved = stored("is-saved") ?? isSaved;
  refresh();
}

function edited(name, value) {
  stored(name, value);
  stored("is-saved", (isSaved = false));
  refresh();
}

function refresh() {
  for (const entry of entries) {
    entry.element.classList.toggle("answered", isAnswered(entry));
    if (entry.fields[0].type === "textarea") entry.data.written = entry.texts[0]; // It is printed whole.
  }
  const blank = entries.filter((entry) => !isAnswered(entry));
  const gaps = entries.filter((entry) => isAnswered(entry) && entry.texts.some((text) => !text.trim()));
  const list = (heading, some) => (some.length ? `${heading}: ${some.map(({ data }) => data.label).join(", ")}. ` : "");
  form.querySelector("#blanks").textContent =
    list("No answer yet", blank) + list("Has an empty box", gaps) || "Every part has an answer.";
  if (!isSaved) say("Your latest answers are in no file yet.");
}

function save(event) {
  event.preventDefault();
  const [name, id] = signature.map(({ value }) => value.trim());
  const file = {
    format: sheet.format,
    schema: Number(sheet.schema),
    quiz: sheet.quiz,
    title: sheet.title,
    id: sheet.id,
    name: sheet.name,
    signed: signature.length ? { id, name } : null,
    saved: new Date().toISOString(),
    answers: entries.map(({ data, texts }) => ({ label: data.label, question: data.question, boxes: texts })),
  };
  // The title is one word, so that no number in it is taken for a student's id.
  const title = sheet.title.replace(/[^\p{L}\p{N}]/gu, "").slice(0, 40);
  const link = document.createElement("a");
  link.download = `${(id ?? sheet.id).replace(/[^\p{L}\p{N}@.-]/gu, "_").replace(/^\./, "_")}-${title}Answers.json`;
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
  link.click();
  stored("is-saved", (isSaved = true));
  say(`Look for ${link.download} in your downloads, and upload it. Nothing is handed in until you do.`);
}

// To go on at another computer.
async function load() {
  const file = await picker.files[0]?.text().then(JSON.parse).catch(() => ({}));
  picker.value = "";
  if (file?.format !== sheet.format || !Array.isArray(file.answers)) return say("That is no answer file.");
  if (file.quiz !== sheet.quiz || file.id !== sheet.id) return say("That file is from another sheet.");
  const boxesOf = ({ data }) => file.answers.find(({ question }) => question === data.question)?.boxes ?? [];
  const given = entries.filter((entry) => isAnswered({ texts: boxesOf(entry) }));
  const differing = given.filter((entry) => isAnswered(entry) && String(entry.texts) !== String(boxesOf(entry)));
  const labels = differing.map(({ data }) => data.label).join(", ");
  if (labels && !confirm(`Replace what you typed for ${labels}?`)) return;
  for (const entry of given) edited(entry.data.question, (entry.texts = boxesOf(entry)));
  say(`Loaded ${given.length} of ${entries.length} answers.`);
}

entries.forEach((entry, index) => {
  entry.addEventListener("edit", () => edited(entry.data.question, entry.texts));
  entry.addEventListener("done", () => (entries[index + 1] ?? signature[0] ?? form.querySelector("button")).focus());
});
for (const box of signature) box.addEventListener("input", () => edited(box.id, box.value));
form.addEventListener("submit", save);
form.querySelector("[type=button]").addEventListener("click", () => picker.click());
picker.addEventListener("change", load);
addEventListener("storage", restore);
addEventListener("beforeunload", (event) => !isKept && !isSaved && event.preventDefault());
restore();
document.body.classList.add("typing");
form.hidden = document.querySelector("#how").hidden = false;
