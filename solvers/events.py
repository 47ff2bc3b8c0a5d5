"""Probabilities of events, and of how often one occurs in independent trials.

>>> from fractions import Fraction
>>> either(Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)), trials_needed(0.5, 0.9)
(Fraction(2, 3), 4)
"""

from itertools import count

from pencilml.solvers.exact import Real, is_at_most


def either(first: Real, second: Real, both: Real) -> Real:
    """P(A ∪ B) = P(A) + P(B) - P(A ∩ B)."""
    return first + second - both


def at_least_once(probability: Real, trials: int) -> Real:
    """1 - (1 - p)^n."""
    return 1 - (1 - probability) ** trials


def trials_needed(probability: Real, target: Real) -> int:
    """The least n for which `at_least_once` reaches the target. Both are between 0 and 1."""
    return next(n for n in count(1) if is_at_most((1 - probability) ** n, 1 - target))
