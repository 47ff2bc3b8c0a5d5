"""Turn rows of responses into an import. Nothing is marked here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from pencilml._grading import trials
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.homework import add_answer_files
from pencilml._grading.imports import Intake
from pencilml._grading.left_over import LeftOver
from pencilml._grading.model import ReviewItem, quoted
from pencilml._grading.timestamps import in_time_order
from pencilml._grading.work import DASHES, Work, load_work
from pencilml._quiz import labels_of, student_of
from pencilml._quiz.naming import described, some_of
from pencilml._storage.quiz import Sitting, Way
from pencilml._tables import Cell, Reading, Response, Responses, Student, read_responses
from pencilml._tables.uploads import Uploads
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line

_Filled = frozenset[tuple[str, str]]
"""Labels with their texts."""


def read_table(
    book: Gradebook, path: Path, columns: Mapping[str, str], reading: Reading, *, replace: bool
) -> None:
    """Add the answers in this file, folder or zip to the stored ones."""
    students = [*addressees(book), *map(student_of, book.ended("dropped"))]
    uploads = Uploads(path)
    responses = read_responses(path, students, book.labels, columns, reading, taken=uploads.taken)
    responses.notices.extend(uploads.notices)
    if uploads.taken and not (uploads.files or responses.rows):
        problem = f"{path} holds no answer file that can be read."
        raise PencilMLError("\n".join([problem, *map(one_line, responses.notices[:10])]))
    is_trial = trials.is_keys(path)
    is_copy = not is_trial and trials.is_copy_of_keys(book, path, responses.rows)
    replace |= is_trial and book.store.is_scratch
    way: Way = "homework" if uploads.files and not responses.rows else "table"
    intake = Intake(book, path, "trial" if is_trial else way, replaces=replace)
    if (is_trial or is_copy) and not book.store.is_scratch:
        trials.check_nothing_is_covered(book, path, is_copy=is_copy)
    top = path if path.is_dir() else path.parent
    typed = add_answer_files(book, intake, uploads.files, top) if uploads.files else set()
    intake.store(len(typed | ingest(book, intake, path, responses)))
    if is_copy:
        book.notes.append(
            "This copy of keys.csv is stored like real answers. If it is a trial, take it back "
            "with --undo, or grade the real ones with --replace."
        )


def ingest(book: Gradebook, intake: Intake, path: Path, responses: Responses) -> set[str]:
    """Returns the ids of those who have rows."""
    # An untouched row of the blank workbook says nothing, not even that its parts are blank.
    rows = [row for row in responses.rows if any(map(any, row.answers.values()))]
    for message in map(one_line, responses.notices):
        # Another file may hold such a column, so the review looks in the stored answers.
        if " has no column for " not in message:
            action = "If it holds answers, put it right and grade it again."
            intake.notice(path, ReviewItem("unread", "", "", "", message, action, message))
    sittings = {student.id: sitting for student, sitting in addressees(book).items()}
    before_make_up, left_over = _papers_before_make_ups(book), LeftOver(book)
    by_student: defaultdict[str, list[Response]] = defaultdict(list)
    for row in rows:
        if not row.student or row.student.id not in sittings:
            intake.notice(row.place.file, unknown_student(row))
        else:
            sitting, file = sittings[row.student.id], intake.absolute(row.place.file)
            repeated = [old for old in before_make_up[sitting.id] if _repeats(row, old)]
            if not any(_is_old_row(row, file, old) for old in repeated):
                by_student[sitting.id].append(row)
                for label in _left_over(book, left_over, sitting, row, file, bool(repeated)):
                    left_over.add(file, label, sitting.id)
    action = "If it is not their answer to the new question, type - in its cell and grade it again."
    for file, item in left_over.items("It counts as an answer to the new question.", action):
        intake.notice(Path(file), item)
    merger = _Merger(intake, rows)
    files = {intake.absolute(row.place.file) for row in rows}
    with book.reading():
        had_rows = book.store.responses.sittings_with_any_from(files)
    for sitting in book.sittings:
        if own := by_student.get(sitting.id):
            if len(own) > 1 or not intake.holds(
                sitting, own[0].answers, own[0].place, _timestamp(own[0])
            ):
                merger.merge(intake.work(sitting), in_time_order(own))
        elif sitting.number in had_rows:
            merger.look_for_moved_row(intake.work(sitting))
    return set(by_student)


def addressees(book: Gradebook) -> dict[Student, Sitting]:
    """A spare goes by its own name too, once it is somebody's."""
    spares = {Student(s.paper.name, ""): s for s in book.sittings if s.paper.kind == "spare"}
    return {student_of(sitting): sitting for sitting in book.sittings} | spares


def _papers_before_make_ups(book: Gradebook) -> defaultdict[str, list[Work]]:
    """The class's first file may be graded again, and must not answer a make-up paper."""
    making_up = {sitting.id for sitting in book.sittings if sitting.paper.kind == "make-up"}
    papers = defaultdict(list)
    for sitting in (s for s in book.ended("replaced") if s.id in making_up):
        papers[sitting.id].append(load_work(book, sitting, book.store.responses.kept_imports()))
    return papers


def _repeats(row: Response, old: Work) -> bool:
    return _filled(row.answers) <= {(label, old.typed(p)) for label, p in old.labels.items()}


def _is_old_row(row: Response, file: str, old: Work) -> bool:
    """Choices and whole numbers can repeat by chance, so then only the file can tell."""
    parts = [old.labels[label] for label, text in _filled(row.answers) if text not in DASHES]
    is_telling = not all(old.key(part).grader.is_exact for part in parts)
    return is_telling or any(answer.file == file for answer in old.answers.values())


def _left_over(
    book: Gradebook, left_over: LeftOver, sitting: Sitting, row: Response, file: str, whole: bool
) -> list[str]:
    """The labels that repeat an earlier answer from this file, or else the `whole` row's."""
    filled = dict(sorted(_filled(row.answers)))
    if whole:
        return list(filled)
    earlier = left_over.answers(sitting)
    labels = labels_of(book.issued(sitting)) if earlier else {}
    return [label for label, part in labels.items() if (part, file, filled.get(label)) in earlier]


def unknown_student(row: Response) -> ReviewItem:
    who = one_line(row.identity)[:200]
    message = f"No student matches {quoted(who)}." if who else "This row names no student."
    action = (
        'Correct the id, name its column with --column id="HEADING", or add the student with '
        "'pencilml build'. Then grade it again."
    )
    if row.student:
        message = f"{described(row.student)} was dropped, so this row is not stored."
        action = "If they are back, run 'pencilml drop --undo' and grade it again."
    elif row.candidates:
        named = some_of(row.candidates, " or ", most=20)
        message = f"{quoted(who, 200)} could be {named}, but that is not sure. Nothing was stored."
        action = "Make the row, the file and its folder name one student by id, and grade it again."
    about = repr([cell.text for cell in row.answers.values()])
    return ReviewItem("unknown-student", who, "", _place(row), message, action, about)


class _Merger:
    """Puts each student's rows together, over what is stored."""

    def __init__(self, intake: Intake, rows: Sequence[Response]) -> None:
        self._intake, self._rows = intake, rows
        self._used = {
            (row.place.file, label)
            for row in rows
            for label, cell in row.answers.items()
            if any(cell)
        }

    @cached_property
    def _by_content(self) -> dict[tuple[str, _Filled], Response]:
        return {
            (self._intake.absolute(row.place.file), _filled(row.answers)): row
            for row in self._rows
            if row.student
        }

    def merge(self, work: Work, rows: Sequence[Response]) -> None:
        given: defaultdict[str, list[Response]] = defaultdict(list)
        for row in rows:
            for label, cell in row.answers.items():
                if any(cell):
                    given[label].append(row)
        for label, (*_, last) in given.items():
            if label in work.labels:
                cell = last.answers[label]
                self._intake.add(work, label, cell, last.place, timestamp=_timestamp(last))
            else:
                self._stray(work.sitting.id, label, last)
        for row in rows:
            self._blanks(work, row, [a for a in row.answers if a in work.labels and a not in given])
        if len(rows) > 1:
            self._duplicates(work.sitting.id, given)

    def look_for_moved_row(self, work: Work) -> None:
        """A corrected id leaves the row's answers with the student whom it named before."""
        by_file: defaultdict[str, dict[str, Cell]] = defaultdict(dict)
        for label, part in work.labels.items():
            if answer := work.answers.get(part):
                by_file[answer.file][label] = Cell(answer.text)
        for file, cells in by_file.items():
            if (row := self._by_content.get((file, _filled(cells)))) and row.student:
                message = f"Their row is gone, and its answers are now those of {row.student.id}."
                action = "If the id was mistyped, grade every file again, the first with --replace."
                item = ReviewItem("kept-answer", work.sitting.id, "", _place(row), message, action)
                self._intake.notice(row.place.file, item)

    def _stray(self, student: str, label: str, row: Response) -> None:
        text = row.answers[label].text
        message = f"This sheet has no part {label}, but its cell holds {quoted(text)}."
        action = "Check that the row's answers are in the right columns."
        item = ReviewItem("no-such-part", student, label, _place(row), message, action, text)
        self._intake.notice(row.place.file, item)

    def _blanks(self, work: Work, row: Response, labels: Sequence[str]) -> None:
        file, absolute, kept = row.place.file, self._intake.absolute(row.place.file), {}
        for label in labels:
            self._intake.add(work, label, Cell(), row.place)
            old = work.answers.get(work.labels[label])
            # A column that is empty all the way down was left for another file to fill.
            if old and old.text and (old.file == absolute or (file, label) in self._used):
                kept[label] = old.text
        if kept:
            stored = ", ".join(f"{label} {quoted(text, 30)}" for label, text in kept.items())
            message = f"Blank here, so the stored answers stay: {stored}."
            action = "To erase an answer, type - in its cell and grade the file again."
            about = work.sitting.id, " ".join(kept), _place(row)
            self._intake.notice(
                file, ReviewItem("kept-answer", *about, message, action, repr(kept))
            )

    def _duplicates(self, student: str, given: Mapping[str, Sequence[Response]]) -> None:
        texts = {
            label: list(dict.fromkeys(row.answers[label].text for row in reversed(rows)))
            for label, rows in given.items()
        }
        if conflicts := [label for label in given if len(texts[label]) > 1]:
            rows = [row for label in conflicts for row in given[label]]
            message = "The rows disagree. What counts is " + "; ".join(
                f"{label} {quoted(texts[label][0], 30)} over {quoted(texts[label][1], 30)}"
                for label in conflicts
            )
        else:
            rows = [
                row
                for holders in given.values()
                if len({(row.place.file, row.place.sheet) for row in holders}) < len(holders)
                for row in holders
            ]
            message = "The rows repeat each other's answers, and were merged"
        if rows:
            place = "; ".join(list(dict.fromkeys(map(_place, rows)))[-5:])
            action = "Delete the wrong row or correct its id, and grade it again."
            label = " ".join(conflicts)
            item = ReviewItem("duplicate", student, label, place, f"{message}.", action, message)
            self._intake.notice(rows[-1].place.file, item)


def _filled(cells: Mapping[str, Cell]) -> _Filled:
    return frozenset((label, cell.text) for label, cell in cells.items() if cell.text)


def _timestamp(row: Response) -> str:
    return row.timestamp and one_line(row.timestamp[:100])


def _place(row: Response) -> str:
    return one_line(str(row.place))
