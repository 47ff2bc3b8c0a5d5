"""Derive a maximum-likelihood estimator: the log-likelihood, its derivative, and the root."""

from dataclasses import dataclass, replace
from typing import Annotated

from pencilml.generator import AnyOf, Draws, Family, Level, Real, Vector, ask, fields
from pencilml.solvers import linalg
from pencilml.solvers._one_parameter import OneParameter
from pencilml.solvers.exact import divide
from pencilml.templates.maximum_likelihood._formulas import (
    POSITIVE,
    UNIT,
    Function,
    Worked,
    is_bare,
    root,
    slope,
)
from pencilml.templates.maximum_likelihood._models import (
    DISTRIBUTIONS,
    SHAPED,
    STATISTICS,
    WHOLE,
    Distribution,
    Normal,
)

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
    samples: Annotated[Vector, fields.list_of(fields.number(), 1, 30), "The observed values."]
    shape: Annotated[
        int | None, fields.whole(2, 12), "The known trials of a binomial, or shape of a gamma."
    ] = None

    def check(self) -> None:
        name, samples = self.distribution, self.samples
        needs = "is needed" if name in SHAPED else "is not used"
        fields.require(bool(self.shape) == (name in SHAPED), "shape", f"{needs} for a {name}")
        whole = name not in WHOLE or all(x % 1 == 0 for x in samples)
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
    def model(self) -> Distribution:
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
        n, total = len(self.samples), sum(map(STATISTICS[self.model.statistic], self.samples))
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


@family.step()
def form(given: Givens) -> Worked[OneParameter]:
    return _worked(given.model.form)


def _worked(form: OneParameter) -> Worked[OneParameter]:
    """A step's value may be a function, but not any other object."""
    return Worked(form.log_likelihood, form)


@form.mistake("A term that does not contain x still appears once per sample, so n times in all.")
def n_forgotten(given: Givens) -> Worked[OneParameter]:
    return _worked(_OneSample(**vars(given.model.form)))


@form.mistake("The density divides by a power of its parameter, so that logarithm is subtracted.")
def divisor_multiplied(given: Givens) -> Worked[OneParameter] | None:
    right = given.model.form
    wrong = replace(right, first=(-right.first[0], 0))
    return _worked(wrong) if right.shape == "1/theta" else None


@family.part(in_parameters, marks=3)
def log_likelihood(given: Givens, form: Worked[OneParameter]) -> AnyOf[Function]:
    source = Normal(form.source) if given.is_normal else form.source
    bare: Function = source.log_likelihood
    if (constant := given.model.constant) is None:
        return AnyOf((Worked(bare, source),))
    start = int(given.is_normal)
    kept = Worked(lambda *at: bare(*at) + constant(*at[start : start + 3]), source)
    return AnyOf((Worked(bare, source), kept))


@family.part(in_parameters)
def derivative(given: Givens, log_likelihood: Function) -> Function | None:
    if given.is_normal:
        return None
    if isinstance(log_likelihood, Worked):
        return Worked(log_likelihood.source.derivative, log_likelihood.source)
    return slope(log_likelihood)


def _sign_lost(form: OneParameter) -> OneParameter:
    return replace(form, second=(-form.second[0], -form.second[1]))


@derivative.mistake("You lost a minus sign: differentiating 1/θ or ln(1 - θ) gives one.")
def sign_lost(form: Worked[OneParameter]) -> Function | None:
    wrong = _sign_lost(form.source)
    return None if wrong.shape == "theta" else Worked(wrong.derivative, wrong)


@family.part(in_data)
def estimator(given: Givens, derivative: Function) -> Function:
    if isinstance(derivative, Worked):
        return Worked(derivative.source.estimate, derivative.source)
    grid = UNIT if given.is_probability else POSITIVE
    return lambda n, total: root(lambda theta: derivative(theta, n, total), grid)


@estimator.mistake("That is just an average. Solve for the θ at which the derivative is zero.")
def plain_average() -> Function:
    return lambda n, total: total / n


@estimator.mistake("That is upside down. Check the last step of solving for θ.")
def upside_down(form: Worked[OneParameter]) -> Function | None:
    if form.source.estimate(2, 3) == divide(2, 3):
        return None  # It would be the plain average.
    return lambda n, total: 1 / form.source.estimate(n, total)


@family.part(ask.number(low=0), marks=1)
def estimate(given: Givens, estimator: Function) -> Real:
    return estimator(*given.sums)


@family.part(in_parameters)
def mean_derivative(given: Givens, log_likelihood: Function) -> Function | None:
    if not given.is_normal:
        return None
    if isinstance(log_likelihood, Worked):
        return Worked(log_likelihood.source.by_mean, log_likelihood.source)
    return slope(log_likelihood)


@mean_derivative.mistake("You lost the 2 that comes down from the square, and cancels the half.")
def two_lost(form: Worked[OneParameter]) -> Function:
    source = Normal(form.source)
    return Worked(lambda *at: source.by_mean(*at) / 2, source)


@family.part(in_parameters, marks=3)
def variance_derivative(given: Givens, log_likelihood: Function) -> Function | None:
    if not given.is_normal:
        return None
    if isinstance(log_likelihood, Worked):
        return Worked(log_likelihood.source.by_variance, log_likelihood.source)
    return slope(log_likelihood, variable=1)


@variance_derivative.mistake("You lost a minus sign: the derivative of 1/v is -1/v².")
def variance_sign_lost(form: Worked[OneParameter]) -> Function:
    wrong = Normal(_sign_lost(form.source))
    return Worked(wrong.by_variance, wrong)


@family.part(in_data, marks=1)
def mean_estimator(mean_derivative: Function) -> Function:
    if isinstance(mean_derivative, Worked):
        return _sample_mean
    return lambda *sums: root(lambda mu: mean_derivative(mu, 1.0, *sums), POSITIVE)


def _sample_mean(n: Real, total: Real, squares: Real) -> Real:
    return total / n


@dataclass(frozen=True)
class _Variance:
    """The root in v of a derivative, at an estimator's μ."""

    derivative: Function
    mean: Function

    def __call__(self, *sums: Real) -> Real:
        mu = self.mean(*sums)
        if isinstance(self.derivative, Worked):
            variance: Real = self.derivative.source.variance(mu, *sums)
            return variance
        return root(lambda v: self.derivative(mu, v, *sums), POSITIVE)


@family.part(in_data)
def variance_estimator(variance_derivative: Function, mean_estimator: Function) -> Function:
    return _Variance(variance_derivative, mean_estimator)


@variance_estimator.mistake("That is the unbiased estimator. Maximum likelihood divides by n.")
def unbiased() -> Function:
    return lambda n, total, squares: (squares - total**2 / n) / (n - 1)


@family.part(ask.vector(entries=ESTIMATES))
def estimates(given: Givens, mean_estimator: Function, variance_estimator: Function) -> Vector:
    return mean_estimator(*given.sums), variance_estimator(*given.sums)


@family.rule("the variance is large enough to survive Q/n - (S/n)² at four figures")
def shortcut_is_fair(estimates: Vector) -> bool:
    return estimates[1] >= 1.5
