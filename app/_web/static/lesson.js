// The open part of a lesson: a preview as it is typed, and a memory for what is not yet checked.

import { post } from "./server.js";

const PAUSE_MS = 200;

export function runLesson(entry) {
  const { form } = entry.fields[0];
  // Each try has its own, so that a text which was checked does not come back over a later one.
  const memo = `pencilml-typed ${entry.data.slot} ${form.elements.step.value}`;
  let timer;

  async function preview() {
    const { texts } = entry;
    const fields = new URLSearchParams(texts.map((text) => [entry.name, text]));
    const gone = { note: "PencilML does not answer. Is it still running?", error: true };
    const { note, error } = await post(entry.data.preview, fields).catch(() => gone);
    if (String(texts) === String(entry.texts)) entry.say(note, Boolean(error));
  }

  function edited() {
    clearTimeout(timer);
    timer = setTimeout(preview, PAUSE_MS);
    sessionStorage.setItem(memo, JSON.stringify(entry.texts));
  }

  entry.addEventListener("edit", edited);
  entry.addEventListener("done", () => form.requestSubmit());
  const kept = JSON.parse(sessionStorage.getItem(memo));
  if (kept && !entry.isEdited) entry.texts = kept;
  if (entry.isEdited) edited();
}
