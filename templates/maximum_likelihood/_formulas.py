"""Follow-through between formula parts.

Our own formulas know their source, which has their derivatives and roots exactly. A student's is
only a function of floats, so it is differentiated and solved numerically.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from types import MethodType
from typing import Generic, TypeVar

from pencilml.generator import Real
from pencilml.solvers.exact import log

T = TypeVar("T")
Function = Callable[..., Real]

POSITIVE = tuple(10 ** (k / 3) * 1.007 for k in range(-9, 10))
"""Where to look for a root. The grids avoid round numbers, which are often roots or poles."""
UNIT = tuple(odds / (1 + odds) for odds in POSITIVE)
_STEP = 1e-5
_HALVINGS = 32


@dataclass(frozen=True)
class Worked(Generic[T]):
    function: Function
    source: T

    def __call__(self, *point: Real) -> Real:
        return self.function(*point)


def worked(method: Function, source: T) -> Worked[T]:
    """The formula that this method of the source works out."""
    return Worked(MethodType(method, source), source)


def differentiated(function: Function, method: Function, variable: int = 0) -> Function:
    """By this method of the function's source if it has one, and otherwise numerically."""
    if isinstance(function, Worked):
        return worked(method, function.source)
    return slope(function, variable)


def log_like(constant: int, variable: Real) -> Real:
    """The logarithm of a constant, in the variable's arithmetic: floats or symbols."""
    return log(constant + 0 * variable)


@dataclass(frozen=True)
class Substituted:
    """A function whose first variable is replaced by a function of the others."""

    outer: Function
    inner: Function

    def __call__(self, *point: Real) -> Real:
        return self.outer(self.inner(*point), *point)


def slope(function: Function, variable: int = 0) -> Function:
    """The partial derivative, by central differences."""

    def at(*point: Real) -> Real:
        before, (x, *after) = point[:variable], point[variable:]
        step = _STEP * (math.fabs(x) + 0.01)
        rise = function(*before, x + step, *after) - function(*before, x - step, *after)
        return rise / (2 * step)

    return at


def crossings(function: Function, grid: Sequence[float]) -> tuple[Real, ...]:
    """Where the function changes sign, by bisection between neighbours on the grid."""
    found = []
    for (low, starts), (high, ends) in pairwise((x, function(x) > 0) for x in grid):
        if starts != ends:
            for _ in range(_HALVINGS):
                middle = (low + high) / 2
                low, high = (middle, high) if (function(middle) > 0) == starts else (low, middle)
            found.append(0.0 if math.fabs(low) < 1e-9 else low)
    return tuple(found)


def root(function: Function, grid: Sequence[float]) -> Real:
    """The only zero. None, several or a pole leave nothing to follow, and raise `ValueError`."""
    (found,) = crossings(function, grid)
    if math.fabs(function(found)) > math.fabs(function(found * (1 - 1e-3))):
        raise ValueError("this is a pole")
    return found


def is_bare(function: Function) -> bool:
    """A constant or a multiple of its first variable: too easy to earn marks by what follows."""
    others = (0.11, 0.13, 0.17, 0.19)
    try:
        once, twice = function(0.13, *others), function(0.26, *others)
    except (ArithmeticError, ValueError):
        return False
    return math.isclose(twice, once) or math.isclose(twice, 2 * once)
