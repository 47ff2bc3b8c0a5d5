"""The hard-margin support vector machine, the hinge loss and a kernel. Labels are +1 and -1.

The Gaussian kernel is `density.bell`.

>>> weights, bias, _ = hard_margin([(0, 0), (4, 0), (1, 2)], [-1, -1, 1])
>>> weights, bias
((Fraction(0, 1), Fraction(1, 1)), Fraction(-1, 1))
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from pencilml.solvers import linalg
from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector, divide, is_close


class Machine(NamedTuple):
    weights: Vector
    bias: Real
    multipliers: Vector
    """One α for each sample. Other values may fit too if the margin holds many samples."""


def hard_margin(samples: Rows, labels: Sequence[int]) -> Machine:
    """The least ½‖w‖² with y(wᵀx + b) ≥ 1 for every sample. Meant for up to about 4 features.

    It is found in fractions, also for floats. Samples that no hyperplane separates, or that lack
    a class, raise `ValueError`.
    """
    weights, bias, alphas = machine = _solve(_fractions(samples), tuple(labels))
    if _has_floats(samples):
        return Machine(tuple(map(float, weights)), float(bias), tuple(map(float, alphas)))
    return machine


def support_vectors(samples: Rows, labels: Sequence[int]) -> tuple[int, ...]:
    """The indices of the samples with y(wᵀx + b) = 1, including any whose multiplier is 0."""
    points = _fractions(samples)
    weights, bias, _ = _solve(points, tuple(labels))
    one = 1.0 if _has_floats(samples) else 1
    margins = functional_margins(weights, bias, points, labels)
    return tuple(index for index, value in enumerate(margins) if is_close(value, one))


def functional_margins(weights: Numbers, bias: Real, samples: Rows, labels: Numbers) -> Vector:
    """y(wᵀx + b) for each sample."""
    return linalg.multiply(labels, [linalg.dot(weights, x) + bias for x in samples])


def margin(weights: Numbers) -> Real:
    """1/‖w‖, from the boundary to a support vector: half the width of the empty band."""
    return divide(1, linalg.norm(weights))


def multipliers(support: Rows, labels: Sequence[int], weights: Numbers) -> Vector:
    """The α with w = Σ α y x and Σ α y = 0. `ZeroDivisionError` means that they are not unique."""
    edges, inverse = _edges(support)
    return _from_shares(linalg.apply(inverse, linalg.apply(edges, weights)), labels)


def hinge_loss(margins: Numbers) -> Real:
    """Σ max(0, 1 - y(wᵀx + b)), from the functional margins."""
    return sum(1 - min(value, 1) for value in margins)


def polynomial_kernel(x: Numbers, z: Numbers, degree: int) -> Real:
    """K = (1 + xᵀz)^degree."""
    return (1 + linalg.dot(x, z)) ** degree


def _has_floats(samples: Rows) -> bool:
    return any(isinstance(entry, float) for sample in samples for entry in sample)


def _fractions(samples: Rows) -> Matrix:
    """Whole numbers become `int`, which is as exact and much faster."""
    return tuple(tuple(int(v) if v == int(v) else Fraction(v) for v in x) for x in samples)


@lru_cache(maxsize=64)
def _solve(samples: Matrix, labels: tuple[int, ...]) -> Machine:
    """Add the worst-placed sample to a few support vectors until none is inside the margin.

    Each round makes ‖w‖ larger, so no set of support vectors comes round twice.
    """
    held, worst = [labels.index(1)], labels.index(-1)
    while True:
        held, (weights, bias, alphas) = _admit(samples, labels, held, worst)
        margins = functional_margins(weights, bias, samples, labels)
        if min(margins) >= 1:
            by_index = dict(zip(held, alphas, strict=True))
            every = tuple(by_index.get(index, Fraction(0)) for index in range(len(samples)))
            return Machine(weights, bias, every)
        worst = margins.index(min(margins))


def _admit(
    samples: Matrix, labels: Sequence[int], held: list[int], new: int
) -> tuple[list[int], Machine]:
    """The machine of the held samples and a new one: the support set that passes the KKT test."""
    points, signs = [samples[i] for i in held], [labels[i] for i in held]
    for size in range(1, min(len(held), len(samples[0])) + 1):
        for kept in combinations(held, size):
            chosen = [new, *kept]
            machine = _through([samples[i] for i in chosen], [labels[i] for i in chosen])
            if machine and min(functional_margins(*machine[:2], points, signs)) >= 1:
                return chosen, machine
    raise ValueError("no hyperplane separates the two classes")


def _through(support: Rows, labels: Sequence[int]) -> Machine | None:
    """The shortest w with wᵀx + b = y at each of these points, if it needs every one of them."""
    try:
        edges, inverse = _edges(support)
    except ZeroDivisionError:
        return None
    shares = linalg.apply(inverse, [label - labels[0] for label in labels[1:]])
    alphas = _from_shares(shares, labels)
    if min(alphas) <= 0:
        return None
    weights = linalg.apply(linalg.transpose(edges), shares)
    return Machine(weights, labels[0] - linalg.dot(weights, support[0]), alphas)


def _edges(support: Rows) -> tuple[Matrix, Matrix]:
    """The vectors from the first point to the others, and the inverse of their Gram matrix."""
    if len(support) > len(support[0]) + 1:
        raise ZeroDivisionError("so many points are affinely dependent")
    edges = tuple(linalg.subtract(point, support[0]) for point in support[1:])
    return edges, linalg.inverse([linalg.apply(edges, edge) for edge in edges])


def _from_shares(shares: Vector, labels: Sequence[int]) -> Vector:
    """An edge's share of w is α y of its far end, and Σ α y = 0 gives the first point's."""
    return linalg.multiply((-sum(shares), *shares), labels)
