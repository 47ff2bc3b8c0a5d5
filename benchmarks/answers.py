"""The time to read one typed answer and compare it with its key, beside two others."""

import json
import logging
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median

from math_verify import parse, verify
from sympy.parsing.sympy_parser import T, parse_expr

import pencilml
from measure import header, row

CORPUS = Path(__file__).parents[1] / "tests/data/answers.jsonl"
PASSES = 5


def cases() -> list[dict]:
    """Only answers that can be read: `parse_expr` runs its text, and would not survive the rest."""
    corpus = map(json.loads, CORPUS.read_text("utf-8").splitlines())
    return [case for case in corpus if case["expect"] in ("correct", "incorrect")]


def median_microseconds(read: Callable[[dict], object]) -> float:
    """Each answer's best time over whole passes, since math-verify remembers its last 20."""

    def seconds(case: dict) -> float:
        start = time.perf_counter()
        read(case)
        return time.perf_counter() - start

    passes = [list(map(seconds, cases())) for _ in range(PASSES)]
    return 1e6 * median(map(min, *passes))


def with_pencilml(case: dict) -> None:
    pencilml.check_answer(case["kind"], case["key"], case["typed"], **case["options"])


def with_sympy(case: dict) -> None:
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        parse_expr(case["typed"], transformations=T[:])


def with_math_verify(case: dict) -> None:
    """Its key is parsed once, as ours is."""
    verify(_gold(case["key"]), parse(f"${case['typed'].strip('$')}$"))


@cache
def _gold(key: str) -> list:
    return parse(f"${key}$")


def main() -> None:
    logging.disable()
    ours = median_microseconds(with_pencilml)
    for rival, read, target in (
        ("`parse_expr`", with_sympy, 5),
        ("math-verify", with_math_verify, 25),
    ):
        theirs = median_microseconds(read)
        measured = f"{theirs / ours:.1f} times faster ({ours:.0f} µs against {theirs:,.0f})"
        row(f"One typed answer, beside {rival}", measured, str(target), theirs >= target * ours)


if __name__ == "__main__":
    header()
    main()
