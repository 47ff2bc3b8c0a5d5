"""How long a student waits for `pencilml serve`, with a long history behind them.

Each time runs from sending a form to having the whole page that it redirects to. Every request
after the server prints its address is counted, so that includes the first use of each family.
The start is the server's CPU time until it has sent its first page, in import floors.
"""

import os
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil

import pencilml
from commands import FLOOR, typical
from measure import header, row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.practice import fill_history, keys, mistakes
from support.web import as_fields, serving

PAST_ANSWERS = 10_000
ADAPTIVE_PROBLEMS = 60
STARTS = 5


class Student:
    def __init__(self, address: str, tutor) -> None:
        self.address, self.tutor = address, tutor
        self.browser = build_opener(ProxyHandler({}))
        self.verdicts: list[float] = []
        self.pages: list[float] = []

    def post(self, times: list[float], path: str, form: dict | list) -> int:
        """The id of the problem that it leads to."""
        start = time.perf_counter()
        with self.browser.open(self.address + path, urlencode(form).encode()) as page:
            page.read()
        times.append(1000 * (time.perf_counter() - start))
        return int(page.url.rpartition("/")[2])

    def work(self, path: str, **form: str) -> int:
        """Each part gets a named mistake, if it has one and a try to spare, and then its key."""
        problem = self.post(self.pages, path, form)
        wrong = mistakes(self.tutor, problem)
        for part, key in keys(self.tutor, problem).items():
            spare = min(self.tutor.problem(problem).part(part).tries_left - 1, 1)
            for step, typed in enumerate([*(w.answer for w in wrong[part][:spare]), key]):
                answer = [*self.fields(problem, part, typed), ("step", step)]
                self.post(self.verdicts, f"problems/{problem}/parts/{part}", answer)
        assert all(part.state == "solved" for part in self.tutor.problem(problem).parts)
        return problem

    def fields(self, problem: int, name: str, typed: str) -> list[tuple]:
        return [(f"answer-{name}", field) for field in as_fields(self.tutor, problem, name, typed)]


def report(work: str, times: list[float], target: int) -> None:
    slow = quantiles(times, n=20)[-1]
    measured = f"{slow:.0f} ms; slowest of {len(times)}, {max(times):.0f} ms"
    row(f"{work}, 95th percentile", measured, f"{target} ms", slow < target)


def first_page(history: Path) -> tuple[float, float]:
    """The seconds that it takes, of CPU time and by the clock."""
    start = time.perf_counter()
    with serving(history) as address, build_opener(ProxyHandler({})).open(address) as page:
        assert b"Start practising" in page.read()
        waited = time.perf_counter() - start
        (server,) = (child for child in psutil.Process().children() if "serve" in child.cmdline())
        return sum(server.cpu_times()[:4]), waited


def report_start(history: Path) -> None:
    """The first start compiles bytecode, and is not counted."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    used, waited = zip(*[first_page(history) for _ in range(1 + STARTS)][1:], strict=True)
    floor = typical(*FLOOR)
    floors = median(used) / floor
    measured = f"{floors:.2f} floors of {floor:.2f} s; {median(waited):.2f} s by the clock"
    row("`serve`, until the first page", measured, "1.5", floors <= 1.5)


def main() -> None:
    with TemporaryDirectory() as folder:
        tutor = fill_history(Path(folder, "history.sqlite"), PAST_ANSWERS)
        report_start(tutor.path)
        with serving(tutor.path) as address:
            student = Student(address, tutor)
            for family in pencilml.families():
                student.work("sessions", mode="chosen", target=family)
            problem = student.work("sessions", mode="adaptive")
            for _ in range(ADAPTIVE_PROBLEMS):
                problem = student.work(f"problems/{problem}/next")
    report(f"A verdict in the browser after {PAST_ANSWERS:,} answers", student.verdicts, 50)
    report(f"A new problem page after {PAST_ANSWERS:,} answers", student.pages, 300)


if __name__ == "__main__":
    header()
    main()
