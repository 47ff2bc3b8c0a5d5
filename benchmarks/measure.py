"""Timing and reporting that the benchmarks share."""

import time
from collections.abc import Callable


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def row(work: str, measured: str, target: str, met: bool | None = None) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    print(f"| {work} | {measured} | {target} | {verdict} |", flush=True)


def header() -> None:
    print("| Work | Measured | Target | |\n|---|---|---|---|")
