"""Derive a maximum-likelihood estimator: the log-likelihood, its derivative, and the root."""

from dataclasses import dataclass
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
NORMAL: Domain = {"mu": (0.5, 3), "v": (0.5, 4), "n": (3, 8), "S": (2, 6), "Q": (20, 40)}
BY_LEVEL = {
    "easy": ("poisson", "exponential"),
    "standard": ("geometric", "binomial", "rayleigh", "laplace", "gamma", "pareto"),
    "hard": ("normal",),
}
ESTIMATES = (("mu", "mu_hat", "mean"), ("v", "v_hat", "variance", "var", "sigma^2"))
DRAWN_SAMPLES = {"poisson": (0, 9), "laplace": (-6, 6), "pareto": (2, 7), "normal": (1, 9)}


@dataclass(frozen=True)
class Givens:
    distribution: Annotated[str, fields.one_of(DISTRIBUTIONS), "The model of the samples."]
    samples: Annotated[Vector, fields.numbers(1, 30), "The observed values."]
    shape: Annotated[
        int | None, fields.whole(2, 12), "The known trials of a binomial, or shape of a gamma."
    ] = None

    def check(self) -> None:
        name, samples = self.distribution, self.samples
        needs = "is needed" if name in SHAPED else "is not used"
        fields.require(bool(self.shape) == (name in SHAPED), "shape", f"{needs} for a {name}")
        whole = name not in models.WHOLE or all(x % 1 == 0 for x in samples)
        fields.require(whole, "samples", f"must be whole numbers for a {name}")
        least = 1 if name in ("geometric", "pareto") else 0
        if name not in ("laplace", "normal"):
            fields.require(min(samples) >= least, "samples", f"must be at least {least}")
        if name in ("rayleigh", "gamma"):
            fields.require(all(samples), "samples", "must be above 0")
        if name == "binomial":
            fields.require(max(samples) <= (self.shape or 0), "samples", "cannot exceed 'shape'")
        edges: dict[str, Vector] = {"binomial": (0, self.shape or 0), "normal": samples}
        inside = len(set(samples)) > 1 or samples[0] not in edges.get(name, (least,))
        fields.require(inside, "samples", "leave the likelihood no maximum inside its range")

    @property
    def model(self) -> models.Distribution:
        return DISTRIBUTIONS[self.distribution](self.shape or 0)

    @property
    def is_normal(self) -> bool:
        return self.distribution == "normal"

    @property
    def is_probability(self) -> bool:
        return self.distribution in ("geometric", "binomial")

    @property
    def sums(self) -> Vector:
        """The values of n and S, and of Q for a normal."""
        n, total = len(self.samples), sum(map(self.model.statistic_of, self.samples))
        return (n, total, linalg.dot(self.samples, self.samples)) if self.is_normal else (n, total)

    def domain(self) -> Domain:
        if self.is_normal:
            return NORMAL
        theta = (0.1, 0.9) if self.is_probability else (0.3, 3)
        return {"theta": theta, "n": (3, 8), "S": (1, 5) if self.shape else (17, 30)}

    def data_domain(self) -> Domain:
        return {name: ends for name, ends in self.domain().items() if name in ("n", "S", "Q")}


family = Family(Givens)
in_parameters = ask.formula(lambda given: list(given.domain()), Givens.domain, trivial=is_bare)
in_data = ask.formula(lambda given: list(given.data_domain()), Givens.data_domain)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    name = rng.choice(BY_LEVEL[level])
    shape = {"binomial": rng.integer(4, 9), "gamma": rng.integer(2, 4)}.get(name)
    low, high = (0, shape or 0) if name == "binomial" else DRAWN_SAMPLES.get(name, (1, 8))
    return Givens(name, rng.numbers(rng.integer(4, 5), low, high), shape)


class _OneSample(OneParameter):
    def _factors(self, n: Real, total: Real) -> tuple[Real, Real]:
        return super()._factors(1, total)


def _sign_lost(form: OneParameter) -> OneParameter:
    return form._replace(second=(-form.second[0], -form.second[1]))


form = family.value("form", lambda model: model.form)
form.wrong("n-forgotten", lambda model: _OneSample(*model.form))


@form.mistake(when=lambda model: model.form.shape == "1/theta")
def divisor_multiplied(model: models.Distribution) -> OneParameter:
    return model.form._replace(first=(-model.form.first[0], 0))


@family.part(in_parameters, marks=3)
def log_likelihood(given: Givens, form: OneParameter) -> AnyOf[Function]:
    source = Normal(form) if given.is_normal else form
    bare: Function = source.log_likelihood
    if (constant := given.model.constant) is None:
        return AnyOf((Worked(bare, source),))
    start = int(given.is_normal)
    kept = Worked(lambda *at: bare(*at) + constant(*at[start : start + 3]), source)
    return AnyOf((Worked(bare, source), kept))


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


estimator.wrong("plain-average", lambda: lambda n, total: total / n)


@estimator.mistake(when=lambda form: form.estimate(2, 3) != divide(2, 3))  # Or it is the average.
def upside_down(form: OneParameter) -> Function:
    return lambda n, total: 1 / form.estimate(n, total)


@family.part(ask.number(low=0), marks=1)
def estimate(sums: Vector, estimator: Function) -> Real:
    return estimator(*sums)


@family.part(in_parameters, when="is_normal")
def mean_derivative(log_likelihood: Function) -> Function:
    return formulas.differentiated(log_likelihood, Normal.by_mean)


@mean_derivative.mistake()
def two_lost(form: OneParameter) -> Function:
    return worked(lambda *at: Normal.by_mean(*at) / 2, Normal(form))


@family.part(in_parameters, marks=3, when="is_normal")
def variance_derivative(log_likelihood: Function) -> Function:
    return formulas.differentiated(log_likelihood, Normal.by_variance, variable=1)


@variance_derivative.mistake()
def variance_sign_lost(form: OneParameter) -> Function:
    return worked(Normal.by_variance, Normal(_sign_lost(form)))


@family.part(in_data, marks=1)
def mean_estimator(mean_derivative: Function) -> Function:
    if isinstance(mean_derivative, Worked):
        return worked(Normal.mean, mean_derivative.source)
    return lambda *sums: root(lambda mu: mean_derivative(mu, 1.0, *sums), formulas.POSITIVE)


@family.part(in_data)
def variance_estimator(variance_derivative: Function, mean_estimator: Function) -> Function:
    def zero(mu: Real, *sums: Real) -> Real:
        if isinstance(variance_derivative, Worked):
            return Normal.variance(variance_derivative.source, mu, *sums)
        return root(lambda v: variance_derivative(mu, v, *sums), formulas.POSITIVE)

    return lambda *sums: zero(mean_estimator(*sums), *sums)


@variance_estimator.mistake()
def unbiased() -> Function:
    return lambda n, total, squares: (squares - total**2 / n) / (n - 1)


@family.part(ask.vector(entries=ESTIMATES))
def estimates(sums: Vector, mean_estimator: Function, variance_estimator: Function) -> Vector:
    return mean_estimator(*sums), variance_estimator(*sums)


family.require("the variance survives Q/n - (S/n)²", lambda estimates: estimates[1] >= 1.5)
