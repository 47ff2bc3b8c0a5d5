"""The distributions whose estimators `mle-derive` asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from math import factorial
from typing import NamedTuple

from pencilml.generator import Real
from pencilml.solvers._one_parameter import OneParameter
from pencilml.solvers.exact import log, pi
from pencilml.templates.maximum_likelihood._formulas import log_like


class Distribution(NamedTuple):
    form: OneParameter
    statistic: str = "x"
    """What is summed over the samples: x, x^2, |x| or ln x."""
    constant: Callable[[Real, Real, Real], Real] | None = None
    """Terms in n and S that are free of θ, which a student may keep. θ sets their arithmetic."""

    def statistic_of(self, x: Real) -> Real:
        return STATISTICS[self.statistic](x)


SHAPED = ("binomial", "gamma")
WHOLE = ("poisson", "geometric", "binomial")
DISTRIBUTIONS: dict[str, Callable[[int], Distribution]] = {
    "poisson": lambda _: Distribution(OneParameter((0, 1), (-1, 0), "theta")),
    "exponential": lambda _: Distribution(OneParameter((1, 0), (0, -1), "theta")),
    "geometric": lambda _: Distribution(OneParameter((1, 0), (-1, 1), "ln(1-theta)")),
    "binomial": lambda m: Distribution(OneParameter((0, 1), (m, -1), "ln(1-theta)")),
    "rayleigh": lambda _: Distribution(OneParameter((-2, 0), (0, -1), "1/theta", 2), "x^2"),
    "laplace": lambda _: Distribution(
        OneParameter((-1, 0), (0, -1), "1/theta"), "|x|", _normaliser(2)
    ),
    "gamma": lambda k: Distribution(
        OneParameter((-k, 0), (0, -1), "1/theta"), "x", _normaliser(factorial(k - 1))
    ),
    "pareto": lambda _: Distribution(
        OneParameter((1, 0), (0, -1), "theta"), "ln x", lambda theta, n, total: -total
    ),
    "normal": lambda _: Distribution(
        OneParameter((-1, 0), (0, -1), "1/theta", 2),
        "x",
        lambda variance, n, total: -n * log(2 * pi(variance)) / 2,
    ),
}
"""Each takes the shape that is given, if it has one."""
STATISTICS: dict[str, Callable[[Real], Real]] = {
    "x": lambda x: x,
    "x^2": lambda x: x * x,
    "|x|": lambda x: max(x, -x),
    "ln x": log,
}


def _normaliser(divisor: int) -> Callable[[Real, Real, Real], Real] | None:
    return (lambda theta, n, total: -n * log_like(divisor, theta)) if divisor > 1 else None


@dataclass(frozen=True)
class Normal:
    """A normal log-likelihood in μ, v, n, Σx and Σx². In v it has one parameter's `form`."""

    form: OneParameter

    def log_likelihood(self, mu: Real, v: Real, n: Real, total: Real, squares: Real) -> Real:
        return self.form.log_likelihood(v, n, _scatter(mu, n, total, squares))

    def by_mean(self, mu: Real, v: Real, n: Real, total: Real, squares: Real) -> Real:
        return (total - n * mu) / v

    def by_variance(self, mu: Real, v: Real, n: Real, total: Real, squares: Real) -> Real:
        return self.form.derivative(v, n, _scatter(mu, n, total, squares))

    def mean(self, n: Real, total: Real, squares: Real) -> Real:
        return total / n

    def variance(self, mu: Real, n: Real, total: Real, squares: Real) -> Real:
        return self.form.estimate(n, _scatter(mu, n, total, squares))


def _scatter(mu: Real, n: Real, total: Real, squares: Real) -> Real:
    return squares - 2 * mu * total + n * mu**2
