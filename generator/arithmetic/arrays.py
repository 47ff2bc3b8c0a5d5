"""Arithmetic on values: ranges, and matrices of them. A point is a column."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import TypeAlias

from pencilml.generator.arithmetic.ranges import HALF, ONE, TWO, ZERO, Range, UnreadableError

Matrix: TypeAlias = tuple[tuple[Range, ...], ...]
Value: TypeAlias = Range | Matrix

_LARGEST_SQUARE = 5
_HIGHEST_POWER = 64


def scalar(value: Value) -> Range:
    if not isinstance(value, Range):
        raise UnreadableError
    return value


def matrix(rows: Iterable[Iterable[Value]]) -> Value:
    cells = tuple(tuple(map(scalar, row)) for row in rows)
    return cells[0][0] if len(cells) == len(cells[0]) == 1 else cells


def entries(value: Value) -> list[Range]:
    return [value] if isinstance(value, Range) else [entry for row in value for entry in row]


def shape(value: Value) -> tuple[int, ...]:
    """The same for a row as for a column, since a point may be either."""
    if isinstance(value, Range):
        return ()
    return tuple(size for size in (len(value), len(value[0])) if size > 1)


def each(function: Callable[[Range], Range], value: Value) -> Value:
    return function(value) if isinstance(value, Range) else matrix(map(function, r) for r in value)


def paired(function: Callable[[Range, Range], Range], left: Value, right: Value) -> Value:
    if isinstance(left, Range):
        return function(left, scalar(right))
    if shape(left) != shape(right):
        raise UnreadableError
    others = iter(entries(right))
    return each(lambda entry: function(entry, next(others)), left)


def meet(left: Value, right: Value) -> bool:
    """Whether the two could be equal."""
    return shape(left) == shape(right) and all(map(Range.meets, entries(left), entries(right)))


def transpose(value: Value) -> Value:
    return value if isinstance(value, Range) else tuple(zip(*value, strict=True))


def multiply(left: Value, right: Value) -> Value:
    if isinstance(left, Range):
        return each(left.__mul__, right)
    if isinstance(right, Range):
        return each(right.__mul__, left)
    if len(left[0]) != len(right):
        raise UnreadableError
    columns = list(zip(*right, strict=True))
    return matrix([_inner(row, column) for column in columns] for row in left)


def dot(left: Value, right: Value) -> Value:
    """A raised dot: between two vectors, their inner product."""
    if len(shape(left)) == 1 and shape(left) == shape(right):
        return _inner(entries(left), entries(right))
    return multiply(left, right)


def _inner(left: Sequence[Range], right: Sequence[Range]) -> Range:
    return sum(map(Range.__mul__, left, right), ZERO)


def divide(top: Value, bottom: Value) -> Value:
    return multiply(top, ONE / scalar(bottom))


def power(base: Value, exponent: Value) -> Value:
    if isinstance(base, Range):
        return base ** scalar(exponent)
    n = scalar(exponent).whole()
    if not 0 < abs(n) <= _HIGHEST_POWER:
        raise UnreadableError
    return reduce(multiply, [_square(base) if n > 0 else _inverse(base)] * abs(n))


def _square(value: Value) -> Matrix:
    if isinstance(value, Range) or not len(value) == len(value[0]) <= _LARGEST_SQUARE:
        raise UnreadableError
    return value


def determinant(value: Value) -> Range:
    if isinstance(value, Range):
        return value
    rows = _square(value)
    return _inner(rows[0], [_cofactor(rows, 0, j) for j in range(len(rows))])


def _cofactor(rows: Matrix, i: int, j: int) -> Range:
    minor = determinant(matrix(row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]))
    return -minor if (i + j) % 2 else minor


def _inverse(rows: Matrix) -> Value:
    indices = range(len(_square(rows)))
    adjugate = matrix([_cofactor(rows, j, i) for j in indices] for i in indices)
    return divide(adjugate, determinant(rows))


def trace(value: Value) -> Range:
    return sum((row[i] for i, row in enumerate(_square(value))), ZERO)


def magnitude(value: Value) -> Range:
    """Single bars: an absolute value, a length or a determinant."""
    return determinant(value) if len(shape(value)) == 2 else norm(value, "2")


def norm(value: Value, order: str) -> Range:
    sizes = [abs(entry) for entry in entries(value)]
    if len(shape(value)) == 2 and order != "F":
        raise UnreadableError
    if order == "∞" or len(sizes) == 1:
        return extreme(max, sizes)
    if order == "1":
        return sum(sizes, ZERO)
    if order in ("2", "F"):
        return sum((size**TWO for size in sizes), ZERO) ** HALF
    raise UnreadableError


def extreme(pick: Callable[[Iterable[float]], float], among: Sequence[Range]) -> Range:
    return Range(pick(entry.low for entry in among), pick(entry.high for entry in among))


def describe(value: Value) -> str:
    if isinstance(value, Range):
        return f"{0 if abs(value.middle) < 1e-12 and 0 in value else value.middle:.6g}"
    items = entries(value) if len(shape(value)) == 1 else [(row,) for row in value]
    return f"({', '.join(map(describe, items))})"
