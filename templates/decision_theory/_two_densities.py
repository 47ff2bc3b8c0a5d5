"""Two overlapping class densities: of one shape with one best threshold, or of two shapes."""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pencilml.generator import Matrix, Real, Region, Vector, ask, fields
from pencilml.solvers import bounded, exact, gaussian, linalg, normal_table
from pencilml.templates._names import Names, entry_names
from pencilml.templates._tolerance import between_means
from pencilml.templates.decision_theory._stories import STORIES, Story
from pencilml.templates.probability._phi import (
    calculator_phi,
    phi_reading,
    phi_table,
    require_tabulated,
)

LARGEST_LOG_RATIO = 100


class Normal(NamedTuple):
    """A Gaussian with the methods of the bounded densities. Its areas come from the table."""

    mean: Real
    variance: Real

    @property
    def low(self) -> Real:
        return -math.inf

    @property
    def high(self) -> Real:
        return math.inf

    @property
    def deviation(self) -> Real:
        return exact.sqrt(self.variance)

    def density(self, x: Real) -> Real:
        return gaussian.density(x, self.mean, self.variance)

    def score(self, x: Real) -> Real:
        return normal_table.z_score(x, self.mean, self.deviation)

    def cdf(self, x: Real) -> Real:
        if x in (-math.inf, math.inf):
            return int(x > 0)
        return normal_table.phi(self.score(x))

    def calculated_cdf(self, x: Real) -> float:
        """As a calculator gives it."""
        return calculator_phi((float(x) - float(self.mean)) / math.sqrt(self.variance))


Density = bounded.Uniform | bounded.Triangular | Normal
_SHAPES: dict[str, type[Density]] = {
    "uniform": bounded.Uniform,
    "triangular": bounded.Triangular,
    "gaussian": Normal,
}


@dataclass(frozen=True)
class Givens:
    priors: Annotated[Vector, fields.distribution(2, 2), "The prior of each class."]
    shape: Annotated[
        str,
        fields.one_of([*_SHAPES, "mixed"]),
        "The shape of both densities. Mixed is one uniform and one triangular.",
    ]
    parameters: Annotated[
        Matrix,
        fields.list_of(fields.list_of(fields.number(), 2, 3), 2, 2, "row"),
        "A row per class: [low, high], [low, peak, high] or [mean, variance], by the shape.",
    ]
    x: Annotated[Real, fields.number(), "The observed value."]
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        fields.require(all(self.priors), "priors", "must both be above 0, or x decides nothing")
        if self.is_mixed:
            self._check_mixed()
            return
        names = _SHAPES[self.shape]._fields
        message = f"must hold [{', '.join(names)}] for each {self.shape} density"
        fields.require(set(map(len, self.parameters)) == {len(names)}, "parameters", message)
        if self.shape == "gaussian":
            self._check_gaussians()
        else:
            self._check_bounded()

    def _check_gaussians(self) -> None:
        (first, variance), (second, other) = self.parameters
        message = "must have two different means, and one shared variance above 0"
        fields.require(first != second and variance == other > 0, "parameters", message)
        require_tabulated("parameters", self._scores())
        near = abs(float(self.log_ratio())) <= LARGEST_LOG_RATIO
        fields.require(near, "x", "is so far out that one posterior vanishes. Move it inwards")

    def _check_bounded(self) -> None:
        rising = all(list(row) == sorted(set(row)) for row in self.parameters)
        fields.require(rising, "parameters", "must increase along each row")
        left, right = sorted(self.parameters)
        staggered = left[0] < right[0] < left[-1] < right[-1]
        message = "must give densities that overlap, with neither range inside the other"
        fields.require(staggered, "parameters", message)
        if self.shape == "triangular":
            between = left[1] <= right[0] and left[2] <= right[1]
            fields.require(between, "parameters", "must overlap only between the two peaks")
        else:
            heights = [each.density(right[0]) for each in self.densities]
            first, second = linalg.multiply(self.priors, heights)
            message = "make the classes tie all through the overlap, so no region is the best"
            fields.require(first != second, "priors", message)
        self._check_possible()

    def _check_mixed(self) -> None:
        message = "must hold [low, high] for one class, and [low, peak, high] for the other"
        fields.require(set(map(len, self.parameters)) == {2, 3}, "parameters", message)
        rising = all(list(row) == sorted(row) and row[0] < row[-1] for row in self.parameters)
        fields.require(rising, "parameters", "must increase along each row")
        left, right = sorted(self.parameters)
        fields.require(right[0] < left[-1], "parameters", "must give densities that overlap")
        message = "let one class win everywhere, so the other has no region"
        fields.require(all(self.regions(self.priors)), "priors", message)
        self._check_possible()

    def _check_possible(self) -> None:
        possible = any(each.density(self.x) for each in self.densities)
        fields.require(possible, "x", "has density 0 in both classes, so it has no posteriors")

    @property
    def setting(self) -> Story | None:
        return STORIES[self.story] if self.story else None

    def classes(self) -> tuple[ask.Option, ...]:
        return ask.classes(2, self.setting.classes if self.setting else ())

    def posterior_names(self) -> Names:
        x = f"{float(self.x):g}"
        return entry_names(self.classes(), *(f"P({{}}|{seen})" for seen in ("x", x, f"x={x}")))

    @property
    def is_mixed(self) -> bool:
        return self.shape == "mixed"

    @property
    def flat(self) -> int:
        """In a mixed pair, the index of the uniform class."""
        return len(self.parameters[0]) - 2

    def mixed(self) -> tuple[bounded.Uniform, bounded.Triangular]:
        flat, triangle = sorted(self.parameters, key=len)
        return bounded.Uniform(*flat), bounded.Triangular(*triangle)

    def regions(self, priors: Vector) -> tuple[Region, Region]:
        """In a mixed pair, where the uniform class is decided, and where the triangular one is."""
        return bounded.mixed_regions(*self.mixed(), (priors[self.flat], priors[1 - self.flat]))

    @property
    def densities(self) -> tuple[Density, ...]:
        if self.is_mixed:
            return self.mixed()[:: -1 if self.flat else 1]
        return tuple(_SHAPES[self.shape](*row) for row in self.parameters)

    @property
    def sides(self) -> tuple[int, int]:
        """The index of the class on the left, and of the class on the right."""
        return (0, 1) if self.parameters[0] < self.parameters[1] else (1, 0)

    def log_ratio(self) -> Real:
        (first, variance), (second, _) = self.parameters
        return gaussian.log_ratio(self.x, (first, second), variance)

    def threshold(self, priors: Vector) -> Real:
        """Where the decision flips under these priors."""
        weights = [priors[j] for j in self.sides]
        left, right = sorted(self.parameters)
        if self.shape == "uniform":
            return bounded.uniform_threshold(
                bounded.Uniform(*left), bounded.Uniform(*right), weights
            )
        if self.shape == "triangular":
            return bounded.triangular_threshold(
                bounded.Triangular(*left), bounded.Triangular(*right), weights
            )
        return gaussian.ratio_point(weights[1] / weights[0], (left[0], right[0]), left[1])

    def tolerance(self) -> float | None:
        """For the threshold, which lies between the means or across the overlap."""
        if self.is_mixed:
            spans = sum(self.regions(self.priors), ())
            low, high = min(spans, key=lambda span: span[1] - span[0])
            return between_means([(low + high) / 2], [[low], [high]])
        left, right = sorted(self.parameters)
        ends = (left[0], right[0]) if self.shape == "gaussian" else (right[0], left[-1])
        x0 = self.threshold(tuple(map(float, self.priors)))
        return between_means([x0], [[end] for end in ends])

    def _scores(self) -> list[Real]:
        x0 = self.threshold(tuple(map(float, self.priors)))  # Floats, to spare SymPy.
        return [Normal(*map(float, row)).score(float(x0)) for row in self.parameters]

    def table(self) -> str:
        return phi_table(self._scores())

    reading = staticmethod(phi_reading)
    above = staticmethod(bounded.above)
    strips = staticmethod(bounded.strips)
