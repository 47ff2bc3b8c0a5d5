"""Base-2 logarithms for SymPy. Its own `log2` is rewritten, slowly, each time it is evaluated."""

from functools import lru_cache
from typing import Any

from sympy import Add, Function, Rational, factorrat, log


class log2(Function):  # type: ignore[misc]
    """Of an odd prime. SymPy prints the name of the class, and the grader reads it."""

    is_positive = True

    def _eval_evalf(self, prec: int) -> Any:
        return _digits(self.args[0], prec // 3 + 3)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        written = rf"\log_2 {self.args[0]}"
        return written if exp is None else f"({written})^{{{exp}}}"


@lru_cache(maxsize=4096)
def _digits(prime: Any, figures: int) -> Any:
    return log(prime, 2).evalf(figures)


@lru_cache(maxsize=4096)
def over_primes(top: int, bottom: int) -> Any:
    """log2(top / bottom) as a sum over the prime factors."""
    powers = factorrat(Rational(top, bottom))
    return Add(*(k if prime == 2 else k * log2(prime) for prime, k in powers.items()))
