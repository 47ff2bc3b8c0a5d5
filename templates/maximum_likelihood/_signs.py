"""Where a derivative is positive, on a domain that runs from `low` to infinity."""

import math
from itertools import pairwise

from pencilml.generator import Real, Region, Vector
from pencilml.solvers.convexity import Curve
from pencilml.templates.maximum_likelihood._formulas import Function, crossings

HALF_LINE = tuple(1.007 * 10 ** (k / 24) for k in range(-48, 43))
LINE = (*(-x for x in reversed(HALF_LINE)), *HALF_LINE)
"""Where a student's wrong derivative is searched for changes of sign."""


def cuts(curve: Curve, low: Real) -> Vector:
    return tuple(cut for cut in curve.sign_changes() if float(cut) > low)


def plateaus(curve: Curve, low: Real) -> Vector:
    """Where the curve touches 0 and keeps its sign."""
    turns = cuts(curve.derivative(), low)
    sizes = {at: [math.fabs(curve(float(at) + away)) for away in range(3)] for at in turns}
    return tuple(at for at, (here, *beyond) in sizes.items() if here <= 1e-12 * max(beyond))


def positive(function: Function, low: Real) -> Region:
    """The pieces of the domain on which the function is above 0, but for single points."""
    if isinstance(function, Curve):
        ends, last = cuts(function, low), function.ends_positive()
    else:
        grid = HALF_LINE if low == 0 else LINE
        ends, last = crossings(function, grid), function(grid[-1]) > 0
    pieces = list(pairwise((low, *ends, math.inf)))
    return tuple(pieces[(len(pieces) - bool(last)) % 2 :: 2])


def recognised(function: Function, right: Curve, span: tuple[float, float]) -> Function:
    """The right curve if a student typed it, since a search could miss some of its roots."""
    if isinstance(function, Curve):
        return function
    low, high = span
    points = [low + (high - low) * share for share in (0.07, 0.23, 0.41, 0.59, 0.77, 0.97)]
    size = max(math.fabs(right(theta)) for theta in points)
    near = all(math.fabs(function(theta) - right(theta)) <= 0.02 * size + 1e-9 for theta in points)
    return right if near else function
