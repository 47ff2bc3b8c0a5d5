"""How long a student waits for the site that `pencilml site` writes, in Chromium on loopback.

A visit runs from asking for the address to seeing a problem, with a button pressed at once:
"Start practising", or that of a family whose keys need SymPy, which is the most there is to load.
A verdict runs from pressing "Check" to the first frame drawn of the page that has it.
"""

import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import pencilml
from measure import header, row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.browsers import chromium
from support.commands import run
from support.practice import fill_history
from support.static_site import Visitor, web_space

VISITS = 3
PAST_ANSWERS = 10_000
BUTTONS = {
    'by "Start practising"': ".hero .primary",
    "of a family that needs SymPy": ".rows [value=gaussian-boundary]",
}

_PRESS = """
const [selector, fill, done] = arguments;
const shown = () => [...document.querySelectorAll("iframe")].filter((frame) => frame.title).at(-1);
const [before, start] = [shown(), performance.now()];
const page = before.contentDocument;
if (fill) {
  for (const box of page.querySelectorAll(".entry input:not([type])")) box.value = "0.317";
  for (const picker of page.querySelectorAll(".entry select")) picker.selectedIndex = 1;
  page.querySelector(".entry input[type]")?.click();
}
page.querySelector(selector).click();
const look = () =>
  requestAnimationFrame(shown() === before ? look : () => done(performance.now() - start));
look();
"""


def press(student: Visitor, selector: str, *, fill: bool = False) -> float:
    """Milliseconds until the next page is drawn."""
    return student.browser.execute_async_script(_PRESS, selector, fill)


def visit(student: Visitor, address: str, button: str) -> float:
    student.opens("about:blank")
    start = time.perf_counter()
    student.opens(address)
    student.sees("Start practising")
    press(student, button)
    seconds = time.perf_counter() - start
    student.sees("Show solution")
    return seconds


def verdicts(student: Visitor, families: list[str]) -> list[float]:
    """One guess at each family: a wrong answer costs more to mark than a right one."""
    times = []
    for family in families:
        press(student, ".brand")
        press(student, f".rows [value={family}]")
        times.append(press(student, ".part .primary", fill=True))
        # The driver cannot hand back an element of the frame.
        assert student.run("return Boolean(document.querySelector('#news'))"), family
    return times


def load(student: Visitor, address: str, history: Path) -> None:
    student.opens(f"{address}#/history")
    student.sees("Move your history")
    student.in_frame("[type=file]").send_keys(str(history))
    student.browser.switch_to.default_content()
    press(student, "form button")
    student.sees("Your history is loaded")


def report_visits(work: str, seconds: list[float], target: int) -> None:
    measured = f"{median(seconds):.1f} s; slowest of {len(seconds)}, {max(seconds):.1f} s"
    row(f"The static site's first problem {work}", measured, f"{target} s", max(seconds) < target)


def report_verdicts(work: str, times: list[float]) -> None:
    slow = quantiles(times, n=20)[-1]
    measured = f"{slow:.0f} ms; median of {len(times)}, {median(times):.0f} ms"
    row(f"A verdict in the static site {work}, 95th percentile", measured, "200 ms", slow < 200)


def main() -> None:
    with TemporaryDirectory() as name, web_space(www := Path(name, "www")) as space:
        run("site --out", www)
        size = sum(file.stat().st_size for file in www.rglob("*") if file.is_file()) / 1e6
        row("The static site", f"{size:.1f} MB", "25 MB", size <= 25)
        first, later = defaultdict(list), defaultdict(list)
        address = f"{space.url}/"
        for number in range(VISITS):
            for order, (how, button) in enumerate(BUTTONS.items(), 1):
                profile = Path(name, f"profile-{number}-{order}")
                with chromium(profile) as browser:
                    first[how].append(visit(student := Visitor(browser), address, button))
                    if order == len(BUTTONS):
                        student.waits_until_all_is_kept()
            for how, button in BUTTONS.items():
                with chromium(profile) as browser:
                    later[how].append(visit(Visitor(browser), address, button))
        with chromium(profile) as browser:
            (student := Visitor(browser)).opens(address)
            student.sees("Start practising")
            fresh = verdicts(student, families := list(pencilml.families()))
            history = fill_history(Path(name, "history.sqlite"), PAST_ANSWERS).path
            load(student, address, history)
            seasoned = verdicts(student, families[::3])
    for how in BUTTONS:
        report_visits(f"{how}, first visit", first[how], 10)
        report_visits(f"{how}, later visit", later[how], 4)
    report_verdicts("with a new history", fresh)
    report_verdicts(f"after {PAST_ANSWERS:,} answers", seasoned)


if __name__ == "__main__":
    header()
    main()
