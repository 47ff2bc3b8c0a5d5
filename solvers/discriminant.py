"""Gaussian discriminants, and the boundary where two of them are equal.

Less the constant -(d/2) ln 2π, g(x) = ln p(x | ω) + ln P(ω) is xᵀWx + wᵀx + w0,
with W = -½Σ⁻¹ and w = Σ⁻¹μ.

>>> roots(Fraction(1), Fraction(-1), Fraction(-6))
(Fraction(-2, 1), Fraction(3, 1))
"""

from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod

from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector, divide, is_close, log, sqrt
from pencilml.solvers.linalg import dot, scale

Polynomial = dict[tuple[int, ...], Real]
"""Coefficients by their exponents: x1 + 2 x2 - 3 is {(1, 0): 1, (0, 1): 2, (0, 0): -3}."""


def quadratic_term(precision: Rows) -> Matrix:
    """W = -½Σ⁻¹, from the precision Σ⁻¹."""
    return tuple(scale(Fraction(-1, 2), row) for row in precision)


def score(squared_distance: Real, prior: Real, determinant: Real | None = None) -> Real:
    """g = -½r² - ½ ln det Σ + ln P(ω). Classes that share Σ can leave out its determinant."""
    # With a single logarithm, two equal scores cancel exactly.
    weight = log(prior) if determinant is None else divide(log(divide(prior**2, determinant)), 2)
    return divide(squared_distance, -2) + weight


def bias(mean: Numbers, weights: Numbers, prior: Real, determinant: Real | None = None) -> Real:
    """w0 = -½μᵀw - ½ ln det Σ + ln P(ω), which is the score of the origin."""
    return score(dot(mean, weights), prior, determinant)


def polynomial(quadratic: Rows, linear: Numbers, constant: Real) -> Polynomial:
    """xᵀWx + wᵀx + w0, multiplied out. An empty W leaves a linear function."""

    def powers(*factors: int) -> tuple[int, ...]:
        return tuple(map(factors.count, range(len(linear))))

    squares = {
        powers(i, j): quadratic[i][i] if i == j else quadratic[i][j] + quadratic[j][i]
        for i, j in combinations_with_replacement(range(len(quadratic)), 2)
    }
    return squares | {powers(i): weight for i, weight in enumerate(linear)} | {powers(): constant}


def evaluate(terms: Polynomial, x: Numbers) -> Real:
    """The polynomial's value at x."""
    return sum(
        prod(at**power for at, power in zip(x, powers, strict=True)) * coefficient
        for powers, coefficient in terms.items()
    )


def roots(a: Real, b: Real, c: Real) -> Vector:
    """The 0, 1 or 2 real solutions of ax² + bx + c = 0, smallest first."""
    if a == 0:
        return (divide(-1, b) * c,)
    centre, product = divide(b, -2 * a), divide(1, a) * c
    if is_close(centre**2, product):
        return (centre,)
    square = centre**2 - product
    if float(square) < 0:
        return ()
    reach = sqrt(square)
    return centre - reach, centre + reach


def conic(terms: Polynomial) -> str | None:
    """What ax² + bxy + cy² + dx + ey + f = 0 is: a line, ellipse, parabola or hyperbola.

    None stands for a degenerate conic: two lines, a single point, or no points at all.
    """
    order = ((2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0))
    a, b, c, d, e, f = (terms.get(powers, 0) for powers in order)
    if a == b == c == 0:
        return "line"
    curvature = 0 if is_close(4 * a * c, b * b) else 4 * a * c - b * b
    # The conic's 3 by 3 determinant is a multiple of curvature · f + cross - squares.
    cross, squares = b * d * e, a * e * e + c * d * d
    if is_close(curvature * f + cross, squares):
        return None
    if curvature <= 0:
        return "hyperbola" if curvature else "parabola"
    return "ellipse" if a * float(curvature * f + cross - squares) < 0 else None
