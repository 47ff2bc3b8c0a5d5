"""The objectives of `convexity`, drawn so that their derivatives have pleasant roots."""

from collections.abc import Callable

from pencilml.generator import Draws, Level, Real
from pencilml.solvers.convexity import Curve

FORMS: dict[str, Callable[[Real, Real, Real], Curve]] = {
    "cubic": lambda a, b, c: Curve(((a, 3), (b, 2), (c, 1))),
    "quartic": lambda a, b, c: Curve(((a, 4), (b, 3), (c, 2))),
    "logarithm": lambda a, b, c: Curve(((a, 2), (b, 1)), logarithm=c),
    "reciprocal": lambda a, b, c: Curve(((a, 1), (c, -1)), logarithm=b),
    "exponential": lambda a, b, c: Curve(((c, 1),), exponential=(a, b)),
}


def draw_objective(rng: Draws, level: Level) -> tuple[str, tuple[int, int, int]]:
    sign = rng.choice((1, 1, 1, -1))
    if level == "easy":
        b = sign * rng.integer(1, 5)
        return "cubic", (0, b, b * rng.choice((-7, -6, -5, -4, -3, -2, 2, 3, 4, 5, 6)))
    if level == "standard":
        form = rng.choice(("cubic", "logarithm", "exponential"))
    else:
        form = rng.choice(("quartic", "quartic", "reciprocal"))
    a, b, c = _DRAWS[form](rng)
    return form, (sign * a, b if form == "exponential" else sign * b, sign * c)


def _cubic(rng: Draws) -> tuple[int, int, int]:
    """J′ is a multiple of (θ - p)(θ - q)."""
    p, q = rng.sample((-3, -2, -1, 1, 2, 3, 4), 2)
    a = 1 + (p + q) % 2
    return a, -3 * a * (p + q) // 2, 3 * a * p * q


def _logarithm(rng: Draws) -> tuple[int, int, int]:
    """θJ′ is 2(θ - p)(θ - q). With p and q of one sign, J″ changes sign at √(pq)."""
    p, q = rng.sample((-3, -2, -1, 1, 2, 3, 4), 2)
    p, q = (p, q) if max(p, q) > 0 else (-p, q)
    return 1, -2 * (p + q), 2 * p * q


def _exponential(rng: Draws) -> tuple[int, int, int]:
    """One in four has no stationary point."""
    a, k = rng.integer(1, 3), rng.choice((-2, -1, 2, 3))
    return a, k, k * rng.choice((-6, -5, -4, -3, -2, -2, 1, 2))


def _quartic(rng: Draws) -> tuple[int, int, int]:
    """J″ is 12(θ - p)(θ - q) or, as often, never negative."""
    if rng.chance():
        b = rng.choice((-4, -2, 0, 2, 4))
        return 1, b, -(-3 * b * b // 8) + rng.choice((0, 0, 1, 2))
    p, q = rng.sample((-2, -1, 0, 1, 2), 2)
    return 1, -2 * (p + q), 6 * p * q


def _reciprocal(rng: Draws) -> tuple[int, int, int]:
    """b ln θ + c/θ is the negative log-likelihood of a variance, and aθ + c/θ is convex."""
    size, root = rng.integer(1, 4), rng.integer(2, 6)
    return (0, size, size * root) if rng.chance(0.7) else (size, 0, size * root * root)


_DRAWS = {
    "cubic": _cubic,
    "quartic": _quartic,
    "logarithm": _logarithm,
    "reciprocal": _reciprocal,
    "exponential": _exponential,
}
