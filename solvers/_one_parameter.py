"""The log-likelihoods in one parameter that have two terms, on numbers or on SymPy symbols.

>>> exponential = OneParameter(first=(1, 0), second=(0, -1), shape="theta")
>>> exponential.estimate(n=4, total=10)
Fraction(2, 5)
"""

from typing import Literal, NamedTuple

from pencilml.solvers.exact import Real, divide, log


class OneParameter(NamedTuple):
    """ℓ(θ) = (A ln θ + B g(cθ)) / divisor, without the terms that are free of θ.

    `shape` is g. `first` gives A and `second` gives B, each as its multiples of the number of
    samples n and of the total of their sufficient statistic. `scale` is c: the model's usual
    parameter is cθ. With the shape "edge" there is no second term, and the statistic is the
    largest sample: the likelihood is 0 until cθ reaches it, and falls from there on.
    """

    first: tuple[int, int]
    second: tuple[int, int]
    shape: Literal["theta", "1/theta", "ln(1-theta)", "edge"]
    divisor: int = 1
    scale: int = 1

    def log_likelihood(self, theta: Real, n: Real, total: Real) -> Real:
        (a, b), usual = self._factors(n, total), self.scale * theta
        if self.shape == "ln(1-theta)":
            second = b * log(1 - usual)
        else:
            second = b * usual if self.shape == "theta" else -divide(-b, usual)
        return divide(a * log(theta) + second, self.divisor)

    def scale_term(self, theta: Real, n: Real, total: Real) -> Real:
        """A ln c / divisor, which ln cθ has beyond ln θ. It takes the arithmetic of θ."""
        return divide(self._factors(n, total)[0] * log(self.scale + 0 * theta), self.divisor)

    def derivative(self, theta: Real, n: Real, total: Real) -> Real:
        """dℓ/dθ = (A / θ + B c g′(cθ)) / divisor."""
        (a, b), c = self._factors(n, total), self.scale
        if self.shape == "ln(1-theta)":
            second = -divide(b * c, 1 - c * theta)
        else:
            second = b * c if self.shape == "theta" else divide(-b, c * theta**2)
        return divide(divide(a, theta) + second, self.divisor)

    def estimate(self, n: Real, total: Real) -> Real:
        """The θ at which the derivative is 0, or else the edge."""
        (a, b), c = self._factors(n, total), self.scale
        if self.shape == "edge":
            return divide(total, c)
        if self.shape == "ln(1-theta)":
            return divide(a, c * (a + b))
        return divide(a, -b * c) if self.shape == "theta" else divide(-b, -a * c)

    def _factors(self, n: Real, total: Real) -> tuple[Real, Real]:
        (p, q), (r, s) = self.first, self.second
        return p * n + q * total, r * n + s * total
