"""Grades as the files that Moodle's and Canvas's gradebooks import."""

import re
from collections.abc import Callable, Sequence

from pencilml._grading.model import Grade, marks_text
from pencilml._quiz.enrolment import some_of
from pencilml._tables import Student, csv_bytes
from pencilml.render.source import one_line

PLATFORMS = ("moodle", "canvas")
_CANVAS_TOTALS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)", re.IGNORECASE)
"""Canvas passes over a column whose heading has one of these in it."""


def gradebook_csv(
    lms: str,
    title: str,
    students: Sequence[Student],
    grades: Sequence[Grade],
    note: Callable[[str], None],
) -> bytes:
    """A student without a grade has an empty cell."""
    graded = [grade for grade in grades if not grade.is_missing] or grades
    most = max((grade.max for grade in graded), default=0)
    if any(grade.max != most for grade in graded):
        note(f"The students' maximums differ, so the gradebook is scaled to {marks_text(most)}.")
    scores = [
        "" if grade.score is None else marks_text(grade.score * most / (grade.max or 1))
        for grade in grades
    ]
    if lms == "canvas":
        return csv_bytes(_canvas_rows(one_line(title), most, students, scores))
    heading, identities = _moodle_identities(students)
    if unknown := [s for s, identity in zip(students, identities, strict=True) if not identity]:
        note(f"Left out of Moodle's gradebook, for lack of an {heading}: {some_of(unknown)}.")
    note(
        f"In Moodle, match users by '{heading}', and make the grade item out of {marks_text(most)}."
    )
    rows = (row for row in zip(identities, scores, strict=True) if row[0])
    return csv_bytes([[heading, one_line(title)], *rows])


def _moodle_identities(students: Sequence[Student]) -> tuple[str, list[str]]:
    """Moodle matches by one column, and stops at a row that it cannot match."""
    columns = {
        "Email address": [student.email for student in students],
        "ID number": [student.lms.get("ID number", "") for student in students],
        "Username": [student.lms.get("Username", "") for student in students],
    }
    heading = max(columns, key=lambda heading: sum(map(bool, columns[heading])))
    if not any(columns[heading]):
        return "ID number", [student.id for student in students]
    return heading, columns[heading]


def _canvas_rows(
    title: str, most: float, students: Sequence[Student], scores: Sequence[str]
) -> list[list[str]]:
    title = _CANVAS_TOTALS.sub(r"\1-\2", title)
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["Points Possible", "", "", "", "", marks_text(most)],
    ]
    for student, score in zip(students, scores, strict=True):
        # ID is Canvas's own number: a student number there could name somebody else.
        own = student.lms if "ID" in student.lms else {"SIS User ID": student.id}
        known = {"Student": student.name or student.id, "SIS Login ID": student.email, **own}
        rows.append([*(known.get(heading, "") for heading in rows[0][:-1]), score])
    return rows
