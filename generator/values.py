"""The values that flow between steps: numbers and labels, alone or nested in tuples and dicts."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, Generic, TypeVar

from pencilml.generator.logarithms import as_logarithmic

T = TypeVar("T")

Real = Fraction | float
"""A fraction or a SymPy expression while a key is worked out; a float in vetting and marking."""
Vector = tuple[Real, ...]
Matrix = tuple[Vector, ...]
Region = tuple[tuple[Real, Real], ...]
"""A union of (low, high) intervals, whose ends may be infinite."""
Polynomial = dict[tuple[int, ...], Real]
"""Coefficients by their exponents: x1 + 2 x2 - 3 is {(1, 0): 1, (0, 1): 2, (0, 0): -3}."""


@dataclass(frozen=True)
class AnyOf(Generic[T]):
    """Several right values for one step. Later steps and the solution use the first."""

    options: tuple[T, ...]
    margin: float = math.inf
    """How clearly a decision was won, relative to the scores. The vet rejects close calls."""
    restated: bool = False
    """Whether the others only restate the first, so that a solution need not list them."""

    def __post_init__(self) -> None:
        if not self.options:
            raise ValueError("there is no right value")


def largest(labels: Iterable[T], scores: Iterable[Real]) -> AnyOf[T]:
    """The label with the largest score, or all that tie for it."""
    scored = list(zip(labels, map(to_float, scores), strict=True))
    if any(math.isnan(score) for _, score in scored):
        raise ValueError("a score is undefined")
    top = max(score for _, score in scored)
    winners = tuple(label for label, score in scored if math.isclose(score, top, rel_tol=1e-12))
    if len(winners) > 1:
        return AnyOf(winners, margin=0.0)
    second = max((score for _, score in scored if score < top), default=-math.inf)
    if math.isinf(top - second):
        return AnyOf(winners)
    return AnyOf(winners, margin=(top - second) / max(abs(top), abs(second)))


def smallest(labels: Iterable[T], scores: Iterable[Real]) -> AnyOf[T]:
    """The label with the smallest score, or all that tie for it."""
    return largest(labels, (-to_float(score) for score in scores))


def options_of(result: Any) -> tuple[Any, ...]:
    """Every right value of a step; none if the step has no value."""
    if isinstance(result, AnyOf):
        return result.options
    return () if result is None else (result,)


def is_symbolic(value: object) -> bool:
    """Whether this is a SymPy object, found without importing SymPy."""
    return hasattr(type(value), "free_symbols")  # The value itself would work them out.


def to_float(number: Any) -> float:
    if type(number) is float:
        return number
    if type(number) is Fraction:
        top, bottom = number.as_integer_ratio()
        return top / bottom
    return _evaluate(number) if is_symbolic(number) else float(number)


@lru_cache(maxsize=4096)
def _evaluate(expression: Any) -> float:
    try:
        if (parts := as_logarithmic(expression)) and (value := parts.to_float()):
            return value
        return float(expression.evalf(17, strict=True))
    except ArithmeticError:
        # SymPy finds no digit of a zero in disguise, such as log(4) - 2 log(2).
        return float(expression.evalf(17, chop=True))


def map_leaves(change: Callable[[Any], Any], value: Any) -> Any:
    """The same nesting with every leaf changed. Lists become tuples."""
    container = type(value)
    if container is float or container is Fraction:
        return change(value)
    if container is tuple or container is list:
        # Floats skip the recursive call here and below: the vet spends its time in these loops.
        return tuple([change(v) if type(v) is float else map_leaves(change, v) for v in value])
    if container is dict:
        return {key: map_leaves(change, item) for key, item in value.items()}
    if container is AnyOf:
        return AnyOf(map_leaves(change, value.options), value.margin, value.restated)
    if isinstance(value, tuple):
        return getattr(container, "_make", tuple)([map_leaves(change, item) for item in value])
    return change(value)


def leaves(value: Any) -> list[Any]:
    if isinstance(value, AnyOf):
        value = value.options
    elif isinstance(value, dict):
        value = value.values()
    elif not isinstance(value, (tuple, list)):
        return [value]
    found = []
    for item in value:
        if type(item) is float or type(item) is Fraction:
            found.append(item)
        else:
            found += leaves(item)
    return found


def to_floats(value: Any) -> Any:
    """The value with its real numbers as floats. Integers, labels and formulas stay."""
    if type(value) is float:
        return value
    if type(value) is Fraction:
        return to_float(value)
    if type(value) is tuple:
        return tuple([item if type(item) is float else to_floats(item) for item in value])
    return map_leaves(_leaf_to_float, value)


def _leaf_to_float(leaf: Any) -> Any:
    if type(leaf) is float or leaf is None or isinstance(leaf, (int, str)) or callable(leaf):
        return leaf
    return to_float(leaf)


def shape_of(value: Any) -> tuple[int, ...]:
    if not isinstance(value, tuple):
        return ()
    return (len(value), *shape_of(value[0])) if value else (0,)


def pieces_of_shape(value: Any, shape: tuple[int, ...]) -> Iterator[Any]:
    """The vectors or matrices of this shape that could be copied out of the value."""
    found = shape_of(value)
    if len(found) > len(shape):
        for item in value:
            yield from pieces_of_shape(item, shape)
    elif found == shape and all(type(leaf) in (int, float) for leaf in leaves(value)):
        yield value


def is_short(value: Any, figures: int = 4) -> bool:
    """Whether every number in the value is written out in full by this many figures."""
    return all(
        math.isclose(number, float(f"{number:.{figures}g}"), rel_tol=1e-11, abs_tol=1e-13)
        for number in map(to_float, leaves(value))
    )
