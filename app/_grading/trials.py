"""Grading the keys is a trial, in which everyone earns full marks. It never covers real answers."""

from collections.abc import Sequence
from pathlib import Path

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.work import Work, load_work
from pencilml._quiz import labels_of
from pencilml._quiz.folder import KEYS
from pencilml._tables import Cell, Response
from pencilml.generator.errors import PencilMLError
from pencilml.generator.keys import Key

_FEWEST_TO_TELL = 5
"""With fewer answers, a whole class may well type what the keys say."""


def is_keys(path: Path) -> bool:
    """By its last two names, since the folder may have moved."""
    return path.resolve().parts[-2:] == KEYS.parts


def is_copy_of_keys(book: Gradebook, path: Path, rows: Sequence[Response]) -> bool:
    """However it was saved: whether it gives everyone their key's text in every part."""
    given = {row.student.id: row.answers for row in rows if row.student}
    if given.keys() != {sitting.id for sitting in book.sittings}:
        return False
    cells = 0
    for sitting in book.sittings:
        issued, own = book.issued(sitting), given[sitting.id]
        keys = (key for problem in issued.values() for key in problem.keys)
        for label, key in zip(labels_of(issued), keys, strict=True):
            if key.is_written and not own.get(label, Cell()).text:
                continue
            if label not in own or not is_key_text(key, own[label].text):
                return False
            cells += 1
    return cells >= _FEWEST_TO_TELL or path.name == KEYS.name


def is_key_text(key: Key, text: str) -> bool:
    """As keys.csv has it now, or had it in an earlier release."""
    return text == key.texts[0] or text == key.shown


def check_nothing_is_covered(book: Gradebook, path: Path, *, is_copy: bool) -> None:
    """A copy counts as real answers, so it may be read again."""
    with book.reading():
        if not book.store.responses.has_real_answers():
            return
    works = (load_work(book, sitting) for sitting in book.sittings)
    if not is_copy or any(map(_has_other_answers, works)):
        raise PencilMLError(
            f"{path} holds the keys, and {book.folder} holds students' answers, so nothing was "
            "stored. To try the keys, add --dry-run."
        )


def _has_other_answers(work: Work) -> bool:
    return any(
        answer.text
        and answer.source.way != "trial"
        and not is_key_text(work.key(part), answer.text)
        for part, answer in work.answers.items()
    )
