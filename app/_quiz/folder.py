"""Where a built quiz's files go, and the two tables among them."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from pencilml._files import is_abandoned, write_atomically, writing
from pencilml._quiz.built import STORE, BuiltQuiz, labels_of, student_of
from pencilml._tables import csv_bytes, read_grids, xlsx_bytes
from pencilml._tables.marks import COMMENT
from pencilml.generator.errors import PencilMLError

SHEETS = Path("students")
INSTRUCTOR = STORE.parent
SOLUTIONS = INSTRUCTOR / "solutions"
KEYS = INSTRUCTOR / "keys.csv"
MARKS = INSTRUCTOR / "marks.csv"
RESPONSES = SHEETS / "responses.xlsx"
FEEDBACK = INSTRUCTOR / "feedback"
SCANS = INSTRUCTOR / "scans"
PHOTOS = INSTRUCTOR / "photos"
FIGURES = "figures"
_HEADING = re.compile(r"id|\d+[a-z]*")


def save(path: Path, content: bytes) -> None:
    """A file that is already right is not touched."""
    with writing(path):
        if path.is_file() and path.read_bytes() == content:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)


def check_unused(folder: Path) -> None:
    """A first build must not write among files that are not its own."""
    for part in (SHEETS, INSTRUCTOR):
        for path in (folder / part).glob("[!.]*"):
            if not path.name.startswith(STORE.name):
                raise PencilMLError(
                    f"{folder / part} already holds {path.name}, but {folder / STORE} holds no "
                    "quiz. Choose another --out, or restore that file if this was a built quiz."
                )


def remove_drafts(folder: Path) -> None:
    """What a killed run left."""
    for part in (SHEETS, INSTRUCTOR):
        for path in (folder / part).rglob(".*.tmp"):
            if is_abandoned(path):
                path.unlink(missing_ok=True)


def write_keys(built: BuiltQuiz) -> None:
    labels = built.labels

    def rows() -> Iterator[list[str]]:
        yield ["id", *labels]
        for sitting in built.sittings:
            issued = built.issued(sitting)
            texts = (key.shown for problem in issued.values() for key in problem.keys)
            keys = dict(zip(labels_of(issued), texts, strict=True))
            yield [sitting.id, *(keys.get(label, "") for label in labels)]

    save(built.folder / KEYS, csv_bytes(rows()))


def write_marks(built: BuiltQuiz) -> None:
    """A blank table for those who mark the written parts. One that holds more is left alone."""
    numbered = enumerate(built.quiz.problems, 1)
    labels = [f"{number}{spec.letters(1)[-1]}" for number, spec in numbered if spec.written]
    if labels and not holds_marks(built):
        headings = [heading for label in labels for heading in (label, label + COMMENT)]
        students = ([s.id, student_of(s).name, *[""] * len(headings)] for s in built.sittings)
        save(built.folder / MARKS, csv_bytes([["id", "name", *headings], *students]))


def holds_marks(built: BuiltQuiz) -> bool:
    """Or may hold them."""
    if not (path := built.folder / MARKS).exists():
        return False
    try:
        rows = [row.texts for grid in read_grids(path) for row in grid.rows]
    except PencilMLError:
        return True
    return bool(rows) and (rows[0][:2] != ["id", "name"] or any(any(row[2:]) for row in rows[1:]))


def write_responses(built: BuiltQuiz, warn: Callable[[str], None]) -> None:
    path = built.folder / RESPONSES
    rows = [["id", *built.labels], *([sitting.id] for sitting in built.sittings)]
    found = _blank_rows(built)
    if found is None:
        warn(
            f"{path} has been typed into, so it is left as it is, without any new rows or columns. "
            "Move it away before you hand the folder out; the next build writes a blank one."
        )
    elif found != rows:
        save(path, xlsx_bytes(rows))


def holds_answers(built: BuiltQuiz) -> bool:
    return _blank_rows(built) is None


def _blank_rows(built: BuiltQuiz) -> list[list[str]] | None:
    """The workbook's rows, or None if it holds, or may hold, more than a build put there."""
    if not (built.folder / RESPONSES).exists():
        return []
    try:
        grids = read_grids(built.folder / RESPONSES)
    except PencilMLError:
        return None
    former = (event.before for event in built.store.results.history() if event.event == "rename")
    ids = {*former, *(paper.name for paper in built.papers)}
    ids |= {sitting.id for sitting in (*built.sittings, *built.ended("dropped"))}
    filled = [row for grid in grids for row in grid.rows]
    if not filled or not all(_HEADING.fullmatch(text) for text in filled[0].texts if text):
        return None
    for row in filled[1:]:
        if row.at(0).text not in ids or any(cell.text or cell.flag for cell in row.cells[1:]):
            return None
    return [list(filter(None, row.texts)) for row in filled]
