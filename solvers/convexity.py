"""Exact derivatives of simple functions of one variable, and where they are positive.

>>> cubic = Curve(powers=((1, 3), (-3, 1)))
>>> cubic.derivative().sign_changes()
(Fraction(-1, 1), Fraction(1, 1))
"""

from dataclasses import dataclass

from pencilml.solvers import discriminant
from pencilml.solvers.exact import Real, Vector, divide, exp, log


@dataclass(frozen=True)
class Curve:
    """J(θ) = Σ c θ^p + logarithm · ln θ + a e^(kθ), on numbers or on a SymPy symbol."""

    powers: tuple[tuple[Real, int], ...] = ()
    """Pairs (c, p), from the highest power down."""
    logarithm: Real = 0
    exponential: tuple[Real, Real] = (0, 1)
    """The pair (a, k), where k is not 0."""

    def __call__(self, theta: Real) -> Real:
        total: Real = 0
        for c, p in self.powers:
            total += c * theta**p if p >= 0 else divide(c, theta**-p)
        if self.logarithm:
            total += self.logarithm * log(theta)
        a, k = self.exponential
        return total + a * exp(k * theta) if a else total

    def derivative(self) -> "Curve":
        terms = [(c * p, p - 1) for c, p in self.powers] + [(self.logarithm, -1)]
        powers = sorted((term for term in terms if term[0]), key=lambda term: -term[1])
        a, k = self.exponential
        return Curve(tuple(powers), 0, (a * k, k))

    def sign_changes(self) -> Vector:
        """Where J crosses 0 or a pole, in order.

        J is a power of θ times a quadratic, or an exponential plus a constant.
        """
        terms = {p: c for c, p in self.powers if c}
        a, k = self.exponential
        lowest = min(terms, default=0)
        if self.logarithm or (a and terms.keys() - {0}) or max(terms, default=0) > lowest + 2:
            raise ValueError("the roots of this curve have no closed form here")
        if a:
            level = divide(-terms.get(0, 0), a)
            return (log(level) / k,) if level > 0 else ()
        roots = _crossings(*(terms.get(lowest + p, 0) for p in (2, 1, 0)))
        return tuple(sorted((*roots, 0) if lowest % 2 else roots, key=float))

    def ends_positive(self) -> bool:
        """Whether J(θ) > 0 for all large θ."""
        leading = next((c for c, _ in self.powers if c), 0)
        a, k = self.exponential
        return (a if a and (k > 0 or not leading) else leading) > 0


def descent_step(theta: Real, slope: Real, rate: Real) -> Real:
    """θ - η J′(θ)."""
    return theta - rate * slope


def _crossings(a: Real, b: Real, c: Real) -> Vector:
    """The simple real roots of aθ² + bθ + c."""
    found = discriminant.roots(a, b, c) if a or b else ()
    return () if a and len(found) == 1 else found
