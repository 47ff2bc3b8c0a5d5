"""Arithmetic on single numbers: exact ones stay exact, and none grows past a limit.

Whatever has no value raises ArithmeticError or ValueError, which discards the draw.
"""

import math
from fractions import Fraction
from itertools import islice
from typing import Any

from pencilml.generator.values import is_symbolic, to_float
from pencilml.solvers import exact

MOST_DIGITS = 1_000
MOST_EXPONENT = 1_000
MOST_SYMBOLS = 500
"""Numbers and operations in an exact value that has roots or logarithms."""
_DUST = 1e-12
_FACTORABLE = 10**12


def bounded(number: Any) -> Any:
    if is_symbolic(number) and number.is_Rational:
        number = Fraction(number.p, number.q)
    if type(number) is not float and _digits(number) > MOST_DIGITS:
        raise _too_long()
    if not abs(to_float(number)) <= 1e300:
        raise OverflowError
    return number


def _too_long() -> ValueError:
    return ValueError("an exact value is too long")


def _digits(number: Any) -> int:
    if not is_symbolic(number):
        return int(max(map(int.bit_length, number.as_integer_ratio())) * 3 // 10 + 1)
    from sympy import preorder_traversal

    pieces = list(islice(preorder_traversal(number), MOST_SYMBOLS + 1))
    if len(pieces) > MOST_SYMBOLS:
        raise _too_long()
    return max([1, *(_digits(Fraction(n.p, n.q)) for n in pieces if n.is_Rational)])


def like(model: Any, number: int | Fraction) -> Any:
    return float(number) if type(model) is float else Fraction(number)


def add(left: Any, right: Any) -> Any:
    total = left + right
    return 0.0 if type(total) is float and abs(total) < _DUST * abs(left) else total


def sign(number: Any) -> int:
    value = to_float(number) if is_symbolic(number) else number
    return int(value > 0) - int(value < 0)


def order(left: Any, right: Any) -> int:
    return sign(add(left, -right))


def divide(top: Any, bottom: Any) -> Any:
    if not sign(bottom):
        raise ZeroDivisionError("division by zero")
    return top / bottom


def floor(number: Any) -> Any:
    nearest = like(number, round(to_float(number) if is_symbolic(number) else number))
    if abs(nearest) > 1e15:
        raise OverflowError
    return nearest - 1 if order(number, nearest) < 0 else nearest


def whole(number: Any) -> int:
    if order(number, below := floor(number)):
        raise ValueError("a whole number is needed")
    return int(below)


def rounded(number: Any, decimals: Any = 0) -> Any:
    """Halves go away from zero, as on paper."""
    scale = power(like(number, 10), like(number, whole(decimals)))
    direction = sign(number)
    return direction * floor(direction * number * scale + like(number, Fraction(1, 2))) / scale


def power(base: Any, exponent: Any) -> Any:
    if not sign(base):
        return divide(like(base, sign(exponent) == 0), like(base, sign(exponent) >= 0))
    size = math.pow(abs(to_float(base)), to_float(exponent))
    if sign(base) < 0:
        if order(exponent, floor(exponent)):
            raise ValueError("a negative number has no such power")
        exponent = floor(exponent)
    if type(base) is float:
        return -size if base < 0 and exponent % 2 else size
    if is_symbolic(exponent):
        return exp(exponent * ln(base))
    _check_exponent(base, exponent)
    if exponent.denominator == 1:
        return base ** int(exponent)
    from sympy import Rational

    base = base if is_symbolic(base) else Rational(*base.as_integer_ratio())
    return base ** Rational(*exponent.as_integer_ratio())


def _check_exponent(base: Any, exponent: Fraction) -> None:
    height = max(abs(exponent.numerator), exponent.denominator)
    if height > MOST_EXPONENT or _digits(base) * height > 10 * MOST_DIGITS:
        raise _too_long()


def exp(number: Any) -> Any:
    if not math.exp(to_float(number)):
        raise OverflowError
    if is_symbolic(number):  # SymPy turns a multiple of a logarithm into a power.
        from sympy import log

        for term in number.args if number.is_Add else (number,):
            factor, rest = term.as_coeff_Mul(rational=True)
            if rest.has(log):
                _check_exponent(rest, Fraction(factor.p, factor.q))
    return exact.exp(number)


def ln(number: Any) -> Any:
    if sign(number) <= 0:
        raise ValueError("the logarithm needs a positive number")
    return exact.log(number)


def log2(number: Any) -> Any:
    is_small = type(number) is Fraction and max(number.as_integer_ratio()) < _FACTORABLE
    return exact.log2(number) if is_small else ln(number) / ln(like(number, 2))


def log10(number: Any) -> Any:
    value = ln(number) / ln(like(number, 10))
    nearest = round(to_float(value))
    return like(number, nearest) if number == Fraction(10) ** nearest else value


def sqrt(number: Any) -> Any:
    if sign(number) < 0:
        raise ValueError("the square root needs a number that is not negative")
    return exact.sqrt(number) if sign(number) else like(number, 0)


def sigmoid(number: Any) -> Any:
    return 1 / (1 + exp(-number))


def tanh(number: Any) -> Any:
    grown = exp(2 * number)
    return (grown - 1) / (grown + 1)


def _count(number: Any) -> int:
    if not 0 <= whole(number) <= MOST_EXPONENT:
        raise ValueError(f"a count from 0 to {MOST_EXPONENT:,} is needed")
    return whole(number)


def factorial(n: Any) -> Any:
    return like(n, math.factorial(_count(n)))


def binomial(n: Any, k: Any) -> Any:
    return like(n, math.comb(_count(n), _count(k)))
