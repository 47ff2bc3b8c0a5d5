"""Derive a maximum-likelihood estimator: the log-likelihood, its derivative, and the root."""

from dataclasses import dataclass
from itertools import combinations
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Vector, ask, fields
from pencilml.solvers import linalg
from pencilml.solvers._one_parameter import OneParameter
from pencilml.solvers.exact import divide
from pencilml.templates.maximum_likelihood import _formulas as formulas
from pencilml.templates.maximum_likelihood import _models as models
from pencilml.templates.maximum_likelihood._formulas import Function, Worked, is_bare, root, worked
from pencilml.templates.maximum_likelihood._models import DISTRIBUTIONS, SHAPED, Normal

Domain = dict[str, tuple[float, float]]
NORMAL_SUMS: Domain = {"n": (3, 8), "S": (2, 6), "Q": (20, 40)}
BY_LEVEL = {
    "easy": ("poisson", "exponential"),
    "standard": ("geometric", "binomial", "rayleigh", "laplace", "gamma", "pareto", "uniform"),
    "hard": ("normal",),
}
ESTIMATES = (("mu", "mu_hat", "mean"), ("v", "v_hat", "variance", "var", "sigma^2"))
DRAWN_SAMPLES = {"poisson": (0, 9), "laplace": (-6, 6), "pareto": (2, 7), "normal": (1, 12)}
factor = fields.whole(2, 100)


@dataclass(frozen=True)
class Givens:
    distribution: Annotated[str, fields.one_of(DISTRIBUTIONS), "The model of the samples."]
    samples: Annotated[Vector, fields.numbers(1, 30), "The observed values."]
    shape: Annotated[
        int | None, fields.whole(2, 12), "The known trials of a binomial, or shape of a gamma."
    ] = None
    scale: Annotated[
        int | None,
        factor,
        "A known c that makes the usual parameter cθ, or a normal's variance cv.",
    ] = None
    gain: Annotated[int | None, factor, "A known a that makes a normal's mean aμ."] = None

    def check(self) -> None:
        name = self.distribution
        needs = "is needed" if name in SHAPED else "is not used"
        fields.require(bool(self.shape) == (name in SHAPED), "shape", f"{needs} for a {name}")
        fields.require(
            not (self.scale and self.is_probability), "scale", f"is not used for a {name}"
        )
        fields.require(not self.gain or self.is_normal, "gain", f"is not used for a {name}")
        models.check_samples(name, self.samples, self.shape or 0)

    @property
    def model(self) -> models.Distribution:
        return DISTRIBUTIONS[self.distribution](self.shape or 0)

    @property
    def form(self) -> OneParameter:
        return self.model.form._replace(scale=self.scale or 1)

    @property
    def is_normal(self) -> bool:
        return self.distribution == "normal"

    @property
    def is_uniform(self) -> bool:
        return self.distribution == "uniform"

    @property
    def letter(self) -> str:
        """Of the statistic: a sum S, or the largest sample M."""
        return "M" if self.is_uniform else "S"

    @property
    def is_probability(self) -> bool:
        return self.distribution in models.PROBABILITIES

    @property
    def sums(self) -> Vector:
        """The values of n and S, and of Q for a normal. A uniform has M for S."""
        if self.is_uniform:
            return len(self.samples), max(self.samples)
        n, total = len(self.samples), sum(map(self.model.statistic_of, self.samples))
        return (n, total, linalg.dot(self.samples, self.samples)) if self.is_normal else (n, total)

    def domain(self) -> Domain:
        """The known factors are divided out, so that no term is lost beside a much larger one."""
        a, c = self.gain or 1, self.scale or 1
        if self.is_normal:
            return {"mu": (0.5 / a, 3 / a), "v": (0.5 / c, 4 / c), **NORMAL_SUMS}
        if self.is_uniform:
            return {"theta": (3 / c, 9 / c), "n": (3, 8), "M": (1, 3)}
        theta = (0.1, 0.9) if self.is_probability else (0.3 / c, 3 / c)
        return {"theta": theta, "n": (3, 8), "S": (1, 5) if self.shape else (17, 30)}

    def data_domain(self) -> Domain:
        return {name: ends for name, ends in self.domain().items() if name in ("n", "S", "Q", "M")}


family = Family(Givens)
in_parameters = ask.formula(lambda given: list(given.domain()), Givens.domain, trivial=is_bare)
in_data = ask.formula(lambda given: list(given.data_domain()), Givens.data_domain)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    name = rng.choice(BY_LEVEL[level])
    shape = {"binomial": rng.integer(4, 12), "gamma": rng.integer(2, 6)}.get(name)
    scale = None if shape or name == "geometric" else rng.integer(2, 12)
    gain = rng.integer(2, 12) if name == "normal" else None
    low, high = (0, shape or 0) if name == "binomial" else DRAWN_SAMPLES.get(name, (1, 8))
    return Givens(name, rng.numbers(rng.integer(4, 5), low, high), shape, scale, gain)


class _OneSample(OneParameter):
    def _factors(self, n: Real, total: Real) -> tuple[Real, Real]:
        return super()._factors(1, total)


def _sign_lost(form: OneParameter) -> OneParameter:
    return form._replace(second=(-form.second[0], -form.second[1]))


form = family.value("form")
form.wrong("n-forgotten", lambda form: _OneSample(*form))
form.wrong(
    "scale-dropped", lambda form: form._replace(scale=1), when=lambda is_uniform: not is_uniform
)


@form.mistake(when=lambda form: form.shape in ("1/theta", "edge"))
def divisor_multiplied(form: OneParameter) -> OneParameter:
    return form._replace(first=(-form.first[0], 0))


@family.part(in_parameters, marks=3)
def log_likelihood(given: Givens, form: OneParameter) -> AnyOf[Function]:
    source = Normal(form, given.gain or 1) if given.is_normal else form
    constants = [c for c in (given.model.constant, given.scale and form.scale_term) if c]
    kept = (some for size in range(3) for some in combinations(constants, size))
    return AnyOf(tuple(models.keeping(source, some) for some in kept), restated=True)


@family.part(in_parameters, when=lambda is_normal: not is_normal)
def derivative(log_likelihood: Function) -> Function:
    return formulas.differentiated(log_likelihood, OneParameter.derivative)


@derivative.mistake(when=lambda form: form.shape != "theta")
def sign_lost(form: OneParameter) -> Function:
    return worked(OneParameter.derivative, _sign_lost(form))


@family.part(in_data)
def estimator(is_probability: bool, derivative: Function) -> Function:
    if isinstance(derivative, Worked):
        return worked(OneParameter.estimate, derivative.source)
    grid = formulas.UNIT if is_probability else formulas.POSITIVE
    return lambda n, total: root(lambda theta: derivative(theta, n, total), grid)


estimator.wrong(
    "plain-average", lambda: lambda n, total: total / n, when=lambda is_uniform: not is_uniform
)


estimator.wrong("edge-given", lambda: lambda n, largest: largest, when="is_uniform")


@estimator.mistake(when=lambda form: form.estimate(2, 3) != divide(2, 3))  # Or it is the average.
def upside_down(form: OneParameter) -> Function | None:
    return None if form.shape == "edge" else lambda n, total: 1 / form.estimate(n, total)


@family.part(ask.number(low=0), marks=1)
def estimate(sums: Vector, estimator: Function) -> Real:
    return estimator(*sums)


estimate.wrong(
    "twice-the-mean",
    sums=lambda samples: (len(samples), 2 * linalg.mean(samples)),
    when="is_uniform",
)


@family.part(in_parameters, when="is_normal")
def mean_derivative(log_likelihood: Function) -> Function:
    return formulas.differentiated(log_likelihood, Normal.by_mean)


@mean_derivative.mistake()
def two_lost(form: OneParameter, gain: int = 1) -> Function:
    return worked(lambda *at: Normal.by_mean(*at) / 2, Normal(form, gain))


@family.part(in_parameters, marks=3, when="is_normal")
def variance_derivative(log_likelihood: Function) -> Function:
    return formulas.differentiated(log_likelihood, Normal.by_variance, variable=1)


@variance_derivative.mistake()
def variance_sign_lost(form: OneParameter, gain: int = 1) -> Function:
    return worked(Normal.by_variance, Normal(_sign_lost(form), gain))


@family.part(in_data, marks=1)
def mean_estimator(mean_derivative: Function) -> Function:
    if isinstance(mean_derivative, Worked):
        return worked(Normal.mean, mean_derivative.source)
    return lambda *sums: root(lambda mu: mean_derivative(mu, 1.0, *sums), formulas.POSITIVE)


@family.part(in_data)
def variance_estimator(variance_derivative: Function, mean_estimator: Function) -> Function:
    if isinstance(variance_derivative, Worked):
        return formulas.Substituted(
            worked(Normal.variance, variance_derivative.source), mean_estimator
        )
    return formulas.Substituted(
        lambda mu, *sums: root(lambda v: variance_derivative(mu, v, *sums), formulas.POSITIVE),
        mean_estimator,
    )


@variance_estimator.mistake()
def unbiased(scale: int = 1) -> Function:
    return lambda n, total, squares: (squares - total**2 / n) / (scale * (n - 1))


@family.part(ask.vector(entries=ESTIMATES))
def estimates(sums: Vector, mean_estimator: Function, variance_estimator: Function) -> Vector:
    return mean_estimator(*sums), variance_estimator(*sums)


family.require("Q/n - (S/n)² survives rounding", lambda estimates, scale: scale * estimates[1] > 2)
