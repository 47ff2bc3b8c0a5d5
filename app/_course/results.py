"""Each student's result in each quiz of a course."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pencilml._catalogue import Catalogue
from pencilml._course.course_file import Course
from pencilml._grading.gradebook import Gradebook, open_gradebook
from pencilml._grading.marks import mark_students
from pencilml._quiz.identities import EMAIL, is_identity
from pencilml._quiz.naming import described
from pencilml._quiz.reporter import Reporter
from pencilml._tables import Student
from pencilml._tables.matching import words_of
from pencilml._workers import Workers


class Result(NamedTuple):
    percent: float
    is_pending: bool


Results = Mapping[str, Mapping[str, Result]]
"""By a quiz's name and a student's id. Whoever has no answers has none."""


def read_results(
    course: Course, catalogue: Catalogue, report: Reporter
) -> tuple[list[Student], Results]:
    students: dict[str, Student] = {}
    results = {}
    for name, folder in course.folders.items():
        with open_gradebook(folder, catalogue) as book:
            book.afresh(partial(course.give_timezone, book))
            own = book.afresh(partial(_results, book, report))
        for note in book.notes:
            report.note(note)
        ids = _joined(students, list(own), folder, report)
        results[name] = {ids[student.id]: result for student, result in own.items() if result}
    return list(students.values()), results


def _results(book: Gradebook, report: Reporter) -> dict[Student, Result | None]:
    roll, results = book.roll(), {}
    has_names = any(sitting.person for sitting in roll)
    marking = Workers().map_batches(partial(mark_students, book), roll, len(roll))
    for marked in report.track(f"Marking {book.folder}", marking, len(roll)):
        grade = marked.grade
        if has_names and not marked.work.sitting.person:
            if not grade.is_missing:
                report.warn(f"{book.folder}: {grade.id} has answers but no student. Use 'assign'.")
            continue
        for family in marked.without_steps:
            book.notes.append(f"{book.folder}: {family} gave no follow-through. Use --families.")
        is_scored = grade.score is not None and grade.max > 0
        result = Result(100 * (grade.score or 0) / (grade.max or 1), bool(grade.pending))
        results[marked.work.student] = result if is_scored else None
    if working := sum(book.can_still_answer(sitting) for sitting in roll if sitting.person):
        book.notes.append(f"{book.folder} is not over: {working:,} can still answer online.")
    book.notes[:] = dict.fromkeys(book.notes)
    return results


def _joined(
    students: dict[str, Student], listed: list[Student], folder: Path, report: Reporter
) -> dict[str, str]:
    """Add a quiz's students to the course's. A platform's report may know one by another id."""
    here = {student.id for student in listed}
    by_likeness = {_likeness(old): old for old in students.values() if old.id not in here}
    ids = {}
    for new in listed:
        known = students.get(new.id)
        if (
            not known
            and is_identity(EMAIL, new.email)
            and (known := by_likeness.pop(_likeness(new), None))
        ):
            report.note(
                f"{folder}: {new.id} is taken to be {described(known)}, by name and address."
            )
        old = known or new
        students[old.id] = Student(
            old.id, new.name or old.name, new.email or old.email, {**old.lms, **new.lms}
        )
        ids[new.id] = old.id
    return ids


def _likeness(student: Student) -> tuple[str, ...]:
    return student.email.casefold(), *sorted(words_of(student.name))
