"""A number as it is typed into a platform's box, where spaces and commas may group its digits."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from pencilml.grader import UnreadableError
from pencilml.grader.parsing.limits import MAX_LENGTH

_NUMERAL = re.compile(r"[-+−]?[\d.,]+(?:(?:[eE]|[x*×]10(?:\^|\*\*))[-+−]?\d+)?")
_DIGITS = re.compile(r"(?<![\d.,])[\d.,]*\d")
_BRACKET = re.compile(r"[(\[{]")
_COMMA_GROUPS = re.compile(r"[1-9]\d*(?:,\d{2,3})*,\d{3}(?:\.\d+)?|0?\.\d+(?:,\d+)+")
_POINT_GROUPS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3}){2,}")
_DECIMAL_COMMA = re.compile(r"\d*,\d+")
_BOX_WITH_ONE_POINT = re.compile(r"((?:^|: ?)[-+−]?[1-9]\d{0,2})\.(\d{3})(?= ?;|$)")
"""A whole response, or a whole box of Moodle's "part 1: 1.260; part 2: 7"."""


def meant(typed: str, read: Callable[[str], float], expected: Sequence[float]) -> float | None:
    """None if it is no number. Of two readings, as 1,260 has, the nearer in size to the expected.

    Size decides, and not a match, so that a mistake is still named and followed through.
    """
    readings = []
    for spelling in dict.fromkeys(_spellings(typed)):
        with suppress(UnreadableError):
            readings.append(read(spelling))
    return min(readings, key=lambda number: _distance(number, expected), default=None)


def has_decimal_comma(texts: Iterable[str]) -> bool:
    """Whether one of them is a number whose comma cannot separate thousands."""
    numbers = (_DIGITS.search(text) for text in texts if _NUMERAL.fullmatch(text))
    return any(
        _DECIMAL_COMMA.fullmatch(digits[0]) and not _COMMA_GROUPS.fullmatch(digits[0])
        for digits in numbers
        if digits
    )


def either_way(response: str) -> str:
    """Among decimal commas, 1.260 has the same two readings that 1,260 has anywhere."""
    return _BOX_WITH_ONE_POINT.sub(r"\1,\2", response)


def _spellings(typed: str) -> Iterator[str]:
    # Inside brackets a comma may separate two numbers.
    if len(typed) <= MAX_LENGTH and not _BRACKET.search(typed):
        # Moodle drops every space, but 3 1/2 must keep its own.
        squeezed = "".join(typed.split())
        text = squeezed if _NUMERAL.fullmatch(squeezed) else typed
        yield _DIGITS.sub(lambda digits: _with_point(digits[0]), text)
        yield _DIGITS.sub(lambda digits: _ungrouped(digits[0]), text)
    yield typed


def _with_point(digits: str) -> str:
    return digits.replace(",", ".") if _DECIMAL_COMMA.fullmatch(digits) else digits


def _ungrouped(digits: str) -> str:
    if _POINT_GROUPS.fullmatch(digits):
        return digits.replace(".", "")
    return digits.replace(",", "") if _COMMA_GROUPS.fullmatch(digits) else digits


def _distance(number: float, expected: Sequence[float]) -> float:
    """0 for the same size, and towards 1 as the ratio grows."""
    sizes = [(abs(number), abs(other)) for other in expected]
    return min((abs(a - b) / (a + b or 1) for a, b in sizes), default=0)
