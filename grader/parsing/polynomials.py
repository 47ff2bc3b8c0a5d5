"""Polynomials as operands, so that reading an equation multiplies it out."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

from pencilml.grader.errors import UnreadableError
from pencilml.grader.parsing.arithmetic import Operand, Value, calculated
from pencilml.grader.parsing.limits import MAX_DEGREE, MAX_TERMS

Terms = dict[tuple[int, ...], float]
"""From each variable's exponent to the coefficient."""


@dataclass(slots=True)
class Polynomial(Operand):
    terms: Terms
    size: int
    """The number of variables."""

    @classmethod
    def variable(cls, index: int, size: int) -> "Polynomial":
        return cls({tuple(int(i == index) for i in range(size)): 1.0}, size)

    @classmethod
    def combine(cls, operation: str, operands: Sequence[Value]) -> Value:
        size = next(operand.size for operand in operands if isinstance(operand, Polynomial))
        left, right = terms_of(operands[0], size), terms_of(operands[-1], size)
        match operation, operands[-1]:
            case "transpose", _:
                terms = left
            case "negate", _:
                terms = _accumulate("-", {}, left)
            case "+" | "-", _:
                terms = _accumulate(operation, dict(left), right)
            case "*", _:
                terms = _product(left, right)
            case "/", float(divisor):
                terms = {powers: calculated("/", c, divisor) for powers, c in left.items()}
            case "^", float(power) if power >= 0 and power.is_integer():
                terms = terms_of(1.0, size)
                for _ in range(int(min(power, MAX_DEGREE + 1))):
                    terms = _product(terms, left)
            case _:
                raise UnreadableError(
                    "Please write the boundary as a polynomial equation, with no variable "
                    "in a denominator, a root, an exponent or a function."
                )
        terms = {powers: coefficient for powers, coefficient in terms.items() if coefficient}
        return cls(terms, size) if any(map(any, terms)) else sum(terms.values(), 0.0)


def terms_of(value: Value, size: int) -> Terms:
    if isinstance(value, Polynomial):
        return value.terms
    assert isinstance(value, float)
    return {(0,) * size: value} if value else {}


def _accumulate(operation: str, total: Terms, terms: Terms) -> Terms:
    for powers, coefficient in terms.items():
        total[powers] = calculated(operation, total.get(powers, 0.0), coefficient)
    if len(total) > MAX_TERMS:
        raise UnreadableError(f"This multiplies out to over {MAX_TERMS} terms. Please simplify it.")
    return total


def _product(left: Terms, right: Terms) -> Terms:
    if max(map(sum, left), default=0) + max(map(sum, right), default=0) > MAX_DEGREE:
        raise UnreadableError(f"This has a degree above {MAX_DEGREE}. Please simplify it.")
    total: Terms = {}
    for powers, a in left.items():
        row = {
            tuple(map(operator.add, powers, more)): calculated("*", a, b)
            for more, b in right.items()
        }
        _accumulate("+", total, row)
    return total
