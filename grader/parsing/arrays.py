"""Vectors and matrices as operands: building them from brackets, scaling and transposing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from pencilml.grader.errors import UnreadableError
from pencilml.grader.parsing.arithmetic import Operand, Value, apply
from pencilml.grader.parsing.limits import MAX_TERMS


@dataclass(slots=True)
class Array(Operand):
    """Rows of equal length. A vector is one row or one column."""

    rank = 1
    rows: Sequence[Sequence[Value]]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def entries(self) -> list[Value]:
        return [entry for row in self.rows for entry in row]

    @property
    def transposed(self) -> "Array":
        return Array(list(zip(*self.rows, strict=True)))

    def each(self, operation: str, *others: Value) -> "Array":
        return Array([[apply(operation, entry, *others) for entry in row] for row in self.rows])

    @classmethod
    def combine(cls, operation: str, operands: Sequence[Value]) -> Value:
        operands = [scalar_if_single(operand) for operand in operands]
        match operation, operands:
            case "transpose", [Array() as array]:
                return array.transposed
            case "+" | "-", [Array() as left, Array() as right]:
                return _entrywise(operation, left, right)
            case "*", [Array() as left, Array() as right]:
                return _product(left, right)
            case "*", [factor, Array() as array]:
                return array.each("*", factor)
            case "*" | "/", [Array() as array, factor] if not isinstance(factor, Array):
                return array.each(operation, factor)
            case "negate", [Array() as array]:
                return array.each("negate")
        if any(isinstance(operand, Array) for operand in operands):
            raise UnreadableError(
                "A list stands where one number is needed. Please work out each entry."
            )
        return apply(operation, *operands)


def scalar_if_single(value: Value) -> Value:
    """Square brackets around one number only group it."""
    return value.rows[0][0] if isinstance(value, Array) and value.shape == (1, 1) else value


def stack(rows: Sequence[Sequence[Value]]) -> Array:
    """The array that rows of numbers, or a list of vectors, spell."""
    cells = [cell for row in rows for cell in row]
    arrays = [cell for cell in cells if isinstance(cell, Array)]
    if len(arrays) == len(cells):
        if len(arrays) == 1:
            return arrays[0]
        if any(1 not in array.shape for array in arrays):
            raise UnreadableError("This is a list of matrices. Please give just one.")
        side_by_side = len(rows) == 1 and all(len(array.rows) > 1 for array in arrays)
        stacked = _rectangle([array.entries for array in arrays])
        return stacked.transposed if side_by_side else stacked
    if any(array.shape != (1, 1) for array in arrays):
        raise UnreadableError("This mixes numbers and lists. Check the brackets.")
    return _rectangle(
        [[scalar_if_single(cell) for cell in row] for row in rows] if arrays else rows
    )


def diagonal(entries: Sequence[Value]) -> Array:
    size = len(entries)
    if size > MAX_TERMS:
        raise UnreadableError(f"A diagonal can have at most {MAX_TERMS} entries.")
    return Array([[entries[i] if i == j else 0.0 for j in range(size)] for i in range(size)])


def _rectangle(rows: Sequence[Sequence[Value]]) -> Array:
    if len(rows) > 1 and len({len(row) for row in rows}) > 1:
        raise UnreadableError("The rows have different lengths. Check for a missing entry.")
    return Array(rows)


def _entrywise(operation: str, left: Array, right: Array) -> Array:
    if left.shape != right.shape and 1 in left.shape:
        right = right.transposed
    if left.shape != right.shape:
        raise UnreadableError("Lists of different sizes cannot be added or subtracted.")
    pairs = zip(left.rows, right.rows, strict=True)
    return Array([[apply(operation, *pair) for pair in zip(*rows, strict=True)] for rows in pairs])


def _product(left: Array, right: Array) -> Value:
    """Rows and columns are typed alike, so two vectors give their dot product."""
    if 1 in left.shape and len(left.rows) > 1:
        if len(right.rows) == 1 and all(isinstance(x, float) for x in left.entries + right.entries):
            raise UnreadableError("Please multiply out this product of vectors.")
        left = left.transposed
    if len(right.rows) == 1:
        right = right.transposed
    if left.shape[1] != right.shape[0] or max(*left.shape, *right.shape) > 6:
        raise UnreadableError("These lists cannot be multiplied here. Please work out each entry.")
    columns = right.transposed.rows
    return scalar_if_single(Array([[_dot(row, column) for column in columns] for row in left.rows]))


def _dot(left: Sequence[Value], right: Sequence[Value]) -> Value:
    products = (apply("*", *pair) for pair in zip(left, right, strict=True))
    return reduce(lambda total, product: apply("+", total, product), products)
