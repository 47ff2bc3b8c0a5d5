// Comforts on top of forms that work without them.

import { Entry } from "../form/boxes.js";
import { runExam } from "./exam.js";
import { runLesson } from "./lesson.js";
import { reload } from "./server.js";

const entries = Entry.all();
const isExam = document.querySelector("[data-exam]") !== null;
runExam(isExam ? entries : []);
if (!isExam) entries.forEach(runLesson);

addEventListener("pageshow", (event) => event.persisted && reload());
const tab = document.querySelector(".exam-bar [aria-current]");
tab?.parentElement.scrollTo(tab.offsetLeft - tab.parentElement.clientWidth / 2, 0);

// The verdict should be in view, and then also the next thing to do, if there is room for both.
const next = document.querySelector("[autofocus], [data-focus]");
const news = document.querySelector("#news");
if (!document.activeElement?.closest(".entry")) next?.focus({ preventScroll: true });
if (next?.selectionStart === 0) next.selectionStart = next.value.length;
if (news) {
  await document.fonts.ready;
  next?.closest("form").scrollIntoView({ block: "nearest" });
  if (news.getBoundingClientRect().top < 0) news.scrollIntoView();
}
