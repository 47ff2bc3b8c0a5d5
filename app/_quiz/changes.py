"""What building again may change in a folder whose papers may have been handed out."""

import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from itertools import count
from pathlib import Path

from pencilml._files import drafting
from pencilml._quiz.folder import RESPONSES, holds_answers
from pencilml._quiz.spec import Quiz
from pencilml._quiz.store import STORE, Store
from pencilml._storage.database import to_json
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.generator.writing import USUAL_TOLERANCE


def check_changes(store: Store, quiz: Quiz, path: Path, reissue: Collection[str]) -> None:
    """Refuse whatever would change an issued problem without being asked for by name."""
    _check_same_quiz(store, quiz, path)
    now = {spec.id: spec for spec in quiz.problems}
    known = [*now, *(spec.id for spec in store.quiz.problems)]
    for name in reissue:
        if name not in known:
            raise PencilMLError(f"there is no problem '{name}' to reissue. {suggest(name, known)}")
    refused = {}
    for old in store.quiz.problems:
        if old.id not in now:
            refused[old.id] = "is no longer in the file"
        elif changed := old.differences(now[old.id]):
            refused[old.id] = f"has changed its {' and '.join(changed)}"
    if unasked := [name for name in refused if name not in reissue]:
        faults = "; ".join(f"problem '{name}' {refused[name]}" for name in unasked)
        flags = " ".join(f'--reissue "{n}"' if " " in n else f"--reissue {n}" for n in unasked)
        raise PencilMLError(
            f"{path}: {faults}. {store.folder} holds sheets that were issued without this change, "
            "and students may have them, so nothing was changed. Undo the edit, choose another "
            f"--out for a different quiz, or replace those sheets by adding {flags}"
        )
    if (moves := _moves(store.quiz, quiz)) and holds_answers(store):
        raise PencilMLError(
            f"{store.folder / RESPONSES} holds answers under the printed labels, but in {path} "
            f"{moves}. Keep the order and add new problems at the end, or move that workbook away."
        )


def _check_same_quiz(store: Store, quiz: Quiz, path: Path) -> None:
    source = store.quiz_path
    if quiz.title != store.quiz.title and source.is_file() and not source.samefile(path):
        raise PencilMLError(
            f"{store.folder} holds another quiz, '{store.quiz.title}' from {source}. "
            "Choose another --out."
        )
    if quiz.secret not in (None, store.secret):
        raise PencilMLError(
            f"{path}: 'secret' is not the one that {store.folder} was built with, so every issued "
            "problem would change. Undo the edit, or choose another --out."
        )


def _moves(old: Quiz, new: Quiz) -> str:
    """The numbers that now stand for another problem, or for none."""
    numbers = {spec.id: number for number, spec in enumerate(new.problems, 1)}
    return ", ".join(
        f"problem {number} ({spec.id}) becomes {numbers[spec.id]}"
        for number, spec in enumerate(old.problems, 1)
        if numbers.get(spec.id, number) != number
    )


def back_up(store: Store) -> Path:
    names = (store.folder / STORE.with_name(f"before-reissue-{n}.sqlite") for n in count(1))
    path = next(name for name in names if not name.exists())
    with drafting(path) as draft, closing(sqlite3.connect(draft)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        store.connection.backup(copy)
    return path


def withdraw(store: Store, problem: str, backup: Path, warn: Callable[[str], None]) -> None:
    database = store.connection
    before = database.total_changes
    sheets = database.execute("DELETE FROM issued WHERE problem = ?", [problem]).rowcount
    had_answers = database.total_changes - before > sheets
    database.execute(
        "INSERT INTO reissues VALUES (?, 1) ON CONFLICT (problem) DO UPDATE SET times = times + 1",
        [problem],
    )
    database.execute("UPDATE printed SET current = 0")
    warn(
        f"the old problem '{problem}' is withdrawn: print every sheet again. "
        + "Its stored answers no longer count, so grade again. " * had_answers
        + f"The quiz as it was, with any answers, is kept in {backup}."
    )


def adopt(store: Store, quiz: Quiz, path: Path, warn: Callable[[str], None]) -> None:
    """Make this the folder's quiz, saying what sheets printed earlier now get wrong."""
    old = store.quiz
    if moves := _moves(old, quiz):
        order = to_json([spec.id for spec in old.problems])
        store.connection.execute("INSERT OR IGNORE INTO numberings VALUES (?)", [order])
        warn(
            f"the labels have moved: {moves}. Print every sheet again. If the earlier sheets were "
            "handed out, put the problems back in their order and build again before you grade."
        )
    issued = {spec.id: min(spec.tolerance or 1, USUAL_TOLERANCE) for spec in old.problems}
    for spec in quiz.problems:
        if spec.tolerance and spec.tolerance < issued.get(spec.id, 0):
            warn(
                f"the tolerance of '{spec.id}' is now tighter than its issued text asks for. "
                f"For sheets that state it, add --reissue {spec.id}"
            )
    store.save_quiz(quiz)
    store.connection.execute("UPDATE quiz SET source = ?", [str(path.resolve())])
