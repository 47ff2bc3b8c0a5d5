"""Lists whose commas and spaces can be taken in more than one way.

"1,5, 2" has three entries or two, and "2 ln 3" has two or one. The readings differ in length, so
at most one of them can be the key.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from pencilml.grader.errors import UnreadableError
from pencilml.grader.parsing.reading import read_number
from pencilml.grader.parsing.text import split_outside_brackets, unwrapped

Numbers = tuple[float, ...]

_TIGHT_COMMA = re.compile(r"(?<![\d.,])(\d+),(\d+)(?![\d.]|,[-\d])")
_NOT_A_SPACE = re.compile(r"[,;\n\t]| and ")
_SPACED_NUMBERS = re.compile(r"\W*\d*\.\d+ \d\W*")
"""Two entries, rather than one with its decimals in groups."""
_SIGNED_ENTRY = re.compile(r" [-+]\S")


class _Typed(tuple[float, ...]):
    """The usual reading, which remembers its text."""

    text: str
    read: Callable[[str], Numbers]


def open_to_rereading(text: str, read: Callable[[str], Numbers]) -> Numbers:
    if not (numbers := read(text)):
        return numbers
    typed = _Typed(numbers)
    typed.text, typed.read = text, read
    return typed


def typed_text(numbers: Sequence[float]) -> str:
    """What the numbers were read from, if that is known."""
    return numbers.text if isinstance(numbers, _Typed) else ""


def of_length(numbers: Numbers, length: int) -> Numbers:
    """The reading that has this many entries, or else the usual one."""
    if len(numbers) <= length or not isinstance(numbers, _Typed):
        return numbers
    return next((other for other in _others(numbers) if len(other) == length), numbers)


def with_decimal_points(text: str) -> str | None:
    """The text with a point for each comma between digits, if all of them can be one."""
    pointed = _TIGHT_COMMA.sub(r"\1.\2", text)
    is_possible = pointed != text and "." not in text and not re.search(r"\d,[-\d]", pointed)
    return pointed if is_possible else None


def _others(typed: _Typed) -> Iterator[Numbers]:
    text = typed.text
    if len(set(typed)) == 1 and "=" in text and not _NOT_A_SPACE.search(text):
        yield typed[:1]  # "x1 = x0 = 7" may give one entry two names.
    if pointed := with_decimal_points(text):
        with suppress(UnreadableError):
            yield typed.read(pointed)
    if not _SIGNED_ENTRY.search(text) and not _SPACED_NUMBERS.fullmatch(text):
        with suppress(UnreadableError):
            yield tuple(map(read_number, split_outside_brackets(unwrapped(text), _NOT_A_SPACE)))
