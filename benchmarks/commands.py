"""Whole commands on a quiz of the six core families, in import floors of CPU time."""

import csv
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from measure import header, row

PENCILML = (sys.executable, "-m", "pencilml")
FLOOR = (sys.executable, "-c", "import sympy, numpy, jinja2, click")


class Cost(NamedTuple):
    seconds: float
    """User and system time, with that of child processes."""
    megabytes: float
    """The most that all of the processes held at once."""
    elapsed: float


def cost(*command: str) -> Cost:
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    before, peak = os.times(), 0
    with tempfile.TemporaryFile() as errors:
        process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.05)
        if process.returncode:
            errors.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read().decode()}")
    after = os.times()
    used = after.children_user + after.children_system
    return Cost(
        used - before.children_user - before.children_system,
        peak / 1e6,
        after.elapsed - before.elapsed,
    )


def typical(*command: str, runs: int = 5) -> float:
    """The first run compiles bytecode, and is not counted."""
    cost(*command)
    return median(cost(*command).seconds for _ in range(runs))


def build(students: int, format: str) -> Cost:
    out = f"{format}-{students}"
    options = f"--versions {students} --format {format} --out {out}"
    return cost(*PENCILML, "build", "quiz.toml", *options.split())


def grade(students: int, share_wrong: float) -> Cost:
    """Each run grades a fresh copy of the Markdown build, so that no verdict is reused."""
    shutil.rmtree("graded", ignore_errors=True)
    Path("graded/instructor").mkdir(parents=True)
    shutil.copy(f"md-{students}/instructor/quiz.sqlite", "graded/instructor")
    with Path(f"md-{students}/instructor/keys.csv").open(encoding="utf-8-sig", newline="") as keys:
        labels, *rows = csv.reader(keys)
    rng = random.Random(0)
    with Path("responses.csv").open("w", encoding="utf-8", newline="") as responses:
        writer = csv.writer(responses)
        writer.writerow(labels)
        for student, *answers in rows:
            typed = (spoiled(a, rng) if rng.random() < share_wrong else a for a in answers)
            writer.writerow([student, *typed])
    return cost(*PENCILML, "grade", "graded", "responses.csv")


def middle_grade(share_wrong: float) -> Cost:
    return sorted(grade(300, share_wrong) for _ in range(3))[1]


def grade_again(runs: int = 5) -> float:
    """After `grade`: the whole file once more, each time with another student's answers changed."""
    with Path("responses.csv").open(encoding="utf-8", newline="") as responses:
        labels, *rows = csv.reader(responses)
    rng, seconds = random.Random(1), []
    for changed in rng.sample(rows, runs):
        changed[1:] = (spoiled(a, rng) if rng.random() < 1 / 3 else a for a in changed[1:])
        with Path("responses.csv").open("w", encoding="utf-8", newline="") as responses:
            csv.writer(responses).writerows([labels, *rows])
        seconds.append(cost(*PENCILML, "grade", "graded", "responses.csv").seconds)
    return median(seconds)


def spoiled(key: str, rng: random.Random) -> str:
    """A readable wrong answer: another label, or the first digit of a number changed."""
    if re.match(r"[ws]\d", key):
        return key[0] + ("2" if key[1] == "1" else "1") + key[2:]
    digit = r"(?<![\w.])(0\.0*)?([1-9])"
    return re.sub(
        digit, lambda m: f"{m[1] or ''}{(int(m[2]) + rng.randint(1, 6)) % 9 + 1}", key, count=1
    )


def measure(scale: int) -> None:
    floor = typical(*FLOOR)
    row("The import floor", f"{floor:.2f} s", "")

    def report(work: str, seconds: float, target: float) -> None:
        floors = seconds / floor
        row(work, f"{floors:.2f} floors", f"{target:g}", floors <= target)

    def report_scaling(work: str, large: Cost, small: Cost, megabytes: int) -> None:
        ratio, allowed = large.seconds / small.seconds, 1.1 * scale / 300
        measured = f"{ratio:.1f} times the cost of 300, {large.megabytes:.0f} MB"
        measured += f", {large.seconds / large.elapsed:.1f} cores busy"
        met = ratio <= allowed and large.megabytes < megabytes
        row(f"{work}, {scale:,} students", measured, f"{allowed:.0f}, {megabytes} MB", met)

    for words in ("--help", "list"):
        report(f"`{words}`", typical(*PENCILML, words), 0.3)
    # This seed has a square root in its key, so SymPy is imported.
    for words in ("show pca --seed 2 --solution", "check pca --seed 2 mean=1,2 explained=0.5"):
        report(f"`{words.split()[0]}`, one PCA problem", typical(*PENCILML, *words.split()), 1.5)
    cost(*PENCILML, "init", "--example", "core")
    Path("quiz.toml").write_text('secret = "benchmark"\n' + Path("quiz.toml").read_text("utf-8"))
    for format in ("md", "pdf"):
        build(1, format)
    grade(1, 0.5)
    built = build(300, "md")
    report("`build`, 300 students, Markdown", built.seconds, 10)
    report("`build`, 30 students, PDF", build(30, "pdf").seconds, 7)
    report("`grade`, 300 students, all right", middle_grade(0).seconds, 3)
    graded = middle_grade(1 / 3)
    report("`grade`, 300 students, a third wrong", graded.seconds, 5)
    report("`grade` again, one student of 300 changed", grade_again(), 1.5)
    if scale:
        report_scaling("`build`, Markdown", build(scale, "md"), built, 500)
        report_scaling("`grade`, a third wrong", grade(scale, 1 / 3), graded, 400)


def main(scale: int = 0) -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        measure(scale)


if __name__ == "__main__":
    header()
    main()
