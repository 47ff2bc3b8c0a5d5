"""Numbers in order, typed as a row or a column."""

import re
from dataclasses import dataclass

from pencilml.grader.chains import EQUALS, in_order, is_name, named_entries, order_of, read_chain
from pencilml.grader.closeness import all_close, general_slip, write_entries, wrong_count
from pencilml.grader.kind import Kind, Slip, UnreadableError
from pencilml.grader.kinds.number import Number
from pencilml.grader.reading import read_rows
from pencilml.grader.text import plain, split_outside_brackets, unwrapped

Entries = tuple[float, ...]


class _Block(tuple[float, ...]):
    """A matrix typed where a vector belongs: no entries that could match, but still shown."""

    rows: tuple[Entries, ...]


def _read_entries(text: str) -> Entries:
    rows = read_rows(text)
    if len(rows) == 1:
        return rows[0]
    if len(rows[0]) == 1:
        return tuple(row[0] for row in rows)
    block = _Block()
    block.rows = rows
    return block


@dataclass(frozen=True, kw_only=True)
class Vector(Kind[Entries]):
    name = "vector"

    def read(self, typed: str) -> Entries:
        return self.read_plain(plain(typed))

    def read_plain(self, text: str) -> Entries:
        if named := named_entries(text):
            if " or " in text:
                raise UnreadableError("This gives more than one answer. Please choose one.")
            return tuple(map(Number().read, in_order(named)))
        entries = read_chain(text, _read_entries, self.matches, tuple)
        # In "(x2, x1) = (1, 2)" the names give the order too.
        if "=" in text and is_name(left := split_outside_brackets(text, EQUALS)[0]):
            names = split_outside_brackets(unwrapped(left), re.compile(","))
            if len(names) == len(entries) and (order := order_of(names)):
                return tuple(entries[position] for position in order)
        return entries

    def matches(self, answer: Entries, key: Entries, slack: float = 1.0) -> bool:
        return all_close(self, answer, key, slack)

    def write(self, value: Entries, figures: int = 6) -> str:
        if isinstance(value, _Block):
            return f"[{', '.join(self.write(row, figures) for row in value.rows)}]"
        return f"[{write_entries(value, figures)}]"

    def slip(self, answer: Entries, key: Entries) -> Slip | None:
        if isinstance(answer, _Block):
            return Slip("shape", "This is a matrix, and the answer is a vector.")
        if len(answer) != len(key):
            return wrong_count(len(answer), len(key), "entries")
        return general_slip(answer, key, lambda undone: all_close(self, undone, key))

    def flaw(self, key: Entries) -> str | None:
        return None if key else "It must be one row or one column."
