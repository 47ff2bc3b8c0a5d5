"""The most that a typed answer may ask of the reader. Each limit is far above real use."""

from pencilml.grader.errors import UnreadableError

MAX_LENGTH = 2000
"""Characters."""
MAX_DEPTH = 50
"""Brackets inside brackets."""
MAX_MAGNITUDE = 1e300
"""Of a typed number or a result; its reciprocal bounds the smallest value other than zero."""
MAX_EXPONENT = 999_999
"""Of ten, in a value that arithmetic only passes through."""
MAX_FACTORIAL = 10_000
MAX_HEIGHT = 200
"""Operations on top of one another in a formula."""
MAX_CHAIN = 20
"""Values joined by equals signs."""
MAX_DEGREE = 6
"""Of a boundary's polynomial."""
MAX_TERMS = 60
"""Of a boundary's polynomial, multiplied out."""


class OutOfRangeError(UnreadableError):
    pass


def too_deep() -> UnreadableError:
    return UnreadableError(f"This is nested more than {MAX_DEPTH} levels deep. Please simplify it.")


def out_of_range() -> OutOfRangeError:
    return OutOfRangeError(
        "A value here is too large or too small to work with (beyond 1e300 or 1e-300). "
        "Please simplify it."
    )


def in_range(value: float) -> float:
    if value and not 1 / MAX_MAGNITUDE / 1.000001 <= abs(value) <= MAX_MAGNITUDE * 1.000001:
        raise out_of_range()
    return value
