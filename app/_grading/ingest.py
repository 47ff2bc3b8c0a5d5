"""Turn rows of responses into stored answers. Nothing is marked here."""

import filecmp
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.ledger import Answer, Notice, Slot
from pencilml._grading.model import ReviewItem, counted, out_of, quoted
from pencilml._grading.timestamps import in_time_order
from pencilml._quiz.enrolment import described
from pencilml._quiz.folder import KEYS
from pencilml._tables import Cell, Reading, Response, Responses, read_responses
from pencilml.render.source import one_line


def read_into(book: Gradebook, path: Path, columns: Mapping[str, str], reading: Reading) -> None:
    ingest(book, path, read_responses(path, book.students, book.store.labels(), columns, reading))


def ingest(book: Gradebook, path: Path, responses: Responses) -> None:
    """Add what was read from this file or folder to the stored answers."""
    _Reading(book, path, responses).run()


def forget_answers(book: Gradebook) -> None:
    """The history keeps them."""
    ledger = book.ledger
    for student, labels in book.labels.items():
        for label, part in labels.items():
            if (old := ledger.answers.pop((student, *part), None)) and old.text:
                ledger.record("answer", student, label, old.text, note="--replace")
    ledger.notices.clear()


def _is_keys(file: str) -> bool:
    """By its last two names, since the folder may have moved."""
    return Path(file).parts[-2:] == KEYS.parts


class _Reading:
    def __init__(self, book: Gradebook, path: Path, responses: Responses) -> None:
        self.book, self.ledger, self.path = book, book.ledger, path
        self.messages = responses.notices
        # An untouched row of the blank workbook says nothing, not even that its parts are blank.
        self.rows = [row for row in responses.rows if any(map(any, row.answers.values()))]
        self.used = {
            (row.place.file, label)
            for row in self.rows
            for label, cell in row.answers.items()
            if any(cell)
        }
        self.absolute = cache(lambda file: one_line(str(file.resolve())))
        self.origin = cache(lambda place: (self.absolute(place.file), one_line(str(place))))
        self.tally: Counter[str] = Counter()

    def run(self) -> None:
        is_trial = _is_keys(self.absolute(self.path))
        if not is_trial:
            self._end_trial()
        self._renew_notices()
        by_student: defaultdict[str, list[Response]] = defaultdict(list)
        for row in self.rows:
            if row.student:
                by_student[row.student.id].append(row)
            else:
                self._unknown(row)
        for student, rows in by_student.items():
            self._store(student, in_time_order(rows))
        self._moved_rows(by_student)
        outcome = (
            f"{one_line(str(self.path))}: {counted(len(by_student), 'student')}, "
            f"{counted(self.tally['new'], 'new answer')}, {self.tally['replaced']:,} replaced"
        )
        self.ledger.record("read", note=outcome)
        self.book.notes.append(f"Read {outcome}.")
        if is_trial and self.tally["replaced"]:
            self.book.notes.append(
                "The keys take the place of the stored answers. To have the students' own back, "
                "grade each of their files again."
            )
        if not is_trial and self._is_copy_of_keys():
            self.book.notes.append(
                "This copy of keys.csv is stored like real answers. If it is a trial, grade the "
                "real ones with --replace."
            )

    def _is_copy_of_keys(self) -> bool:
        keys = self.book.store.folder / KEYS
        return keys.is_file() and filecmp.cmp(self.path, keys, shallow=False)

    def _end_trial(self) -> None:
        """Or a student whom the real responses leave blank would keep the keys' full marks."""
        answers = self.ledger.answers
        files = set(filter(_is_keys, {answer.file for answer in answers.values()}))
        for slot in [slot for slot, answer in answers.items() if answer.file in files]:
            del answers[slot]
        if files:
            self.ledger.record("read", note="The trial with keys.csv is forgotten.")
            self.book.notes.append("The answers from keys.csv were a trial, and no longer count.")

    def _renew_notices(self) -> None:
        """What an earlier reading found in these files is found again, unless it was put right."""
        for key, notice in list(self.ledger.notices.items()):
            if Path(notice.file).is_relative_to(self.absolute(self.path)):
                del self.ledger.notices[key]
        for message in map(one_line, self.messages):
            # Another file may hold such a column, so the review looks in the stored answers.
            if " has no column for " not in message:
                action = "If it holds answers, put it right and grade it again."
                self._notice(self.path, ReviewItem("unread", "", "", "", message, action, message))

    def _notice(self, file: Path, item: ReviewItem) -> None:
        self.ledger.notices[item.id,] = Notice(self.absolute(file), *item)

    def _unknown(self, row: Response) -> None:
        who = one_line(row.identity)[:200]
        message = f"No student matches {quoted(who)}." if who else "This row names no student."
        if row.candidates:
            message = f"{quoted(who, 200)} could be {' or '.join(map(described, row.candidates))}."
        action = (
            'Correct the id, name its column with --column id="HEADING", or add the student with '
            "'pencilml build'. Then grade it again."
        )
        about = repr([cell.text for cell in row.answers.values()])
        item = ReviewItem("unknown-student", who, "", _place(row), message, action, about)
        self._notice(row.place.file, item)

    def _store(self, student: str, rows: Sequence[Response]) -> None:
        labels = self.book.labels[student]
        given: defaultdict[str, list[Response]] = defaultdict(list)
        for row in rows:
            for label, cell in row.answers.items():
                if any(cell):
                    given[label].append(row)
        for label, holders in given.items():
            if label in labels:
                self._keep(student, label, holders[-1])
            else:
                self._stray(student, label, holders[-1])
        for row in rows:
            self._blanks(student, row, [a for a in row.answers if a in labels and a not in given])
        if len(rows) > 1:
            self._duplicates(student, given)

    def _slot(self, student: str, label: str) -> Slot:
        return student, *self.book.labels[student][label]

    def _answer(self, row: Response, cell: Cell) -> Answer:
        text = cell.text or (f"({cell.flag})" if cell.flag else "")
        return Answer(text, cell.flag or "", *self.origin(row.place))

    def _keep(self, student: str, label: str, row: Response) -> None:
        slot, new = self._slot(student, label), self._answer(row, row.answers[label])
        old = self.ledger.answers.get(slot)
        if old is None or not old.text:
            self.tally["new"] += 1
        elif old.text != new.text:
            self.tally["replaced"] += 1
            self.ledger.record("answer", student, label, old.text, new.text, new.place)
        self.ledger.answers[slot] = new
        stored, override = self.ledger.answers.stored(slot), self.ledger.overrides.get(slot)
        if override and (stored is None or stored.text != new.text):
            message = (
                f"The answer {quoted(new.text)} came after the override of "
                f"{out_of(override.score, override.max)}, which still sets the score."
            )
            action = "Remove it with 'pencilml override --undo', or set it again."
            item = ReviewItem("overridden", student, label, new.place, message, action, new.text)
            # It belongs to no file, or reading the file once more would clear it.
            self.ledger.notices[item.id,] = Notice("", *item)

    def _moved_rows(self, by_student: Mapping[str, Sequence[Response]]) -> None:
        """A corrected id leaves the row's answers with the student whom it named before."""
        owners = {
            (self.absolute(row.place.file), _filled(row.answers)): (student, row)
            for student, rows in by_student.items()
            for row in rows
        }
        for student in (student for student in self.book.labels if student not in by_student):
            by_file: defaultdict[str, dict[str, Cell]] = defaultdict(dict)
            for label in self.book.labels[student]:
                if answer := self.ledger.answers.get(self._slot(student, label)):
                    by_file[answer.file][label] = Cell(answer.text)
            for file, cells in by_file.items():
                if found := owners.get((file, _filled(cells))):
                    message = f"Their row is gone, and its answers are now those of {found[0]}."
                    action = (
                        "If the id was mistyped, grade every file again, the first with --replace."
                    )
                    item = ReviewItem("kept-answer", student, "", _place(found[1]), message, action)
                    self._notice(found[1].place.file, item)

    def _stray(self, student: str, label: str, row: Response) -> None:
        text = row.answers[label].text
        message = f"This sheet has no part {label}, but its cell holds {quoted(text)}."
        action = "Check that the row's answers are in the right columns."
        item = ReviewItem("no-such-part", student, label, _place(row), message, action, text)
        self._notice(row.place.file, item)

    def _blanks(self, student: str, row: Response, labels: Sequence[str]) -> None:
        if not labels:
            return
        blank, kept = self._answer(row, Cell()), {}
        for label in labels:
            old = self.ledger.answers.setdefault(self._slot(student, label), blank)
            # A column that is empty all the way down was left for another file to fill.
            if old.text and (old.file == blank.file or (row.place.file, label) in self.used):
                kept[label] = old.text
        if kept:
            stored = ", ".join(f"{label} {quoted(text, 30)}" for label, text in kept.items())
            message = f"Blank here, so the stored answers stay: {stored}."
            action = "To erase an answer, type - in its cell and grade the file again."
            item = ReviewItem(
                "kept-answer", student, " ".join(kept), blank.place, message, action, repr(kept)
            )
            self._notice(row.place.file, item)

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
            self._notice(rows[-1].place.file, item)


def _filled(cells: Mapping[str, Cell]) -> frozenset[tuple[str, str]]:
    return frozenset((label, cell.text) for label, cell in cells.items() if cell.text)


def _place(row: Response) -> str:
    return one_line(str(row.place))
