"""Tolerance, general slips and printing, for every kind that is made of numbers."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from pencilml.grader.kinds.kind import Kind, Slip
from pencilml.grader.parsing.ambiguous_lists import typed_text
from pencilml.grader.parsing.chains import rounds
from pencilml.grader.parsing.digits import write_number

ZERO_FLOOR = 1e-9
"""What a key of zero allows."""
EDGE = 1 + 1e-9
"""Widens a tolerance so that floating point cannot exclude its edge."""
DUST = 1e-14
"""An entry this much smaller than the largest is a zero that was calculated in floats."""
_LARGEST_DUST = 1e-6
"""A larger entry is written as it is, however large the others are."""

TOO_FEW_DIGITS = Slip("too-few-digits", "This is rounded too far. Give three significant figures.")
SIGN = Slip("sign", "The size is right, but check the sign.")
RECIPROCAL = Slip(
    "reciprocal", "This is the reciprocal of the answer. Check which way you divided."
)
COMPLEMENT = Slip("complement", "This is the complement of what was asked for.")
PERCENT = Slip("percent", "This looks like a percentage. Add the % sign or divide by 100.")
TRANSPOSED = Slip("transposed", "The rows and columns are swapped.")


def wrong_count(given: int, needed: int, noun: str) -> Slip:
    return Slip("shape", f"The number of {noun} should be {needed}, and yours is {given}.")


def allowance(kind: Kind[Any], key: float, largest: float) -> float:
    """How far an entry may be from `key`, where `largest` is the size of the key's largest."""
    if kind.absolute is not None:
        return kind.absolute * EDGE + DUST * abs(key)
    size = abs(key)
    if size <= DUST * largest:
        size = largest
    return (kind.tolerance * EDGE + DUST) * size if size else ZERO_FLOOR


def all_close(
    kind: Kind[Any], answer: Sequence[float], key: Sequence[float], slack: float = 1.0
) -> bool:
    if len(answer) != len(key):
        return False
    largest = max(map(abs, key), default=0.0)
    for given, wanted in zip(answer, key, strict=True):
        is_close = abs(given - wanted) <= slack * allowance(kind, wanted, largest) < math.inf
        if not (is_close or (slack >= 1 and is_rounded(kind, given, wanted, answer))):
            return False
    return True


def enough_decimals(kind: Kind[Any]) -> int | None:
    """For an entry of a list, unless the tolerance asks for more."""
    return kind.decimals if kind.absolute is None and kind.tolerance >= Kind.tolerance else None


def is_rounded(kind: Kind[Any], given: float, wanted: float, answer: Sequence[float]) -> bool:
    """Whether an entry of the answer is the wanted one, to the decimals that the kind allows."""
    if (decimals := enough_decimals(kind)) is None:
        return False
    # A bare (0, 1) is a guess, and (0.000, 1.000) is not.
    if not any(x % 1 for x in answer) and "0" * decimals not in typed_text(answer):
        return False
    shown = next((n for n in range(decimals, 13) if round(given, n) == given), None)
    return shown is not None and abs(given - wanted) <= 0.5 * 10.0**-shown * EDGE


def general_slip(
    answer: Sequence[float], key: Sequence[float], matches: Callable[[list[float]], bool]
) -> Slip | None:
    """The slip that `matches` confirms once it is undone in every entry of the answer."""
    probabilities = all(0 <= entry <= 1 for entry in key)
    if rounds(answer, key):
        return TOO_FEW_DIGITS
    if not any(answer):
        return None
    if matches([-entry for entry in answer]):
        return SIGN
    if probabilities and matches([entry / 100 for entry in answer]):
        return PERCENT
    if probabilities and matches([1 - entry for entry in answer]):
        return COMPLEMENT
    if matches([1 / entry if entry else 0.0 for entry in answer]):
        return RECIPROCAL
    return None


def write_entries(entries: Sequence[float], figures: int, largest: float | None = None) -> str:
    floor = min(DUST * (largest or max(map(abs, entries), default=0.0)), _LARGEST_DUST)
    return ", ".join([write_number(x if abs(x) > floor else 0.0, figures) for x in entries])
