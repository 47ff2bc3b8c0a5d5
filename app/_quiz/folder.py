"""Where a built quiz's files go, and the two tables among them."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from pencilml._files import is_draft, write_atomically, writing
from pencilml._quiz.store import STORE, Store, labels_of
from pencilml._tables import csv_bytes, read_grids, xlsx_bytes
from pencilml.generator.errors import PencilMLError

SHEETS = Path("students")
INSTRUCTOR = STORE.parent
SOLUTIONS = INSTRUCTOR / "solutions"
KEYS = INSTRUCTOR / "keys.csv"
RESPONSES = SHEETS / "responses.xlsx"
FIGURES = "figures"
_HEADING = re.compile(r"id|\d+[a-z]+")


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
    """What a killed run left. Only the holder of the lock may call this."""
    for part in (SHEETS, INSTRUCTOR):
        for path in (folder / part).rglob(".*.tmp"):
            if is_draft(path):
                path.unlink()


def write_keys(store: Store) -> None:
    labels = store.labels()

    def rows() -> Iterator[list[str]]:
        yield ["id", *labels]
        for student in store.students:
            issued = store.issued(student.id)
            texts = (key.shown for problem in issued.values() for key in problem.keys)
            keys = dict(zip(labels_of(issued), texts, strict=True))
            yield [student.id, *(keys.get(label, "") for label in labels)]

    save(store.folder / KEYS, csv_bytes(rows()))


def write_responses(store: Store, warn: Callable[[str], None]) -> None:
    path = store.folder / RESPONSES
    rows = [["id", *store.labels()], *([student.id] for student in store.students)]
    found = _blank_rows(store)
    if found is None:
        warn(
            f"{path} has been typed into, so it is left as it is, without any new rows or columns. "
            "Move it away before you hand the folder out; the next build writes a blank one."
        )
    elif found != rows:
        save(path, xlsx_bytes(rows))


def holds_answers(store: Store) -> bool:
    return _blank_rows(store) is None


def _blank_rows(store: Store) -> list[list[str]] | None:
    """The workbook's rows, or None if it holds, or may hold, more than a build put there."""
    if not (store.folder / RESPONSES).exists():
        return []
    try:
        grids = read_grids(store.folder / RESPONSES)
    except PencilMLError:
        return None
    ids = {student.id for student in store.students}
    filled = [row for grid in grids for row in grid.rows]
    if not filled or not all(_HEADING.fullmatch(text) for text in filled[0].texts if text):
        return None
    for row in filled[1:]:
        if row.at(0).text not in ids or any(cell.text or cell.flag for cell in row.cells[1:]):
            return None
    return [list(filter(None, row.texts)) for row in filled]
