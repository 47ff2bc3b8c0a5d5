"""How well and how fast `pencilml scan` reads simulated scans, as docs/scanning.md reports it.

The digits are MNIST's, from the half that the reader's thresholds were not chosen on.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import chdir, suppress
from pathlib import Path

import click
import numpy as np
import psutil
from PIL import Image

from measure import header, row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.simulated_class import filled_page, right_answers
from support.simulated_scans import CONDITIONS, as_pdf, packaged_model

FAMILIES = ("bayes-rule", "pca", "viterbi", "least-squares", "concepts")
BLANKS, STRIKES = 0.04, 0.03
"""Shares of the parts that are left blank, and of the boxes with something struck out."""
TRUTH = Path("truth.json")


def pencilml(*words: str) -> list[str]:
    return [sys.executable, "-m", "pencilml", *words]


def build(papers: int) -> None:
    problems = "".join(f'[[problems]]\nfamily = "{family}"\n' for family in FAMILIES)
    Path("quiz.toml").write_text(f'secret = "for-the-benchmark"\n{problems}')
    Path("roster.csv").write_text("id,name\n" + "".join(f"s{n},S {n}\n" for n in range(papers)))
    words = pencilml("build", "quiz.toml", "--roster", "roster.csv", "--out", "out")
    subprocess.run(words, check=True, capture_output=True)


def simulate(conditions: list[str], half: int, seed: int) -> None:
    """Writes stack.pdf, shuffled, and its `truth`."""
    rng, sheets, pages, boxes = np.random.default_rng(seed), list(right_answers("out")), [], {}

    def scans():
        for at in rng.permutation(len(sheets)):
            (student, page, own), condition = sheets[at], conditions[len(pages) % len(conditions)]
            skipped = {label for label in sorted({b[0] for b in own}) if rng.random() < BLANKS}
            own = [(*box[:4], box[4] * (box[0] not in skipped)) for box in own]
            image, struck = filled_page("out", student, page, own, rng, half, STRIKES)
            pages.append((student, page, condition))
            for label, entry, kind, _, text in own:
                boxes[student, label, entry] = condition, kind, text, (label, entry) in struck
            scan, content = CONDITIONS[condition](image, rng), io.BytesIO()
            scan.convert("L").save(content, "JPEG", quality=90 if scan.mode == "1" else 75)
            yield content.getvalue()

    as_pdf(scans(), "stack.pdf")
    TRUTH.write_text(json.dumps([pages, list(boxes.items())]))


def truth() -> tuple[list, dict]:
    """What each page is, and what is in each box."""
    pages, boxes = json.loads(TRUTH.read_text())
    return pages, {tuple(box): facts for box, facts in boxes}


def timed_scan(*words: str, every: float = 0.1) -> tuple[float, float, float]:
    """The seconds on the clock and on the CPU, and all its processes' most MB. See scan.json."""
    before, start, most = sum(os.times()[2:4]), time.monotonic(), 0
    with Path("scan.json").open("w") as output:
        process = psutil.Popen(pencilml("scan", "out", "--json", *words), stdout=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                most = max(most, sum(member.memory_info().rss for member in family))
            time.sleep(every)
    return time.monotonic() - start, sum(os.times()[2:4]) - before, most / 1e6


def time_the_largest(model: str) -> None:
    build(1)
    header()
    for mode in ("RGBA", "I;16"):
        Image.new(mode, (7_000, 10_000), "white").save("largest.png", compress_level=1)
        _, cpu, megabytes = timed_scan("largest.png", "--model", model, every=0.01)
        row(f"The largest image, {mode}", f"{cpu:.1f} s of CPU, {megabytes:.0f} MB", "")


def tally(result: dict, pages: list, boxes: dict) -> dict[str, Counter]:
    counts: dict[str, Counter] = defaultdict(Counter)
    for found, (student, page, condition) in zip(result["pages"], pages, strict=True):
        is_right = (found["student"], found["sheet_page"]) == (student, page)
        is_wrong = found["student"] is not None and not is_right
        counts[condition].update(pages=1, identified=is_right, misplaced=is_wrong)
    for reading in result["readings"]:
        condition, kind, text, is_struck = boxes[
            reading["student"], reading["label"], reading["entry"]
        ]
        is_exact, is_doubtful = reading["text"] == text, reading["state"] == "doubtful"
        count = counts[condition]
        count.update(boxes=1, doubtful=is_doubtful, wrong=not (is_exact or is_doubtful))
        if is_struck:
            count.update(struck=1, struck_doubtful=is_doubtful)
        elif kind == "number" and text:
            count.update(numbers=1, exact=is_exact, sure=not is_doubtful)
            count.update(wrong_numbers=not (is_exact or is_doubtful))
        elif text:
            count.update(ticks=1, sure_ticks=is_exact and not is_doubtful)
    return counts


def report(counts: dict[str, Counter]) -> Counter:
    print("| Scan | Pages identified | Numbers | Exact | Sure | Boxes | Wrong, not doubtful |")
    print("|---|---|---|---|---|---|---|")
    total = sum(counts.values(), Counter())
    for name, n in (*counts.items(), ("**All**", total)):
        exact, sure = (f"{n[what] / max(n['numbers'], 1):.0%}" for what in ("exact", "sure"))
        cells = (
            f"{n['identified']} of {n['pages']}",
            n["numbers"],
            exact,
            sure,
            n["boxes"],
            n["wrong"],
        )
        print(f"| {name} | {' | '.join(map(str, cells))} |")
    print()
    return total


@click.command(help=__doc__)
@click.option("--papers", default=120, show_default=True)
@click.option("--only", multiple=True, type=click.Choice(list(CONDITIONS)), help="Repeatable.")
@click.option("--half", default=1, show_default=True, help="Of the digits: 0 to tune on.")
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--keep",
    type=click.Path(path_type=Path),
    help="A folder to leave the scanned quiz in, for desk.py. A stack that it has is used again.",
)
@click.option("--largest", is_flag=True, help="Instead, time the largest images that are allowed.")
def main(
    papers: int, only: tuple[str, ...], half: int, seed: int, keep: Path | None, largest: bool
) -> None:
    model = str(Path(os.environ.get("PENCILML_SCAN_MODEL") or packaged_model()).absolute())
    with tempfile.TemporaryDirectory() as scratch:
        if keep:
            keep.mkdir(exist_ok=True)
        with chdir(keep or scratch):
            if largest:
                time_the_largest(model)
                return
            shutil.rmtree("out", ignore_errors=True)
            build(papers)
            if not TRUTH.exists():
                simulate(list(only or CONDITIONS), half, seed)
            pages, boxes = truth()
            clock, cpu, megabytes = timed_scan("stack.pdf", "--model", model)
            result = json.loads(Path("scan.json").read_text())
    n = report(tally(result, pages, boxes))
    header()
    row(
        "Pages identified",
        f"{n['identified']} of {n['pages']}",
        "all",
        n["identified"] == n["pages"],
    )
    row("Pages given to the wrong student", str(n["misplaced"]), "0", not n["misplaced"])
    exact, wrong = n["exact"] / n["numbers"], n["wrong"] / n["boxes"]
    row("Numbers read exactly", f"{exact:.1%} of {n['numbers']:,}", "85%", exact >= 0.85)
    row("Boxes wrong but not doubtful", f"{wrong:.2%} of {n['boxes']:,}", "0.5%", wrong <= 0.005)
    row("The same, of written numbers alone", f"{n['wrong_numbers'] / n['numbers']:.2%}", "")
    row("Boxes that are doubtful", f"{n['doubtful'] / n['boxes']:.0%}", "")
    row("Ticks read and sure", f"{n['sure_ticks']} of {n['ticks']}", "")
    row("Strike-outs that are doubtful", f"{n['struck_doubtful']} of {n['struck']}", "")
    allowed, took = 300 * n["pages"] / 960, f"{clock:.0f} s, with {cpu:.0f} s of CPU"
    row(f"Time for {n['pages']} pages", took, f"{allowed:.0f} s", clock < allowed)
    row("Memory of all processes", f"{megabytes:.0f} MB", "1,000 MB", megabytes < 1000)


if __name__ == "__main__":
    main()
