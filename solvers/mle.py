"""Log-likelihoods of independent samples, their derivatives, and the estimates that zero them.

The methods work on numbers and on SymPy symbols alike.

>>> Counts((9, 11)).estimates()
(Fraction(9, 20), Fraction(11, 20))
"""

from dataclasses import dataclass
from math import prod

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


def normal_log_likelihood(variance: Real, n: int, scatter: Real) -> Real:
    """ℓ = -(n/2) ln(2πσ²) - Σ(x - μ)² / 2σ², where `scatter` is that sum of squares."""
    return divide(-n, 2) * log(2 * pi(variance) * variance) - divide(scatter, 2 * variance)


def variance_bias(variance: Real, n: int) -> Real:
    """E[σ̂²] - σ² = -σ² / n, for the estimate that divides by n."""
    return divide(-variance, n)
