"""The mean CPU time of one vetted problem with its exact keys, over all levels."""

from functools import partial
from statistics import mean

import pencilml
from measure import cpu_seconds, header, row
from pencilml._catalogue import INSTALLED

CORE = (
    "bayes-rule",
    "likelihood-ratio",
    "gaussian-boundary",
    "gaussian-mean-update",
    "hmm-paths",
    "pca",
)
SEEDS = 100


def milliseconds(family: str) -> float:
    levels = INSTALLED.find(family).levels
    draw = partial(pencilml.generate, family)
    for level in levels:
        draw(seed=-1, level=level)  # Imports are not part of a draw.
    return 1000 * mean(
        cpu_seconds(partial(draw, seed=seed, level=level))
        for level in levels
        for seed in range(SEEDS)
    )


def report(name: str, times: dict[str, float], target: float) -> None:
    slowest = max(times, key=times.__getitem__)
    average = mean(times.values())
    measured = f"{average:.1f} ms; slowest `{slowest}`, {times[slowest]:.1f} ms"
    row(f"A vetted problem, {name}", measured, f"{target} ms", average <= target)


def main() -> None:
    times = {family: milliseconds(family) for family in pencilml.families()}
    report("core six", {family: times[family] for family in CORE}, 3)
    report(f"all {len(times)} families", times, 10)


if __name__ == "__main__":
    header()
    main()
