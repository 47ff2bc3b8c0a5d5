"""What each sign and function of an expression does to numbers, lists and matrices.

A TypeError means that the shapes do not fit, which is the author's fault and not the draw's.
"""

import operator
from collections.abc import Callable, Sequence
from functools import cmp_to_key, reduce
from typing import Any, NamedTuple

from pencilml._one_file import numbers
from pencilml._one_file.numbers import bounded, like, order, sign
from pencilml.generator.values import leaves, shape_of
from pencilml.solvers import exact

MOST_SQUARE = 5
"""Rows of a matrix that is inverted."""
_BY_SIZE = cmp_to_key(order)


class Function(NamedTuple):
    apply: Callable[..., Any]
    counts: Sequence[int] = (1,)
    """How many arguments it takes."""


def described(value: Any) -> str:
    match shape_of(value):
        case (length,):
            return f"a list of {length}"
        case (rows, columns):
            return f"a {rows} by {columns} matrix"
    return "a word" if isinstance(value, str) else "a number"


def _each(function: Callable[..., Any]) -> Callable[..., Any]:
    """Entry by entry. A single number goes with every entry."""

    def apply(*values: Any) -> Any:
        lists = [value for value in values if type(value) is tuple]
        if not lists:
            return bounded(function(*values))
        if len(set(map(shape_of, lists))) > 1:
            met = " and ".join(dict.fromkeys(map(described, lists)))
            raise TypeError(f"{met} do not go together entry by entry. Use @ for a matrix product.")
        spread = (v if type(v) is tuple else (v,) * len(lists[0]) for v in values)
        return tuple(map(apply, *spread))

    return apply


def _test(holds: Callable[..., bool]) -> Callable[..., Any]:
    """1 where it holds and 0 where not, so that a sum counts."""
    return _each(lambda *values: like(values[0], holds(*values)))


def _comparison(holds: Callable[[int, int], bool]) -> Callable[..., Any]:
    return _test(lambda left, right: holds(order(left, right), 0))


def _list(value: Any) -> tuple[Any, ...]:
    if type(value) is not tuple:
        raise TypeError("a number stands where a list is needed. Write a list as [a, b].")
    return value


def _vector(value: Any) -> tuple[Any, ...]:
    if len(shape_of(_list(value))) > 1:
        raise TypeError("a matrix stands where a list is needed. Take a row, as in X[1].")
    return _list(value)


def _square(value: Any) -> Any:
    if shape_of(value) not in [(n, n) for n in range(1, MOST_SQUARE + 1)]:
        raise TypeError(f"{described(value)} is not square. Use up to {MOST_SQUARE} rows.")
    return value


def _listed(*entries: Any) -> tuple[Any, ...]:
    if len(set(map(shape_of, entries))) > 1 or len(shape_of(entries)) > 2:
        raise TypeError("a list needs numbers only, or rows of one length. Even them out.")
    return entries


def _entry(value: Any, index: Any) -> Any:
    if type(index) is tuple or not 1 <= numbers.whole(index) <= len(_list(value)):
        raise ValueError(f"an index must be from 1 to {len(_list(value))}")
    return value[numbers.whole(index) - 1]


def _times(left: Any, right: Any) -> Any:
    if min(len(shape_of(left)), len(shape_of(right))) == 2:
        raise TypeError("* between matrices is ambiguous. Use @ for the matrix product.")
    return _multiply(left, right)


def _power(base: Any, exponent: Any) -> Any:
    if len(shape_of(base)) == 2:
        raise TypeError("a power of a matrix is ambiguous. Write A @ A, inv(A) or transpose(A).")
    return _each(numbers.power)(base, exponent)


def _transpose(value: Any) -> Any:
    if len(shape_of(value)) < 2:
        raise TypeError("only a matrix has a transpose. Write dot(a, b) or outer(a, b) for lists.")
    return tuple(zip(*value, strict=True))


def _sum(value: Any) -> Any:
    return reduce(_add, _list(value))


def _dot(left: Any, right: Any) -> Any:
    if shape_of(_list(left))[-1] != len(_list(right)):
        raise TypeError(f"{described(left)} cannot multiply {described(right)}. Match their sizes.")
    if type(left[0]) is tuple:
        return tuple(_dot(row, right) for row in left)
    return _sum(tuple(map(_multiply, left, right)))


def _extreme(best: Callable[..., Any]) -> Callable[..., Any]:
    pick = _each(lambda *values: best(values, key=_BY_SIZE))
    return lambda *values: pick(*(values if len(values) > 1 else _vector(values[0])))


def _position(best: Callable[..., Any]) -> Callable[..., Any]:
    def position(value: Any) -> Any:
        top = best(_vector(value), key=_BY_SIZE)
        places = [place for place, entry in enumerate(value, 1) if not order(entry, top)]
        if len(places) > 1:
            raise ValueError("there is a tie")
        return like(top, places[0])

    return position


def _softmax(value: Any) -> Any:
    grown = _each(numbers.exp)(_vector(value))
    return _divide(grown, _sum(grown))


def _determinant(value: Any) -> Any:
    if len(_square(value)) == 1:
        return value[0][0]
    return _dot(value[0], tuple(_cofactor(value, 0, column) for column in range(len(value))))


def _cofactor(value: Any, row: int, column: int) -> Any:
    minor = tuple(r[:column] + r[column + 1 :] for at, r in enumerate(value) if at != row)
    return (-1) ** (row + column) * (_determinant(minor) if minor else like(value[0][0], 1))


def _inverse(value: Any) -> Any:
    places = range(len(_square(value)))
    adjugate = tuple(tuple(_cofactor(value, j, i) for j in places) for i in places)
    return _divide(adjugate, _determinant(value))


def _length(value: Any) -> Any:
    return like(leaves(value)[0], len(_list(value)))


_add, _multiply, _divide = _each(numbers.add), _each(operator.mul), _each(numbers.divide)
_ANY = range(1, 100)

CONSTANTS: dict[str, Callable[[Any], Any]] = {"pi": exact.pi, "e": exact.exp}
"""Each is a function of the number 1, exact or as a float."""
COMPARISONS = {
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
}
CONDITIONS = COMPARISONS | {
    "and": _test(lambda *values: all(map(sign, values))),
    "or": _test(lambda *values: any(map(sign, values))),
    "not": _test(lambda value: not sign(value)),
}
FUNCTIONS = {
    "sqrt": Function(_each(numbers.sqrt)),
    "exp": Function(_each(numbers.exp)),
    "ln": Function(_each(numbers.ln)),
    "log2": Function(_each(numbers.log2)),
    "log10": Function(_each(numbers.log10)),
    "sigmoid": Function(_each(numbers.sigmoid)),
    "tanh": Function(_each(numbers.tanh)),
    "relu": Function(_each(lambda x: x * int(sign(x) > 0))),
    "abs": Function(_each(lambda x: x * sign(x))),
    "sign": Function(_each(lambda x: like(x, sign(x)))),
    "floor": Function(_each(numbers.floor)),
    "ceil": Function(_each(lambda x: -numbers.floor(-x))),
    "round": Function(_each(numbers.rounded), (1, 2)),
    "factorial": Function(_each(numbers.factorial)),
    "binomial": Function(_each(numbers.binomial), (2,)),
    "if": Function(_each(lambda test, then, other: then if sign(test) else other), (3,)),
    "min": Function(_extreme(min), _ANY),
    "max": Function(_extreme(max), _ANY),
    "argmin": Function(_position(min)),
    "argmax": Function(_position(max)),
    "sum": Function(_sum),
    "prod": Function(lambda value: reduce(_multiply, _vector(value))),
    "mean": Function(lambda value: _divide(_sum(value), _length(value))),
    "len": Function(_length),
    "sort": Function(lambda value: tuple(sorted(_vector(value), key=_BY_SIZE))),
    "norm": Function(lambda value: bounded(numbers.sqrt(_dot(_vector(value), value)))),
    "softmax": Function(_softmax),
    "dot": Function(_dot, (2,)),
    "outer": Function(lambda a, b: tuple(_multiply(x, _vector(b)) for x in _vector(a)), (2,)),
    "transpose": Function(_transpose),
    "det": Function(_determinant),
    "inv": Function(_inverse),
}
OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": _add,
    "-": _each(lambda left, right: numbers.add(left, -right)),
    "*": _times,
    "/": _divide,
    "^": _power,
    "@": _dot,
    "negate": _each(operator.neg),
    "list": _listed,
    "entry": _entry,
    **CONDITIONS,
    **{name: function.apply for name, function in FUNCTIONS.items()},
}
