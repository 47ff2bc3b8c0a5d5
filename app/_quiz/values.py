"""Read the plain values of a quiz file. A `ValueError` says what is wrong, but not where."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from pencilml.generator.errors import suggest

MOST_POINTS = 1000
MOST_LINE = 200
Readers = Mapping[str, Callable[[Any], Any]]
_NUMBER = re.compile(r"(\d{1,9}(?:[.,]\d{0,12})?|[.,]\d{1,12}) *(%?)")


def text(value: Any, most: int = MOST_LINE) -> str:
    if isinstance(value, bool | list | dict) or value is None:
        raise ValueError("must be text in quotes")
    if len(str(value)) > most:
        raise ValueError(f"is longer than the limit of {most:,} characters")
    return str(value).strip()


def name(value: Any) -> str:
    if not (named := text(value)):
        raise ValueError("is empty")
    return named


def one_of(*choices: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if (choice := text(value).lower()) not in choices:
            raise ValueError(f"cannot be '{value}'. {suggest(choice, choices)}")
        return choice

    return read


def number(value: Any, example: str) -> Decimal:
    """Not negative. Text may end in a percent sign."""
    if isinstance(value, Decimal) and value.is_finite() and value >= 0:
        return value
    if not (found := _NUMBER.fullmatch(str(value).strip())):
        raise ValueError(f"must be a number such as {example}, not {str(value)[:60]}")
    if re.fullmatch(r"[1-9]\d*,\d{3}", found[1]):
        raise ValueError(f"{value} is ambiguous. Use a decimal point, and no thousands separator.")
    return Decimal(found[1].replace(",", ".")) / (100 if found[2] else 1)


def points(value: Any) -> float:
    amount = number(value, "10 or 2.5")
    if amount > MOST_POINTS or amount != round(amount, 2) or "%" in str(value):
        raise ValueError(f"must be a number from 0 to {MOST_POINTS}, with at most two decimals")
    return float(amount)


def yes_or_no(value: Any) -> bool:
    answer = {"true": True, "yes": True, "false": False, "no": False}.get(str(value).lower())
    if answer is None:
        raise ValueError("write true or false")
    return answer
