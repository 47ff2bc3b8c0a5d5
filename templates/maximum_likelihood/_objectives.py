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
_ROOTS = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6)


def draw_objective(rng: Draws, level: Level) -> tuple[str, tuple[int, int, int]]:
    """Above easy, each is convex somewhere and has at most one minimum, so the work is alike."""
    if level == "easy":
        b = rng.choice((1, 1, 1, -1)) * rng.integer(1, 12)
        return "cubic", (0, b, b * rng.choice((-1, 1)) * rng.integer(2, 9))
    if level == "standard":
        form = rng.choice(("cubic", "cubic", "logarithm", "logarithm", "exponential"))
    else:
        form = "quartic" if rng.chance(0.4) else "reciprocal"
    return form, _DRAWS[form](rng)


def _cubic(rng: Draws) -> tuple[int, int, int]:
    """J′ is a multiple of (θ - p)(θ - q)."""
    p, q = rng.sample(_ROOTS, 2)
    a = rng.choice((-1, 1)) * (1 + (p + q) % 2)
    return a, -3 * a * (p + q) // 2, 3 * a * p * q


def _logarithm(rng: Draws) -> tuple[int, int, int]:
    """θJ′ is 2a(θ - p)(θ - q). With p and q both above 0, J″ changes sign at √(pq)."""
    p, q = rng.sample(range(1, 8), 2)
    a = rng.integer(1, 3)
    a, q = rng.choice(((a, q), (-a, q), (a, -q)))
    return a, -2 * a * (p + q), 2 * a * p * q


def _exponential(rng: Draws) -> tuple[int, int, int]:
    """One in five has no stationary point."""
    a, k = rng.integer(1, 5), rng.choice((-3, -2, -1, 2, 3))
    return a, k, k * rng.integer(2, 9) * (1 if rng.chance(0.2) else -1)


def _quartic(rng: Draws) -> tuple[int, int, int]:
    """J″ is never negative, or is ±12(θ - p)(θ - q) with the sign that leaves one minimum."""
    if rng.chance(0.15):
        b = rng.choice((-8, -6, -4, -2, 2, 4, 6, 8))
        return 1, b, -(-3 * b * b // 8) + rng.choice((0, 0, 1, 2))
    p, q = rng.sample(range(-4, 5), 2)
    q = 0 if p and rng.chance(0.45) else q
    a = -1 if p * q and 3 * (p + q) ** 2 > 16 * p * q else 1
    return a, -2 * a * (p + q), 6 * a * p * q


def _reciprocal(rng: Draws) -> tuple[int, int, int]:
    """θ²J′ is a(θ - p)(θ + q). J is convex throughout if q < p, and otherwise bends by θ = 4p."""
    a, p = rng.integer(1, 2), rng.integer(2, 9)
    q = rng.integer(1, p - 1) if rng.chance(0.45) else 2 * p + rng.integer(0, 4)
    return a, a * (q - p), a * p * q


_DRAWS = {
    "cubic": _cubic,
    "quartic": _quartic,
    "logarithm": _logarithm,
    "reciprocal": _reciprocal,
    "exponential": _exponential,
}
