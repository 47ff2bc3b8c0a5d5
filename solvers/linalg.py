"""Small vectors and matrices as tuples, in whatever arithmetic their entries have.

>>> dot([1, 2], [3, 4]), inverse([[2, 0], [0, 1]])[0]
(11, (Fraction(1, 2), Fraction(0, 1)))
"""

import math
import operator
from fractions import Fraction
from itertools import starmap

from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector, divide, sqrt


def add(u: Numbers, v: Numbers) -> Vector:
    return tuple(starmap(operator.add, zip(u, v, strict=True)))


def subtract(u: Numbers, v: Numbers) -> Vector:
    return tuple(starmap(operator.sub, zip(u, v, strict=True)))


def multiply(u: Numbers, v: Numbers) -> Vector:
    """Entry by entry."""
    return tuple(starmap(operator.mul, zip(u, v, strict=True)))


def scale(factor: Real, v: Numbers) -> Vector:
    return tuple(factor * entry for entry in v)


def dot(u: Numbers, v: Numbers) -> Real:
    return sum(multiply(u, v))


def norm(v: Numbers) -> Real:
    """The Euclidean length."""
    return sqrt(dot(v, v))


def squared_distance(a: Numbers, b: Numbers) -> Real:
    """‖a - b‖²."""
    return sum((p - q) ** 2 for p, q in zip(a, b, strict=True))


def normalise(weights: Numbers) -> Vector:
    """The weights divided by their sum."""
    total = sum(weights)
    return tuple(divide(weight, total) for weight in weights)


def mean(values: Numbers) -> Real:
    return divide(sum(values), len(values))


def transpose(rows: Rows) -> Matrix:
    return tuple(zip(*rows, strict=True))


def column(rows: Rows, index: int) -> Vector:
    return tuple(row[index] for row in rows)


def diagonal(entries: Numbers) -> Matrix:
    return tuple(
        tuple(entry if i == j else 0 * entry for j in range(len(entries)))
        for i, entry in enumerate(entries)
    )


def apply(rows: Rows, v: Numbers) -> Vector:
    """The matrix times a column vector."""
    return tuple(dot(row, v) for row in rows)


def matmul(left: Rows, right: Rows) -> Matrix:
    columns = transpose(right)
    return tuple(apply(columns, row) for row in left)


def determinant(rows: Rows) -> Real:
    """By cofactors along the first row, as on paper. Meant for up to about 5 by 5."""
    if len(rows) < 2:
        return rows[0][0] if rows else 1
    return sum(entry * _cofactor(rows, 0, j) for j, entry in enumerate(rows[0]))


def inverse(rows: Rows) -> Matrix:
    """The adjugate over the determinant. A singular matrix raises `ZeroDivisionError`."""
    whole, indices = determinant(rows), range(len(rows))
    return tuple(tuple(divide(_cofactor(rows, j, i), whole) for j in indices) for i in indices)


def _cofactor(rows: Rows, i: int, j: int) -> Real:
    minor = determinant([(*row[:j], *row[j + 1 :]) for k, row in enumerate(rows) if k != i])
    return -minor if (i + j) % 2 else minor


def in_whole_numbers(v: Numbers) -> Vector:
    """The same direction in the smallest whole numbers, if v is rational and those are short."""
    rational = [entry for entry in v if isinstance(entry, Fraction)]
    if len(rational) < len(v):
        return tuple(v)
    unit = Fraction(
        math.gcd(*(entry.numerator for entry in rational)),
        math.lcm(*(entry.denominator for entry in rational)),
    )
    whole = tuple(entry / unit for entry in rational)
    return whole if max(map(abs, whole)) < 10**4 else tuple(v)
