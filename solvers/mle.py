"""Log-likelihoods of independent samples, their derivatives, and the estimates that zero them.

The methods work on numbers and on SymPy symbols alike.

>>> Counts((9, 11)).estimates()
(Fraction(9, 20), Fraction(11, 20))
>>> exponential = OneParameter(first=(1, 0), second=(0, -1), shape="theta")
>>> exponential.estimate(n=4, total=10)
Fraction(2, 5)
"""

from dataclasses import dataclass
from math import prod
from typing import Literal

from pencilml.solvers.exact import Numbers, Real, Vector, divide, log, pi
from pencilml.solvers.linalg import normalise


@dataclass(frozen=True)
class Counts:
    """How often each outcome was seen. The methods take every probability but the last."""

    counts: tuple[int, ...]

    def likelihood(self, *thetas: Real) -> Real:
        """L = Π θ_k^n_k, for one sequence, so without a multinomial coefficient."""
        return prod(theta**count for count, theta in self._seen(thetas))

    def log_likelihood(self, *thetas: Real) -> Real:
        """ℓ = Σ n_k ln θ_k."""
        return sum(count * log(theta) for count, theta in self._seen(thetas))

    def derivative(self, *thetas: Real) -> Real:
        """∂ℓ/∂θ_1 = n_1 / θ_1 - n_K / θ_K, where θ_K is 1 minus the others."""
        return divide(self.counts[0], thetas[0]) - divide(self.counts[-1], 1 - sum(thetas))

    def estimates(self) -> Vector:
        """θ_k = n_k / n."""
        return normalise(self.counts)

    def _seen(self, thetas: Numbers) -> list[tuple[int, Real]]:
        pairs = zip(self.counts, (*thetas, 1 - sum(thetas)), strict=True)
        return [(count, theta) for count, theta in pairs if count]


@dataclass(frozen=True)
class OneParameter:
    """ℓ(θ) = (A ln θ + B g(θ)) / divisor, without the terms that are free of θ.

    `shape` is g. `first` gives A and `second` gives B, each as its multiples of the number of
    samples n and of the total of their sufficient statistic.
    """

    first: tuple[int, int]
    second: tuple[int, int]
    shape: Literal["theta", "1/theta", "ln(1-theta)"]
    divisor: int = 1

    def log_likelihood(self, theta: Real, n: Real, total: Real) -> Real:
        a, b = self._factors(n, total)
        if self.shape == "ln(1-theta)":
            second = b * log(1 - theta)
        else:
            second = b * theta if self.shape == "theta" else -divide(-b, theta)
        return divide(a * log(theta) + second, self.divisor)

    def derivative(self, theta: Real, n: Real, total: Real) -> Real:
        """dℓ/dθ = (A / θ + B g′(θ)) / divisor."""
        a, b = self._factors(n, total)
        if self.shape == "ln(1-theta)":
            second = -divide(b, 1 - theta)
        else:
            second = b if self.shape == "theta" else divide(-b, theta**2)
        return divide(divide(a, theta) + second, self.divisor)

    def estimate(self, n: Real, total: Real) -> Real:
        """The θ at which the derivative is 0."""
        a, b = self._factors(n, total)
        if self.shape == "ln(1-theta)":
            return divide(a, a + b)
        return divide(a, -b) if self.shape == "theta" else divide(-b, -a)

    def _factors(self, n: Real, total: Real) -> tuple[Real, Real]:
        (p, q), (r, s) = self.first, self.second
        return p * n + q * total, r * n + s * total


def normal_log_likelihood(variance: Real, n: int, scatter: Real) -> Real:
    """ℓ = -(n/2) ln(2πσ²) - Σ(x - μ)² / 2σ², where `scatter` is that sum of squares."""
    return divide(-n, 2) * log(2 * pi(variance) * variance) - divide(scatter, 2 * variance)


def variance_bias(variance: Real, n: int) -> Real:
    """E[σ̂²] - σ² = -σ² / n, for the estimate that divides by n."""
    return divide(-variance, n)
