"""Each student's feedback sheet. A regrade writes again only the sheets that it changes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pencilml._files import write_atomically
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import Grade, PartGrade
from pencilml._quiz import paper_for
from pencilml._tables import Student
from pencilml.grader import MAX_LENGTH
from pencilml.render import Paper, Remark, escape_markdown, missing_glyphs, render

FOLDER = Path("instructor", "feedback")
_VERDICTS = {"invalid": "could not be read", "blank": "no answer"}


class Sheet(NamedTuple):
    student: Student
    grade: Grade
    format: str
    path: Path
    digest: str


def stale_sheets(book: Gradebook, grades: Sequence[Grade], formats: Iterable[str]) -> list[Sheet]:
    """The sheets to write or remove, in these formats and in any that were asked for before.

    They are marked stale in the ledger, so that a run which is killed leaves them to the next.
    """
    known, quiz, stale = book.ledger.sheets, book.quiz, []
    formats = sorted({*formats, *(format for _, format in known)}) or ["md"]
    for student, grade in zip(book.students, grades, strict=True):
        givens = [issued.givens for issued in book.issued[student.id].values()]
        facts = repr((quiz.title, quiz.date, quiz.paper, grade, givens))
        digest = sha256(facts.encode()).hexdigest()[:16]
        for format in formats:
            path = book.store.folder / FOLDER / f"{book.store.file_name(student.id)}.{format}"
            if known.get((student.id, format)) != (digest,) or path.exists() == grade.is_missing:
                known[student.id, format] = ("",)
                stale.append(Sheet(student, grade, format, path, digest))
    return stale


def render_all(book: Gradebook, sheets: Sequence[Sheet]) -> list[bytes]:
    """Markdown describes its figures in words, so that a sheet is one file to send."""
    return [
        b"" if grade.is_missing else render(_paper(book, student, grade), format).content
        for student, grade, format, _, _ in sheets
    ]


def write_sheet(book: Gradebook, sheet: Sheet, content: bytes) -> None:
    student, grade, format, path, digest = sheet
    if grade.is_missing:
        path.unlink(missing_ok=True)
    else:
        write_atomically(path, content)
        if format in ("pdf", "tex"):
            _warn_of_glyphs(book, grade, format)
    book.ledger.sheets[student.id, format] = (digest,)


def _warn_of_glyphs(book: Gradebook, grade: Grade, format: str) -> None:
    texts = (part.typed[:MAX_LENGTH] + (part.override or "") for part in grade.parts)
    if lacking := missing_glyphs(" ".join([grade.id, grade.name, *texts]), format):
        book.notes.append(
            f"The {format} fonts cannot show '{lacking[:20]}' on the feedback for {grade.id} "
            f"({grade.name}). --format html can."
        )


def _paper(book: Gradebook, student: Student, grade: Grade) -> Paper:
    # Copies, so that thousands of solutions are not kept.
    issued = {name: replace(problem) for name, problem in book.issued[student.id].items()}
    paper = paper_for(book.quiz, student, issued, solutions=True)
    problems = []
    for spec, problem in zip(book.quiz.problems, paper.problems, strict=True):
        parts = {part.part: part for part in grade.parts if part.problem == spec.id}
        view = problem.view
        if any(part.voided for part in parts.values()):
            questions = tuple(replace(q, marks=parts[q.id].max) for q in view.questions)
            view = replace(view, questions=questions)
        remarks = {name: _remark(part) for name, part in parts.items()}
        problems.append(replace(problem, view=view, remarks=remarks))
    return replace(paper, problems=tuple(problems), score=grade.score)


def _remark(part: PartGrade) -> Remark:
    verdict = _VERDICTS.get(part.status, part.status)
    # Why an answer could not be read is plain text, and may quote the answer.
    feedback = escape_markdown(part.feedback) if part.status == "invalid" else part.feedback
    if part.voided:
        feedback += "\n\nThis part was voided: it counts for nobody."
    elif part.override is not None:
        verdict, feedback = "marked by hand", escape_markdown(part.override)
    typed = part.typed if len(part.typed) <= MAX_LENGTH else part.typed[:MAX_LENGTH] + "…"
    return Remark(typed, part.read_as or "", verdict, part.score, feedback.strip())
