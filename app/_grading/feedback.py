"""Each student's feedback sheet. A regrade writes again only the sheets that it changes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pencilml._files import write_atomically
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.marks import Marked
from pencilml._grading.model import Grade, PartGrade
from pencilml._grading.pictures import load_picture, pictures_of
from pencilml._grading.spreading import Task, spread
from pencilml._grading.stamps import digest_of, program_stamp
from pencilml._grading.summary import Summary
from pencilml._grading.work import Work, load_work
from pencilml._quiz import BuiltQuiz, Quiz, paper_for
from pencilml._quiz.folder import FEEDBACK, save
from pencilml._quiz.own_issued import listed_items
from pencilml._quiz.reporter import Reporter
from pencilml._quiz.wording import translation
from pencilml._storage.quiz import RegradeRequest, Sitting
from pencilml._storage.quiz.printouts import Printout
from pencilml.grader import MAX_LENGTH
from pencilml.render import Paper, Remark, Rendered, escape_markdown, missing_glyphs, render
from pencilml.render.figure.scene import Figure
from pencilml.render.phrases import Phrases

_MOST_WRITTEN = 20_000
_WITH_PICTURES = ("html", "pdf", "tex")
_POINTS_PER_PIXEL = 72 / 200
_MOST_POINTS = 420
_SECONDS = {"md": 0.001, "tex": 0.004, "html": 0.004, "pdf": 0.015}
"""Rough costs for one student's problem."""


class Sheet(NamedTuple):
    printout: Printout
    path: Path
    student: Summary | None
    """None if it is to be removed."""
    digest: str


class FeedbackWriter:
    """In these formats, and in any that were asked for before. Pictures of answers add HTML."""

    def __init__(self, book: Gradebook, formats: Iterable[str], report: Reporter) -> None:
        self._book, self._formats, self._report = book, formats, report
        self._written: dict[Printout, str] = {}
        """These may lie over another run's newer sheets, whatever the store says."""

    def stale(self, students: Sequence[Summary]) -> list[Sheet]:
        """They are noted in the store, so that a run which is killed leaves them to the next."""
        book, folder = self._book, self._book.folder / FEEDBACK
        with book.reading():
            known, files = book.store.printouts.feedback(), book.store.sittings.files()
        formats = sorted({*self._formats, *(format for _, format in known)}) or ["md"]
        pictures = (book.folder / path for student in students for path in student.pictures)
        if not set(formats) & set(_WITH_PICTURES) and any(map(Path.is_file, pictures)):
            formats.append("html")
        graded = {s.sitting.number: s for s in students if not s.grade.is_missing}
        stale = []
        for number, file in files.items():
            student = graded.get(number)
            digest = student.digest if student else "none"
            for format in formats:
                printout, path = (number, format), folder / f"{file}.{format}"
                digests = {known.get(printout), self._written.get(printout, digest)}
                if digests != {digest} or path.exists() != bool(student):
                    stale.append(Sheet(printout, path, student, digest))
        self._record({sheet.printout: "" for sheet in stale})
        return stale

    def write(self, sheets: Sequence[Sheet]) -> None:
        book = self._book
        seconds = len(book.quiz.problems) * sum(
            _SECONDS[s.printout[1]] for s in sheets if s.student
        )
        with spread(book, _renderer, jobs=sheets, seconds=seconds) as contents:
            tracked = self._report.track("Writing feedback", contents, len(sheets))
            for (printout, path, student, digest), rendered in zip(sheets, tracked, strict=True):
                self._written[printout] = digest
                if student:
                    write_atomically(path, rendered.content)
                    for name, content in rendered.attachments.items():
                        save(path.parent / name, content)
                    self._warn_of_glyphs(student.grade, printout[1])
                else:
                    path.unlink(missing_ok=True)
        self._record({sheet.printout: sheet.digest for sheet in sheets})

    def _record(self, digests: dict[Printout, str]) -> None:
        if digests:
            with self._book.writing():
                self._book.store.printouts.record_feedback(digests)

    def _warn_of_glyphs(self, grade: Grade, format: str) -> None:
        if format not in ("pdf", "tex"):
            return
        texts = (part.typed[:MAX_LENGTH] + part.comment for part in grade.parts)
        if lacking := missing_glyphs(" ".join([grade.id, grade.name, *texts]), format):
            self._book.notes.append(
                f"The {format} fonts cannot show '{lacking[:20]}' on the feedback for {grade.id} "
                f"({grade.name}). --format html can."
            )


def _renderer(book: Gradebook) -> Task[Sheet, Rendered]:
    """Markdown describes its figures in words, so that a sheet is one file to send."""
    return lambda sheets: [
        render(feedback_paper(book, student.sitting, student.grade, format), format)
        if student
        else Rendered(b"")
        for (_, format), _, student, _ in sheets
    ]


def pictures_on_sheet(work: Work) -> list[str]:
    parts = work.labels.values() if work.online or work.scanned.pages else ()
    return [path.as_posix() for part in parts for path in pictures_of(work, part)]


class SheetDigests:
    """A sheet is written again when its digest changes."""

    def __init__(self, built: BuiltQuiz) -> None:
        self._store, quiz = built.store, built.quiz
        own = [(s.title, s.notation, s.wording, s.question or s.working) for s in quiz.problems]
        heading = quiz.title, quiz.subtitle, quiz.titles, quiz.date, quiz.paper
        self._shared = digest_of(program_stamp(), heading, quiz.phrases, quiz.words, own)

    def of(self, student: Marked, pictures: Sequence[str]) -> str:
        work, grade = student.work, student.grade
        draws = [draw.number for draw in work.draws.values()]
        who = grade.id, grade.name, work.sitting.paper, bool(work.sitting.person)
        requests = self._store.requests.of(work.sitting.number)
        parts = list(map(tuple, grade.parts))
        return digest_of(self._shared, who, draws, parts, pictures, requests)


def feedback_paper(built: BuiltQuiz, sitting: Sitting, grade: Grade, format: str = "html") -> Paper:
    """To render in this format. It holds the pictures of their answers, if the format can."""
    with built.reading():
        quiz, requests = built.quiz, built.store.requests.of(sitting.number)
        work = load_work(built, sitting) if format in _WITH_PICTURES else None
        # Copies, so that thousands of solutions are not kept.
        issued = {name: replace(problem) for name, problem in built.issued(sitting).items()}
        paper = paper_for(quiz, sitting, issued, solutions=True)
    problems = []
    for spec, problem in zip(quiz.problems, paper.problems, strict=True):
        parts = {part.part: part for part in grade.parts if part.problem == spec.id}
        view = problem.view
        if any(part.voided for part in parts.values()):
            questions = tuple(replace(q, marks=parts[q.id].max) for q in view.questions)
            view = replace(view, questions=questions)
        remarks = {}
        for name, part in parts.items():
            remark = _remark(part, quiz, paper.phrases)
            if work and (figures := dict(_figures(built.folder, work, part, paper.phrases))):
                view = replace(view, figures={**view.figures, **figures})
                if work.key(part.ids).is_written and work.scanned_part(part.ids):
                    remark = replace(remark, typed="")  # It only names the scan.
                shown = (f"![{escape_markdown(f.alt)}](figure:{id})" for id, f in figures.items())
                remark = _saying(remark, *shown, remark.feedback)
            if own := [asked for asked in requests if (asked.problem, asked.part) == part.ids]:
                remark = _saying(remark, remark.feedback, *_exchanges(own, paper.phrases))
            remarks[name] = remark
        problems.append(replace(problem, view=view, remarks=remarks))
    return replace(paper, problems=tuple(problems), score=grade.score, pending=tuple(grade.pending))


def _saying(remark: Remark, *paragraphs: str) -> Remark:
    return replace(remark, feedback="\n\n".join(filter(None, paragraphs)))


def _figures(
    folder: Path, work: Work, part: PartGrade, phrases: Phrases
) -> Iterator[tuple[str, Figure]]:
    paths = (folder / path for path in pictures_of(work, part.ids))
    for image, width, height in filter(None, map(load_picture, paths)):
        scale = min(_POINTS_PER_PIXEL, _MOST_POINTS / max(width, height))
        size = (max(round(side * scale), 1) for side in (width, height))
        figure = Figure(phrases.text("your_paper"), next(size), next(size), (), (), (), image)
        yield f"answer-{image.digest}", figure


def _exchanges(requests: Sequence[RegradeRequest], phrases: Phrases) -> Iterator[str]:
    for asked in requests:
        yield phrases.markdown("regrade_request", text=escape_markdown(asked.text))
        if asked.reply:
            yield phrases.markdown("regrade_reply", text=escape_markdown(asked.reply))


def _remark(part: PartGrade, quiz: Quiz, phrases: Phrases) -> Remark:
    verdict = part.status.replace("-", "_")
    # Why an answer could not be read is plain text, and may quote the answer.
    feedback = escape_markdown(part.feedback) if part.status == "invalid" else part.feedback
    if own_words := translation(quiz.phrases, quiz.words):
        feedback = own_words.markdown(feedback)
    if part.voided:
        feedback += "\n\n" + phrases.markdown("voided")
    elif part.override is not None:
        verdict, feedback = "by_hand", listed_items(phrases.markdown("what_applies"), part.rubric)
    if part.late:
        feedback += "\n\n" + phrases.markdown("late", marks=phrases.marks(part.late))
    if part.comment and not part.voided:
        feedback += "\n\n" + escape_markdown(part.comment)
    most = _MOST_WRITTEN if part.status in ("pending", "marked") else MAX_LENGTH
    typed = part.typed if len(part.typed) <= most else part.typed[:most] + "…"
    return Remark(typed, part.read_as or "", phrases.text(verdict), part.score, feedback.strip())
