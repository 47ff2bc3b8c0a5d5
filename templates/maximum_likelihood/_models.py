"""The distributions whose estimators `mle-derive` asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import factorial
from typing import NamedTuple

from pencilml.generator import Real, Vector, fields
from pencilml.solvers._one_parameter import OneParameter
from pencilml.solvers.exact import log, pi
from pencilml.templates.maximum_likelihood._formulas import Function, Worked, log_like


class Distribution(NamedTuple):
    form: OneParameter
    statistic: str = "x"
    """What is summed over the samples: x, x^2, |x| or ln x."""
    constant: Callable[[Real, Real, Real], Real] | None = None
    """Terms in n and S that are free of θ, which a student may keep. θ sets their arithmetic."""

    def statistic_of(self, x: Real) -> Real:
        return STATISTICS[self.statistic](x)


SHAPED = ("binomial", "gamma")
PROBABILITIES = ("geometric", "binomial")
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
    "uniform": lambda _: Distribution(OneParameter((-1, 0), (0, 0), "edge")),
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


def check_samples(name: str, samples: Vector, shape: int) -> None:
    whole = name not in WHOLE or all(x % 1 == 0 for x in samples)
    fields.require(whole, "samples", f"must be whole numbers for a {name}")
    least = 1 if name in ("geometric", "pareto") else 0
    if name not in ("laplace", "normal"):
        fields.require(min(samples) >= least, "samples", f"must be at least {least}")
    if name in ("rayleigh", "gamma"):
        fields.require(all(samples), "samples", "must be above 0")
    if name == "binomial":
        fields.require(max(samples) <= shape, "samples", "cannot exceed 'shape'")
    edges: dict[str, Vector] = {"binomial": (0, shape), "normal": samples}
    inside = len(set(samples)) > 1 or samples[0] not in edges.get(name, (least,))
    fields.require(inside, "samples", "leave the likelihood no maximum inside its range")


@dataclass(frozen=True)
class Normal:
    """The log-likelihood of N(gain μ, c v) in μ, v, n, Σx and Σx². In v it has this `form`."""

    form: OneParameter
    gain: int

    def log_likelihood(self, mu: Real, v: Real, n: Real, total: Real, squares: Real) -> Real:
        return self.form.log_likelihood(v, n, self._scatter(mu, n, total, squares))

    def by_mean(self, mu: Real, v: Real, n: Real, total: Real, squares: Real) -> Real:
        return self.gain * (total - n * self.gain * mu) / (self.form.scale * v)

    def by_variance(self, mu: Real, v: Real, n: Real, total: Real, squares: Real) -> Real:
        return self.form.derivative(v, n, self._scatter(mu, n, total, squares))

    def mean(self, n: Real, total: Real, squares: Real) -> Real:
        return total / (self.gain * n)

    def variance(self, mu: Real, n: Real, total: Real, squares: Real) -> Real:
        return self.form.estimate(n, self._scatter(mu, n, total, squares))

    def _scatter(self, mu: Real, n: Real, total: Real, squares: Real) -> Real:
        return squares - 2 * self.gain * mu * total + n * (self.gain * mu) ** 2


def keeping(source: OneParameter | Normal, constants: Sequence[Function]) -> Function:
    """The log-likelihood plus these constants, which take θ (a normal's v), n and S."""
    start = int(isinstance(source, Normal))
    bare: Function = source.log_likelihood
    return Worked(lambda *at: bare(*at) + sum(c(*at[start:][:3]) for c in constants), source)
