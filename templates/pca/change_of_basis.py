"""A change of basis Y = PX, and what it does to variance, noise and redundancy."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pencilml.generator import (
    AnyOf,
    Draws,
    Family,
    Level,
    Matrix,
    Real,
    Vector,
    ask,
    fields,
    smallest,
)
from pencilml.generator.figures import Plot
from pencilml.solvers import exact, linalg, moments
from pencilml.templates import _samples
from pencilml.templates._steps import declare_story

BASES = ("original", "new")
BASIS_OPTIONS = (
    ask.Option("original", "original", ("original basis", "original one", "old", "old basis")),
    ask.Option("new", "new", ("new basis", "new one")),
)
CORRELATIONS = (("rhoX", "X", "original"), ("rhoY", "Y", "new"))
STORIES = {
    "spring": "A camera films a ball that bounces on a spring, and records its position.",
    "microphones": "Two microphones record one speaker, each with some noise.",
    "buoy": "Two sensors on a buoy record how it sways in the waves.",
    "electrodes": "Two electrodes record one heartbeat, each with some noise.",
}
PAIR = fields.list_of(fields.number(), 2, 2)


@dataclass(frozen=True)
class Givens:
    data: Annotated[
        Matrix,
        fields.rows(fields.centred(fields.numbers(2, 12)), 2, 2),
        "X: two rows that each sum to 0, with a column per sample.",
    ]
    basis: Annotated[
        Matrix,
        fields.orthonormal(fields.matrix(2, 2)),
        "P: two orthonormal rows, the signal first.",
    ]
    divisor: Annotated[str, _samples.DIVISOR, "What a covariance is divided by."] = "n"
    redundancy: Annotated[bool, fields.flag(), "Whether correlations are asked for."] = True
    direction: Annotated[Vector | None, PAIR, "A vector along which the variance is asked."] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        varied = all(map(any, (*self.data, *linalg.matmul(self.basis, self.data))))
        fields.require(varied, "data", "must vary along each axis and each row of the basis")
        fields.require(any(self.direction or (1,)), "direction", "must not be the zero vector")


def _products(rows: Matrix) -> Matrix:
    return linalg.matmul(rows, linalg.transpose(rows))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    count, divisor = rng.choice(
        ((3, "n-1"), (4, "n")) if level == "easy" else ((4, "n"), (5, "n-1"))
    )
    a, b = rng.shuffled((3, 4))
    sign, wanted = rng.choice((-1, 1)), rng.choice(BASES)
    fifths = ((a, sign * b), (-sign * b, a))
    # Whole numbers until the end keep this search quick.
    while True:
        data = linalg.transpose(_samples.cloud(rng, count, 4))
        (xx, xy), (_, yy) = _products(data)
        (signal, shared), (_, noise) = _products(linalg.matmul(fifths, data))
        before, after = xy**2 / (xx * yy), shared**2 / (signal * noise)
        clear = after > 1.5 * before if wanted == "original" else 0.02 < after < before / 1.5
        if clear and signal > 1.5 * noise:
            break
    return Givens(
        data=data,
        basis=tuple(linalg.scale(Fraction(1, 5), row) for row in fifths),
        divisor=divisor,
        redundancy=level != "easy",
        direction=rng.shuffled((1, rng.choice((-3, -2, -1, 2, 3)))) if level == "hard" else None,
        story=rng.choice(STORIES),
    )


declare_story(family, STORIES, plain="")


@family.part(ask.matrix(entries=[("y1",), ("y2",)]), marks=3)
def transformed(given: Givens) -> Matrix:
    return linalg.matmul(given.basis, given.data)


@transformed.mistake("You projected on the columns of P. The new basis vectors are its rows.")
def columns_as_basis(given: Givens) -> Matrix:
    return linalg.matmul(linalg.transpose(given.basis), given.data)


_samples.declare_divisor(family, lambda given: len(given.data[0]))


@family.step()
def cross_products(transformed: Matrix) -> Vector:
    return linalg.multiply(*transformed)


def _covariance(rows: Matrix, divisor: int) -> Matrix:
    return moments.covariance(linalg.transpose(rows), divisor, about=(0, 0))


@family.part(ask.covariance(), marks=3)
def covariance(transformed: Matrix, divisor: int) -> Matrix:
    return _covariance(transformed, divisor)


@family.part(ask.number(low=0))
def snr(covariance: Matrix) -> Real:
    return covariance[0][0] / covariance[1][1]


@snr.mistake("That is the ratio of the standard deviations. Use the variances.")
def ratio_of_deviations(covariance: Matrix) -> Real:
    return exact.sqrt(covariance[0][0] / covariance[1][1])


@snr.mistake("That is the signal's share of the total variance. Divide by the noise alone.")
def share_of_total(covariance: Matrix) -> Real:
    return covariance[0][0] / (covariance[0][0] + covariance[1][1])


@family.step()
def original(given: Givens, divisor: int) -> Matrix:
    return _covariance(given.data, divisor)


@family.part(ask.vector(low=-1, high=1, entries=CORRELATIONS), marks=3)
def correlations(given: Givens, original: Matrix, covariance: Matrix) -> Vector | None:
    return tuple(map(moments.correlation, (original, covariance))) if given.redundancy else None


@correlations.mistake("You divided by the variances. Divide by the standard deviations.")
def variances_for_deviations(original: Matrix, covariance: Matrix) -> Vector:
    return tuple(shared / (a * b) for (a, shared), (_, b) in (original, covariance))


@family.part(ask.choice(BASIS_OPTIONS), marks=1)
def less_redundant(correlations: Vector) -> AnyOf[str]:
    return smallest(BASES, (rho**2 for rho in correlations))


@less_redundant.mistake("A negative correlation is as redundant as a positive one of that size.")
def sign_counted(correlations: Vector) -> AnyOf[str]:
    return smallest(BASES, correlations)


@family.part(ask.number(low=0), marks=3)
def variance_along(given: Givens, original: Matrix) -> Real | None:
    return moments.variance_along(original, given.direction) if given.direction else None


@variance_along.mistake("Your vector is not of unit length. Scale it before projecting on it.")
def not_unit(given: Givens, original: Matrix) -> Real | None:
    v = given.direction
    return linalg.dot(v, linalg.apply(original, v)) if v else None


@family.figure
def axes(given: Givens) -> Plot:
    alt = "The samples in the original coordinates, with an arrow along each new basis vector."
    plot = Plot(alt, x_label="x₁", y_label="x₂", equal=True)
    samples = linalg.transpose(given.data)
    reach = max(map(linalg.norm, samples))
    for row, name in zip(given.basis, ("along p₁", "along p₂"), strict=True):
        plot.arrow((0, 0), linalg.scale(reach, row), label=name)
    return plot.points(samples)
