"""Values past the range of floats, which a calculation may pass through: 365!/(342! 365^23)."""

import decimal
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache
from itertools import accumulate

from pencilml.grader.parsing.limits import MAX_EXPONENT, MAX_FACTORIAL, out_of_range

_WIDE = decimal.Context(
    prec=34,
    Emax=MAX_EXPONENT,
    Emin=-MAX_EXPONENT,
    traps=[decimal.Overflow, decimal.Subnormal, decimal.InvalidOperation, decimal.DivisionByZero],
)


@cache
def _factorials() -> list[Decimal]:
    return list(accumulate(map(Decimal, [1, *range(1, MAX_FACTORIAL + 1)]), _WIDE.multiply))


def _factorial(n: Decimal) -> Decimal:
    if not 0 <= n <= MAX_FACTORIAL or n != int(n):
        raise out_of_range()
    return _factorials()[int(n)]


def _binomial(n: Decimal, k: Decimal) -> Decimal:
    return _WIDE.divide(_factorial(n), _WIDE.multiply(_factorial(k), _factorial(n - k)))


_OPERATIONS: dict[str, Callable[..., Decimal]] = {
    "+": _WIDE.add,
    "-": _WIDE.subtract,
    "*": _WIDE.multiply,
    "/": _WIDE.divide,
    "^": _WIDE.power,
    "negate": _WIDE.minus,
    "abs": _WIDE.abs,
    "sqrt": _WIDE.sqrt,
    "exp": _WIDE.exp,
    "log": _WIDE.ln,
    "factorial": _factorial,
    "binomial": _binomial,
}


def widely(operation: str, operands: Sequence[float | Decimal]) -> Decimal:
    """One step in decimals, whose exponents go much further."""
    if operation not in _OPERATIONS:
        raise out_of_range()
    try:
        with decimal.localcontext(_WIDE):
            return _OPERATIONS[operation](*[+Decimal(x) for x in operands])
    except decimal.DecimalException:
        raise out_of_range() from None
