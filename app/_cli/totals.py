"""`pencilml totals`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._shared import as_json_text, families_option, json_option
from pencilml._cli._terminal import Terminal

if TYPE_CHECKING:
    from pencilml._course import Course
    from pencilml._course.totals import Total


@click.command("totals")
@click.argument("path", type=click.Path(path_type=Path), metavar="COURSE")
@click.option(
    "--gradebook",
    "gradebooks",
    multiple=True,
    type=click.Choice(["moodle", "canvas"], case_sensitive=False),
    help="Also write the totals as a file that this platform imports. Remembered.",
)
@families_option
@json_option
def command(path: Path, gradebooks: tuple[str, ...], catalogue: Catalogue, as_json: bool) -> None:
    """Work out each student's total for a course, in percent.

    COURSE is a TOML file that puts built quizzes into weighted groups. The table is also written
    beside it, as CSV.

    \b
    Examples:
      pencilml totals course.toml
      pencilml totals course.toml --gradebook moodle
    """
    from pencilml._course import read_course
    from pencilml._course.results import read_results
    from pencilml._course.totals import table, totals
    from pencilml._files import write_atomically
    from pencilml._tables import csv_bytes

    terminal, course = Terminal(), read_course(path)
    students, results = read_results(course, catalogue, terminal)
    every = totals(course, students, results)
    rows = table(course, every)
    if unheld := [name for name, own in results.items() if not own]:
        terminal.note(f"Left out, because nobody has a grade there yet: {', '.join(unheld)}.")
    if provisional := sum(bool(total.pending) for total in every):
        terminal.note(
            f"Provisional totals: {provisional:,}. Pending parts count as 0 until marked."
        )
    for file, content in [
        (course.own_file("totals.csv"), csv_bytes(rows)),
        *_gradebooks(course, every, gradebooks, terminal),
    ]:
        write_atomically(file, content)
        terminal.note(f"Wrote {file}.")
    data = {"schema": 1, "students": [total.to_dict() for total in every]}
    click.echo(as_json_text(data) if as_json else _aligned([row[:-2] for row in rows]))


def _gradebooks(
    course: "Course", every: Sequence["Total"], asked: Sequence[str], terminal: Terminal
) -> Iterator[tuple[Path, bytes]]:
    """Also those that exist, since one that is left out of date would mislead."""
    from pencilml._lms.gradebooks import PLATFORMS, gradebook_csv

    for lms in PLATFORMS:
        path = course.own_file(f"totals-{lms}.csv")
        if lms in asked or path.exists():
            students, title = [total.student for total in every], f"{course.title} total".strip()
            file = gradebook_csv(lms, title, students, every, terminal.note, path.name)
            for item in file.left_out:
                terminal.warn(f"{item.student}: {item.message} {item.action}")
            yield path, file.content


def _aligned(rows: list[list[str]]) -> str:
    from pencilml.render.source import one_line

    cells = [list(map(one_line, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
