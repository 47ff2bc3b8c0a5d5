"""Conjugate updates: a normal prior on the mean of a normal whose variance is known.

>>> posterior(Normal(110, 120), variance=80, sample_mean=98, n=1)
Normal(mean=Fraction(514, 5), variance=Fraction(48, 1))
"""

import math
from typing import NamedTuple

from pencilml.solvers.exact import Real, divide, is_close


class Normal(NamedTuple):
    mean: Real
    variance: Real


def data_weight(prior: Normal, variance: Real, n: int) -> Real:
    """w = n σ0² / (n σ0² + σ²), the sample mean's share of the posterior mean."""
    return divide(n * prior.variance, n * prior.variance + variance)


def posterior(prior: Normal, variance: Real, sample_mean: Real, n: int) -> Normal:
    """μ_n = (n σ0² x̄ + σ² μ0) / (n σ0² + σ²) and σ_n² = σ0² σ² / (n σ0² + σ²)."""
    total = n * prior.variance + variance
    return Normal(
        divide(n * prior.variance * sample_mean + variance * prior.mean, total),
        divide(prior.variance * variance, total),
    )


def predictive(belief: Normal, variance: Real) -> Normal:
    """p(x | D) = N(μ_n, σ² + σ_n²), where `belief` is the posterior."""
    return Normal(belief.mean, variance + belief.variance)


def samples_needed(prior: Normal, variance: Real, target: Real) -> int:
    """The least n with σ_n² ≤ target, from n ≥ σ² / target - σ² / σ0²."""
    bound = divide(variance, target) - divide(variance, prior.variance)
    return max(0, round(bound) if is_close(bound, round(bound)) else math.ceil(bound))
