"""Grades as the files that Moodle's and Canvas's gradebooks import."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, Protocol

from pencilml._grading.model import ReviewItem, marks_text, quoted
from pencilml._grading.publishing import Attachment
from pencilml._grading.summary import Summary
from pencilml._quiz import BuiltQuiz, student_of
from pencilml._quiz.folder import INSTRUCTOR
from pencilml._quiz.identities import EMAIL, faults, identity, is_identity
from pencilml._tables import Student, csv_bytes
from pencilml.render.source import one_line

PLATFORMS = ("moodle", "canvas")
_MOODLE_IDS = (EMAIL, "ID number", "Username")
_CANVAS_IDS = ("ID", "SIS User ID", "SIS Login ID")
_CANVAS_HEADER = ("Student", *_CANVAS_IDS, "Section")
_CANVAS_TOTALS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)", re.IGNORECASE)
"""Canvas passes over a column whose heading has one of these in it."""
_CANVAS_PENDING = "Not yet in the Final Score"
_PROVISIONAL = {
    "moodle": "Some grades are provisional. Map the Feedback column too, and students are told so.",
    "canvas": "Some grades are provisional, as the last column says. Canvas passes over that "
    "column, so keep the grades hidden until nothing is pending.",
}
_CANVAS_ASSIGNMENT_ID = re.compile(r"(?<=\s)\((\d+)\)$")
"""Canvas gives the grades to the assignment with this id, whatever its title."""
_NO_HEADING = re.compile(r"[\d.,]+%?|[-+=@].*")
"""Canvas rewrites what looks like a number, and a spreadsheet runs what looks like a formula."""


class Scored(Protocol):
    """A quiz's grade, or a course's total."""

    @property
    def score(self) -> float | None: ...

    @property
    def max(self) -> float: ...

    @property
    def pending(self) -> list[str]: ...

    @property
    def was_provisional(self) -> bool:
        """Whether an earlier file may have called it so."""


class GradebookFile(NamedTuple):
    content: bytes
    left_out: list[ReviewItem]
    """The students who have a grade but no row."""


class _Who(NamedTuple):
    """The cells that name a student, or why none can."""

    cells: list[str]
    fault: str


def gradebook_files(
    asked: Collection[str], built: BuiltQuiz, summaries: Sequence[Summary]
) -> Iterator[Attachment]:
    """Also those that exist, since one that is left out of date would mislead."""
    for lms in PLATFORMS:
        path = built.folder / INSTRUCTOR / f"gradebook-{lms}.csv"
        if lms in asked or path.exists():
            notes: list[str] = []
            students = [student_of(summary.sitting) for summary in summaries]
            grades = [summary.grade for summary in summaries]
            file = gradebook_csv(lms, built.quiz.title, students, grades, notes.append)
            yield Attachment(
                path, *file, [*notes, f"Wrote {path} for {lms.capitalize()} to import."]
            )


def gradebook_csv(
    lms: str,
    title: str,
    students: Sequence[Student],
    grades: Sequence[Scored],
    note: Callable[[str], None],
    name: str = "",
) -> GradebookFile:
    """A student without a grade has no row, since an empty cell erases one on both platforms."""
    graded = [grade for grade in grades if grade.score is not None] or grades
    most = max((grade.max for grade in graded), default=0)
    if any(grade.max != most for grade in graded):
        note(f"The students' maximums differ, so the gradebook is scaled to {marks_text(most)}.")
    arrange = _canvas if lms == "canvas" else _moodle
    rows, people = arrange(one_line(title), marks_text(most), students, note)
    # Moodle's column stays once all is marked, so that it replaces what an earlier file said.
    is_pending = any(grade.pending for grade in grades)
    has_marked = any(grade.was_provisional for grade in grades)
    says_pending = is_pending or (has_marked and lms == "moodle")
    if says_pending:
        rows[0].append(_CANVAS_PENDING if lms == "canvas" else "Feedback")
        rows[1:] = [[*row, ""] for row in rows[1:]]
    if is_pending:
        note(_PROVISIONAL[lms])
    left_out = []
    for student, grade, who in zip(students, grades, people, strict=True):
        if grade.score is None:
            continue
        score = marks_text(grade.score * most / (grade.max or 1))
        if who.fault:
            left_out.append(
                _left_out(lms, name or f"gradebook-{lms}.csv", student, score, who.fault)
            )
        else:
            rows.append([*who.cells, score, *[_standing(grade)] * says_pending])
    return GradebookFile(csv_bytes(rows), left_out)


def _standing(grade: Scored) -> str:
    return (
        f"Provisional. Pending: {', '.join(grade.pending)}." if grade.pending else "Fully marked."
    )


def _left_out(lms: str, file: str, student: Student, score: str, fault: str) -> ReviewItem:
    message = f"The grade of {score} is not in {file}, because {one_line(fault)}."
    action = f"Correct the roster and build again, or enter the grade in {lms.capitalize()}."
    return ReviewItem("no-gradebook-row", student.id, "", "", message, action, message)


def _moodle(
    title: str, most: str, students: Sequence[Student], note: Callable[[str], None]
) -> tuple[list[list[str]], list[_Who]]:
    """Moodle matches by one column, and stops at a row that it cannot match."""
    every = {heading: [identity(s, heading) for s in students] for heading in _MOODLE_IDS}
    columns = {h: texts for h, texts in every.items() if any(is_identity(h, t) for t in texts)}
    columns = columns or {"ID number": [student.id for student in students]}
    found = {heading: faults(heading, texts) for heading, texts in columns.items()}
    heading = max(found, key=lambda heading: found[heading].count(""))
    note(
        f"In Moodle, match users by '{heading}', and map the grades to an item out of {most}. "
        "For a quiz taken in Moodle, use the quiz's own item: a second would count as well."
    )
    pairs = zip(columns[heading], found[heading], strict=True)
    return [[heading, title]], [_Who([text], fault) for text, fault in pairs]


def _canvas(
    title: str, most: str, students: Sequence[Student], note: Callable[[str], None]
) -> tuple[list[list[str]], list[_Who]]:
    """Canvas tries each id in turn, and then takes the first student who has the name."""
    if (heading := _canvas_heading(title)) != title:
        note(
            f"Canvas would misread {quoted(title)} as a heading, so the column is "
            f"{quoted(heading)}. If Canvas asks which assignment that is, choose the quiz's."
        )
    cells = list(map(_canvas_cells, students))
    found = {h: faults(h, [own.get(h, "") for own in cells]) for h in _CANVAS_IDS}
    names = Counter(_words(own["Student"]) for own in cells)
    people = []
    for at, (student, own) in enumerate(zip(students, cells, strict=True)):
        ids = ["" if found[h][at] else own[h] for h in _CANVAS_IDS]
        name = own["Student"] + f" ({student.id})" * (names[_words(own["Student"])] > 1)
        fault = " and ".join(found[h][at] for h in _CANVAS_IDS if own.get(h)) or "there is no id"
        people.append(_Who([name, *ids, own.get("Section", "")], "" if any(ids) else fault))
    return [[*_CANVAS_HEADER, heading], ["Points Possible", "", "", "", "", most]], people


def _canvas_cells(student: Student) -> dict[str, str]:
    # ID is Canvas's own number: a student number there could name somebody else.
    sis = {} if "ID" in student.lms else {"SIS User ID": student.id}
    login = student.email if is_identity(EMAIL, student.email) else ""
    return {"Student": student.name or student.id, "SIS Login ID": login, **sis, **student.lms}


def _canvas_heading(title: str) -> str:
    if title in _CANVAS_HEADER or _NO_HEADING.fullmatch(title):
        title = f"Quiz {title}"
    return _CANVAS_ASSIGNMENT_ID.sub(r"[\1]", _CANVAS_TOTALS.sub(r"\1-\2", title))


def _words(name: str) -> tuple[str, ...]:
    """Canvas knows a name in both orders."""
    return tuple(sorted(re.findall(r"\w+", name.casefold())))
