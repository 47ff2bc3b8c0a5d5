"""The Beta distribution as a belief about θ, the probability of heads.

>>> belief = posterior(Beta(2, 2), heads=5, tails=1)
>>> belief, mean(belief), mode(belief)
(Beta(a=7, b=3), Fraction(7, 10), Fraction(3, 4))
"""

from math import comb, prod
from typing import NamedTuple

from pencilml.solvers.exact import Real, divide


class Beta(NamedTuple):
    """The density that is proportional to θ^(a-1) (1-θ)^(b-1)."""

    a: Real
    b: Real


def posterior(prior: Beta, heads: Real, tails: Real) -> Beta:
    """Beta(a + heads, b + tails)."""
    return Beta(prior.a + heads, prior.b + tails)


def mean(belief: Beta) -> Real:
    """a / (a + b), which is also the probability that the next toss is heads."""
    return divide(belief.a, belief.a + belief.b)


def mode(belief: Beta) -> Real | None:
    """(a - 1) / (a + b - 2), or None where the density is flat or unbounded."""
    a, b = belief
    return divide(a - 1, a + b - 2) if min(a, b) >= 1 and a + b > 2 else None


def variance(belief: Beta) -> Real:
    """ab / ((a + b)² (a + b + 1))."""
    a, b = belief
    return divide(a * b, (a + b) ** 2 * (a + b + 1))


def predictive(belief: Beta, heads: int, tails: int) -> Real:
    """The beta-binomial probability of so many heads and tails, in any order."""
    a, b = belief
    top = prod(a + i for i in range(heads)) * prod(b + i for i in range(tails))
    return divide(comb(heads + tails, heads) * top, prod(a + b + i for i in range(heads + tails)))
