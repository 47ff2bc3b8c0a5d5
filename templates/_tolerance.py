"""Absolute tolerances, for supplied givens so far from zero that 1% separates nothing."""

import math
from collections.abc import Sequence

from pencilml.generator import Real

INSEPARABLE = 0.015
"""The usual tolerance of 1%, and the half per cent that rounding to three figures can add."""


def separating(gap: float) -> float:
    """The largest round tolerance, such as 0.02, that is at most a quarter of the gap."""
    exponent = math.floor(math.log10(gap / 4))
    rounds = (float(f"{digit}e{exponent}") for digit in (5, 2))
    return next((each for each in rounds if each <= gap / 4), float(f"1e{exponent}"))


def between_means(x0: Sequence[Real], means: Sequence[Sequence[Real]]) -> float | None:
    """For a point on a boundary, where 1% would not tell it from the midpoint of the means."""
    sizes = [abs(float(at)) for at in x0]
    halves = [abs(float(first - second)) / 2 for first, second in zip(*means, strict=True)]
    shifts = [abs(float(at - (a + b) / 2)) for at, a, b in zip(x0, *means, strict=True)]
    # A sliver of a shift is not worth more digits, but the means themselves must not pass.
    gaps = shifts if max(shifts) > max(halves) / 100 else halves
    if any(gap > INSEPARABLE * size for gap, size in zip(gaps, sizes, strict=True)):
        return None
    return separating(max(min(max(gaps), max(halves)), max(sizes) * 1e-9))
