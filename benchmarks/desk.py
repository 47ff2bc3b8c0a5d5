"""Finish a class at `pencilml desk` in Chromium: its screens, keystrokes and waits.

The scans are those of scans.py, and so simulated. A script plays a marker who overlooks nothing:
it retypes every box that was not read as it was written.
"""

import csv
import json
import re
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import parse_qsl, urlsplit

import click
import psutil
from selenium.webdriver import Keys

import scans
from measure import header, row
from pencilml._catalogue import INSTALLED
from pencilml._desk.readings import offered_text
from pencilml._grading.confirming import Confirmation, confirm
from pencilml._grading.gradebook import reopen_gradebook
from pencilml._grading.scanned import scanned_parts
from support import browsers
from support.desk_in_browser import Box, corrections, look, press

DOUBTFUL = "Doubtful answers"
GLANCE = 0.26
"""Seconds. The desk takes no Enter sooner after a new screen."""
WINDOW = {"width": 1440, "height": 800, "deviceScaleFactor": 1, "mobile": False}
PROOF = r"""[[problems]]
id = "proof"
text = 'Show that $\lVert Xw - y \rVert^2$ is convex.'
answer = 'The Hessian is $2 X^T X$.'
rubric = [{ points = 3, text = "Finds the Hessian" }, { points = 3, text = "Argues its sign" }]
"""
STOPWATCH = """
window.waits = [];
let pressed;
addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
document.addEventListener("screen", () => {
  const since = pressed;
  requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - since)));
});
"""


class Marker:
    def __init__(self, browser, server: psutil.Process) -> None:
        self.browser, self._server = browser, server
        self.kinds: list[str] = []
        self.keys: Counter[str] = Counter()
        self.unplayed: Counter[str] = Counter()
        self.cpu: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.screen = look(browser)
        browser.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
        self._used = self._cpu_so_far()

    def _cpu_so_far(self) -> Counter[str]:
        """Unlike the clock, it depends little on what else the machine is doing."""
        metrics = self.browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        page = next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")
        return Counter(server=sum(self._server.cpu_times()[:2]), page=page)

    def finishes(self, kind: str, keys: list[str], last: str = Keys.ENTER) -> None:
        before, start = self.screen[0], self._used
        time.sleep(GLANCE)
        press(self.browser, [*keys, last])
        self.screen = look(self.browser)
        assert self.screen[0] != before, self.browser.find_element("id", "status").text
        self.kinds.append(kind)
        self.keys[kind] += len(keys) + 1
        self._used = self._cpu_so_far()
        self.cpu[kind] += self._used - start

    def counts_all_but(self, last: int, written: dict) -> None:
        """This part's other doubtful answers are counted, and confirmed without the browser."""
        url = self.screen[0]
        part = tuple(dict(parse_qsl(urlsplit(url).query))[name] for name in ("problem", "part"))
        with reopen_gradebook(Path("out"), INSTALLED) as book:
            every = book.store.worklists.scanned_answers(*part)
            answers = [answer for answer in every if answer.is_doubtful][:-last]
            for sitting, (readings, _) in scanned_parts(book, part, answers).items():
                id, label = book.store.sittings.numbered(sitting).id, readings[0].label
                boxes = [
                    Box(
                        r.kind == "tick",
                        offered_text(r),
                        r.kind != "tick" and r.state == "doubtful",
                    )
                    for r in readings
                ]
                self.keys[DOUBTFUL] += len(corrections(url, label, [(id, boxes)], written)) + 1
                # One by one, so that the store grows as it does at the desk.
                confirm(
                    book,
                    [
                        Confirmation(r.number, r.version, written[id, label, r.entry])
                        for r in readings
                    ],
                )
        self.unplayed[DOUBTFUL] += len(answers)
        if answers:
            self.finishes("", [], Keys.PAGE_DOWN)

    def report(self) -> None:
        script = "setTimeout(() => arguments[0](waits), 500)"
        waits = list(zip(self.kinds, self.browser.execute_async_script(script), strict=True))
        for kind, screens in Counter(self.kinds).items():
            own = [wait for other, wait in waits if other == kind]
            if kind and len(own) > 1:
                slow = quantiles(own, n=20)[-1]
                cpu = (f"{who} {1000 * s / screens:.0f} ms" for who, s in self.cpu[kind].items())
                row(
                    kind,
                    f"{screens + self.unplayed[kind]:,} screens, {self.keys[kind]:,} keystrokes",
                    "",
                )
                times = f"median {median(own):.0f} ms, 95th percentile {slow:.0f} ms"
                times += f", longest {max(own):.0f} ms"
                row(
                    f"From Enter to the next screen, {screens:,} times",
                    times,
                    "100 ms",
                    slow <= 100,
                )
                row("Mean CPU time for a screen, with its typing", ", ".join(cpu), "")


@contextmanager
def at_the_desk(folder: str) -> Iterator[Marker]:
    command = scans.pencilml("desk", folder, "--port", "0")
    with (
        psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as desk,
        tempfile.TemporaryDirectory() as profile,
    ):
        try:
            with browsers.chromium(profile) as browser:
                browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", WINDOW)
                browser.get(re.search(r"http\S+", desk.stdout.readline())[0])
                marker = Marker(browser, desk)
                browser.execute_script(STOPWATCH)
                marker.finishes("", [])
                yield marker
                marker.report()
        finally:
            desk.terminate()


def pencilml(*words: str) -> str:
    return subprocess.run(scans.pencilml(*words), check=True, capture_output=True).stdout.decode()


def confirm_readings(written: dict, sample: int | None) -> None:
    with at_the_desk("out") as marker:
        while "/readings" in (url := marker.screen[0]):
            if "single" in url and sample:
                marker.counts_all_but(sample, written)
            kind = DOUBTFUL if "single" in url else "Grids of sure answers"
            marker.finishes(kind, corrections(*marker.screen, written))
    readings = json.loads(pencilml("scan", "out", "--json"))["readings"]
    students = json.loads(pencilml("grade", "out", "--json"))["students"]
    parts = [part["status"] for student in students for part in student["parts"]]
    row("Work", f"{len(students)} papers, {len(parts):,} parts, {len(readings):,} boxes", "")
    # The class wrote right answers or none.
    others = sum(status not in ("correct", "blank") for status in parts)
    row("Parts left pending or marked wrong", str(others), "0", not others)


def mark_proofs(papers: int) -> None:
    Path("proof.toml").write_text(PROOF)
    pencilml("build", "proof.toml", "--versions", str(papers), "--out", "proof", "--format", "md")
    with Path("proofs.csv").open("w", newline="") as file:
        answers = ([f"v{n + 1:03}", "The Hessian is semidefinite. " * 20] for n in range(papers))
        csv.writer(file).writerows([["id", "1"], *answers])
    pencilml("grade", "proof", "proofs.csv")
    with at_the_desk("proof") as marker:
        while "/marks" in marker.screen[0]:
            marker.finishes("A typed proof, with two rubric items", ["1", "2"])


@click.command(help=__doc__)
@click.option("--papers", default=120, show_default=True)
@click.option(
    "--scanned",
    type=click.Path(exists=True, path_type=Path),
    help="Work in this folder, as scans.py --keep left it.",
)
@click.option(
    "--sample",
    type=click.IntRange(1),
    help="Play only the last so many doubtful answers of a part.",
)
def main(papers: int, scanned: Path | None, sample: int | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        with chdir(scanned or scratch):
            if not scanned:
                scans.build(papers)
                scans.simulate(list(scans.CONDITIONS), half=1, seed=2)
                pencilml("scan", "out", "stack.pdf", "--model", str(scans.packaged_model()))
            written = {box: facts[2] for box, facts in scans.truth()[1].items()}
            header()
            confirm_readings(written, sample)
        with chdir(scratch):
            mark_proofs(papers)


if __name__ == "__main__":
    main()
