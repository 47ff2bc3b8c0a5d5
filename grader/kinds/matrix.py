"""Rows of numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pencilml.grader.chains import named_entries, read_chain
from pencilml.grader.closeness import TRANSPOSED, all_close, general_slip, write_entries
from pencilml.grader.kind import Kind, Slip, UnreadableError
from pencilml.grader.kinds.vector import Vector, by_own_names
from pencilml.grader.reading import Rows, read_rows
from pencilml.grader.text import plain

_SPACED_ROW = r" *+-?[\d.][\d./]*+(?: ++-?[\d.][\d./]*+)++ *+"
_ROWS_BY_COMMAS = re.compile(rf"[\[(]?{_SPACED_ROW}(?:(?:, |\||/ ){_SPACED_ROW})+[\])]?")


_SEMICOLON_FILE = re.compile(r"(?:[-\d.,/ ]++(?:;[-\d.,/ ]++)++(?:\n|$)){2,}")


def _read(text: str) -> Rows:
    if _ROWS_BY_COMMAS.fullmatch(text):
        text = re.sub("[,|]| / ", ";", text)
    elif _SEMICOLON_FILE.fullmatch(text):
        text = text.replace(";", "\t")
    elif "\n" in text:
        text = re.sub(r"(?m)^ *\|([^|\n]*)\| *$", r"\1", text)
    return read_rows(text, matrix=True)


def _entries(rows: Rows) -> list[float]:
    return [entry for row in rows for entry in row]


@dataclass(frozen=True, kw_only=True)
class Matrix(Kind[Rows]):
    name = "matrix"
    entries: Sequence[Sequence[str]] = field(default=(), hash=False)
    """For each row, the words that it may be named by, as in "w1 = (1, 2), w2 = (3, 4)"."""

    def read(self, typed: str) -> Rows:
        text = plain(typed)
        named = named_entries(text) if self.entries and " or " not in text else None
        if named and (values := by_own_names(self.entries, named)):
            rows = tuple(map(Vector().read_plain, values))
            if len(set(map(len, rows))) > 1 or not rows[0]:
                raise UnreadableError("Please give each row the same number of entries.")
            return rows
        return read_chain(text, _read, self.matches, _entries)

    def matches(self, answer: Rows, key: Rows, slack: float = 1.0) -> bool:
        return len(answer) == len(key) and all_close(self, _entries(answer), _entries(key), slack)

    def write(self, value: Rows, figures: int = 6) -> str:
        largest = max(map(abs, _entries(value)))
        return f"[{', '.join([f'[{write_entries(row, figures, largest)}]' for row in value])}]"

    def slip(self, answer: Rows, key: Rows) -> Slip | None:
        if self.matches(tuple(zip(*answer, strict=True)), key):
            return TRANSPOSED
        given, needed = (f"{len(rows)} by {len(rows[0])}" for rows in (answer, key))
        if given != needed:
            return Slip("shape", f"The matrix should be {needed}, and yours is {given}.")
        wanted = _entries(key)
        return general_slip(
            _entries(answer), wanted, lambda undone: all_close(self, undone, wanted)
        )
