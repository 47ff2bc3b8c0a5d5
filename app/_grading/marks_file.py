"""Import the scores and comments that people gave, as judgements that `--undo` takes back."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pencilml._grading.decisions import MOST_REASON, judge
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.imports import notices_about
from pencilml._grading.ingest import addressees, unknown_student
from pencilml._grading.left_over import LeftOver
from pencilml._grading.model import ReviewItem, counted, marks_text, quoted
from pencilml._grading.work import DASHES, Work, load_work
from pencilml._quiz.built import OvertakenError
from pencilml._storage.quiz import Judgement, Notice
from pencilml._tables import Cell, Reading, Response, read_responses
from pencilml._tables.marks import COMMENT, MarkHeadings
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line

_MOST_FAULTS = 10
_NARROW = str.maketrans("．，／", ".,/")
_NUMBER = r"(?:\d{1,6}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:e[-+]?\d{1,2})?"
_SCORE = re.compile(
    rf"\+?(?P<score>{_NUMBER})(?: ?(?:/|out of|of) ?(?P<most>{_NUMBER}))?"
    r"(?: ?(?:pts?|points?|marks?)\.?)?",
    re.IGNORECASE,
)


class _Mark(NamedTuple):
    work: Work
    label: str
    judgement: Judgement
    place: str


def read_marks(book: Gradebook, path: Path, columns: Mapping[str, str], reading: Reading) -> None:
    """One score that cannot be taken refuses the whole file."""
    store, known = book.store, addressees(book)
    sittings = {student.id: sitting for student, sitting in known.items()}
    table = read_responses(path, list(known), book.labels, columns, reading, MarkHeadings)
    with book.reading():
        imports = store.responses.kept_imports()
    reader = _Reader(book, one_line(str(path.resolve())))
    for message in map(one_line, table.notices):
        if " has no column for " not in message:
            action = "If it holds marks, put it right and read it again."
            reader.notice(ReviewItem("unread", "", "", "", message, action, message))
    by_student: dict[str, list[Response]] = {}
    for row in (row for row in table.rows if any(map(any, row.answers.values()))):
        if row.student:
            by_student.setdefault(sittings[row.student.id].id, []).append(row)
        else:
            reader.notice(unknown_student(row))
    marks = [
        mark
        for sitting in book.sittings
        if sitting.id in by_student
        for mark in reader.marks(load_work(book, sitting), by_student[sitting.id])
    ]
    action = "If it is their mark for the new question, give it in a file of another name."
    for _, item in reader.left_over.items("It was passed over.", action):
        reader.notice(item)
    if faults := reader.faults:
        more = [f"and {len(faults) - _MOST_FAULTS:,} more"] * (len(faults) > _MOST_FAULTS)
        ending = "No mark was stored. Correct the file, and read it again."
        raise PencilMLError("\n".join([*faults[:_MOST_FAULTS], *more, ending]))
    outcome = (
        f"{one_line(str(path))}: {counted(len(by_student), 'student')}, "
        f"{counted(reader.tally['new'], 'new mark')}, {reader.tally['changed']:,} changed"
    )
    with book.writing():
        if store.responses.kept_imports() != imports:
            raise OvertakenError
        if marks or set(notices_about(store, reader.file)) != reader.notices:
            source = store.responses.add_import(reader.file, "marks", replaces=False)
            store.responses.add_notices(source, sorted(reader.notices))
            for work, label, judgement, place in marks:
                judge(book, work, label, judgement, "mark", source=source, place=place)
        store.results.record("read", note=outcome)
    book.notes.append(f"Read {outcome}.")


class _Reader:
    def __init__(self, book: Gradebook, file: str) -> None:
        self._quiz, self.file, self.left_over = book.quiz, file, LeftOver(book)
        self.faults: list[str] = []
        self.notices: set[Notice] = set()
        self.tally: Counter[str] = Counter()

    def notice(self, item: ReviewItem) -> None:
        self.notices.add(Notice(self.file, *item))

    def marks(self, work: Work, rows: Sequence[Response]) -> Iterator[_Mark]:
        """Those that say something new."""
        said: dict[str, dict[str, float | str]] = {}
        places: dict[str, str] = {}
        for row in rows:
            for heading, cell in (entry for entry in row.answers.items() if any(entry[1])):
                label, place = heading.removesuffix(COMMENT), one_line(str(row.place))
                if label not in work.labels:
                    self._stray(work, label, cell, place)
                    continue
                try:
                    worth = work.worth(self._quiz, work.labels[label])
                    value = read_score(cell, worth) if heading == label else _comment(cell)
                    if said.setdefault(label, {}).setdefault(heading, value) != value:
                        raise ValueError(f"disagrees with {places[label]}")
                    places[label] = place
                except ValueError as fault:
                    self.faults.append(f"{place}, column {heading}: {quoted(cell.text)} {fault}.")
        earlier = self.left_over.marks(work.sitting)
        for label, values in said.items():
            if all((work.labels[label], self.file, value) in earlier for value in values.values()):
                if work.labels[label] not in work.overrides:
                    self.left_over.add(self.file, label, work.sitting.id)
            else:
                yield from self._news(work, label, values, places[label])

    def _news(
        self, work: Work, label: str, said: Mapping[str, float | str], place: str
    ) -> Iterator[_Mark]:
        part = work.labels[label]
        worth, old = work.worth(self._quiz, part), work.overrides.get(part)
        new = old or Judgement(None, worth, "", work.typed(part))
        if label + COMMENT in said:
            new = replace(new, reason=str(said[label + COMMENT]))
        if label in said:
            score = float(said[label])
            new = replace(new, score=score, max=worth, rubric=None, seen=work.typed(part))
        if new == old:
            return
        self.tally["changed" if old else "new"] += 1
        if old and (replaced := self._replaced(old, new)):
            message, action = replaced
            self.notice(
                ReviewItem("replaced", work.sitting.id, label, place, message, action, message)
            )
        yield _Mark(work, label, new, place)

    def _replaced(self, old: Judgement, new: Judgement) -> tuple[str, str] | None:
        """A message and an action, if the instructor may not have meant this change."""
        if old.is_scored and old.score != new.score and old.file != self.file:
            source = f"in {old.file}" if old.file else "by hand"
            return (
                f"The score {new.score:g} replaced one that was given {source}.",
                "If the earlier one should count, correct the file and read it again.",
            )
        if old.score and old.score == new.score and old.max != new.max:
            return (
                f"The score {old.score:g} was out of {marks_text(old.max)} when it was first read, "
                f"and now counts out of {marks_text(new.max)}.",
                "To keep its proportion, take this back with 'pencilml grade --undo'.",
            )
        return None

    def _stray(self, work: Work, label: str, cell: Cell, place: str) -> None:
        message = f"This sheet has no part {label}, but its cell holds {quoted(cell.text)}."
        action = "Check that the row's marks are in the right columns."
        self.notice(
            ReviewItem("no-such-part", work.sitting.id, label, place, message, action, cell.text)
        )


def read_score(cell: Cell, worth: float) -> float:
    """A `ValueError` says what is wrong, in words that follow the cell's text."""
    wanted = f"Type a number from 0 to {marks_text(worth)}"
    if cell.flag not in (None, "grouped"):
        raise ValueError(f"is a spreadsheet's {cell.flag}. {wanted}")
    if cell.text in DASHES:
        raise ValueError("could be 0 or no mark yet. Type 0, or leave the cell empty")
    if not (found := _SCORE.fullmatch(" ".join(cell.text.translate(_NARROW).split()))):
        raise ValueError(f"is not a score. {wanted}")
    score, most = (float(text.replace(",", ".")) for text in found.groups(str(worth)))
    if most != worth:
        raise ValueError(f"is not out of {marks_text(worth)}. {wanted}")
    if score > worth:
        raise ValueError(f"is more than the part is worth. {wanted}")
    return score


def _comment(cell: Cell) -> str:
    if len(cell.text) > MOST_REASON:
        raise ValueError(f"is longer than the limit of {MOST_REASON:,} characters")
    if cell.text.isdecimal():
        raise ValueError("is a number, not a comment. A decimal comma may have split the score")
    return "" if cell.text in DASHES else one_line(cell.text)
