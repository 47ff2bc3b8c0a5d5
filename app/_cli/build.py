"""`pencilml build`."""

from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._shared import encoding_option, families_option, read_headings, warn
from pencilml._cli._terminal import Terminal

FORMATS = ("md", "tex", "html", "pdf")


@click.command("build")
@click.argument("quiz", type=click.Path(path_type=Path))
@click.option(
    "--roster", type=click.Path(path_type=Path), metavar="FILE", help="The class, as CSV or xlsx."
)
@click.option(
    "--versions",
    type=click.IntRange(min=1),
    metavar="N",
    help="N versions, which the roster's students share. Without a roster they are unnamed.",
)
@click.option(
    "--spares",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="N unnamed papers in reserve.",
)
@click.option(
    "--makeup",
    "make_ups",
    multiple=True,
    metavar="STUDENT",
    help="Draw this student a fresh paper. Their first is kept. Repeatable.",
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
    "--reword",
    multiple=True,
    metavar="ID",
    help="Take the new wording of this problem, and keep its numbers and answers.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=HEADING",
    help="Name the roster's id, name, first, last or email column, or its sheet.",
)
@encoding_option
@families_option
def command(
    quiz: Path,
    roster: Path | None,
    versions: int | None,
    spares: int,
    make_ups: tuple[str, ...],
    out: Path,
    formats: tuple[str, ...],
    reissue: tuple[str, ...],
    reword: tuple[str, ...],
    columns: tuple[str, ...],
    encoding: str | None,
    catalogue: Catalogue,
) -> None:
    """Make each student's own sheet and solutions.

    DIR/students is safe to hand out. DIR/instructor holds the solutions, the keys and one file to
    print. Build again to add a late student or a format: issued problems stay as they are.

    \b
    Examples:
      pencilml build quiz.toml --roster roster.csv --out quiz
      pencilml build quiz.toml --versions 4 --out mock --format html --format tex
      pencilml build quiz.toml --out quiz --reissue bayes-rule
      pencilml build quiz.toml --roster roster.csv --versions 2 --spares 1 --out room
    """
    from pencilml._grading.model import counted
    from pencilml._quiz import folder, read_quiz
    from pencilml._quiz.build import Order, build
    from pencilml._quiz.built import STORE
    from pencilml._quiz.enrolment import Entries
    from pencilml._quiz.marking_key import key_file
    from pencilml._tables import Reading, read_roster

    if not (roster or versions or (out / STORE).exists()):
        raise click.UsageError("say who the quiz is for, with --roster FILE or --versions N")
    named = read_headings(columns)
    students = read_roster(roster, named, Reading(encoding, warn)) if roster else []
    order = Order(
        read_quiz(quiz, catalogue, warn),
        Entries(students, versions or 0, spares, make_ups),
        formats,
        reissue,
        reword,
    )
    built = build(order, out, Terminal())
    sitters = counted(built.papers, "version" if versions and not roster else "student")
    sitters += f" and {counted(built.spares, 'spare')}" * bool(built.spares)
    new = f" ({built.new:,} new)" if built.new != built.papers + built.spares else ""
    click.echo(f"Built {', '.join(built.formats)} for {sitters}{new}.")
    click.echo(f"Sheets:    {out / folder.SHEETS}")
    click.echo(f"To print:  {', '.join(str(out / path) for path in built.print_files)}")
    click.echo(f"Solutions: {out / folder.SOLUTIONS}")
    keys = [folder.KEYS, *map(key_file, built.formats)]
    click.echo(f"Keys:      {', '.join(str(out / path) for path in keys)}")
