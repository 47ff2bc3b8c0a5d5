"""`pencilml build`."""

import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import click

from pencilml._cli._shared import warn

T = TypeVar("T")

FORMATS = ("md", "tex", "html", "pdf")


@click.command("build")
@click.argument("quiz", type=click.Path(path_type=Path))
@click.option(
    "--roster", type=click.Path(path_type=Path), metavar="FILE", help="The class, as CSV or xlsx."
)
@click.option(
    "--versions", type=click.IntRange(min=1), metavar="N", help="N unnamed versions instead."
)
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="The folder."
)
@click.option(
    "--format",
    "formats",
    multiple=True,
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Repeat it for several. By default pdf, or what DIR already has.",
)
@click.option(
    "--reissue",
    multiple=True,
    metavar="ID",
    help="Replace or remove this problem although it was issued.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=HEADING",
    help="Name the roster's id, name, first, last or email column, or its sheet.",
)
def command(
    quiz: Path,
    roster: Path | None,
    versions: int | None,
    out: Path,
    formats: tuple[str, ...],
    reissue: tuple[str, ...],
    columns: tuple[str, ...],
) -> None:
    """Make each student's own sheet and solutions.

    DIR/students is safe to hand out. DIR/instructor holds the solutions, the keys and one file to
    print. Build again to add a late student or a format: issued problems stay as they are.

    \b
    Examples:
      pencilml build quiz.toml --roster roster.csv --out quiz
      pencilml build quiz.toml --versions 4 --out mock --format html --format tex
      pencilml build quiz.toml --out quiz --reissue bayes-rule
    """
    from pencilml._quiz import enrolment, folder
    from pencilml._quiz.build import build
    from pencilml._quiz.store import STORE
    from pencilml._tables import read_roster

    if roster and versions:
        raise click.UsageError("use either --roster or --versions, not both")
    if not (roster or versions or (out / STORE).exists()):
        raise click.UsageError("say who the quiz is for, with --roster FILE or --versions N")
    if not all("=" in column for column in columns):
        raise click.UsageError('write --column as ROLE=HEADING, such as --column id="Matr. no"')
    named = {role.strip(): name.strip() for role, name in (c.split("=", 1) for c in columns)}
    students = read_roster(roster, named) if roster else enrolment.versions(versions or 0)
    built = build(quiz, students, out, formats, reissue, _Terminal())
    noun = ("version" if versions else "student") + "s" * (built.students != 1)
    new = f" ({built.new:,} new)" if built.new != built.students else ""
    click.echo(f"Built {', '.join(built.formats)} for {built.students:,} {noun}{new}.")
    click.echo(f"Sheets:    {out / folder.SHEETS}")
    click.echo(f"To print:  {', '.join(str(out / path) for path in built.print_files)}")
    click.echo(f"Solutions: {out / folder.SOLUTIONS}")
    click.echo(f"Keys:      {out / folder.KEYS}")


class _Terminal:
    def note(self, message: str) -> None:
        click.echo(message, err=True)

    def warn(self, message: str) -> None:
        warn(message)

    def track(self, task: str, items: Iterable[T], total: int) -> Iterator[T]:
        """Quick work is silent. A terminal gets one line that changes, and a log a few lines."""
        is_terminal = sys.stderr.isatty()
        due, shown = time.monotonic() + 2, False
        for done, item in enumerate(items, 1):
            yield item
            if time.monotonic() >= due or (shown and done == total):
                line = "\r" * is_terminal + f"{task}: {done:,} of {total:,}"
                click.echo(line, err=True, nl=not is_terminal or done == total)
                due, shown = time.monotonic() + (0.2 if is_terminal else 5), True
