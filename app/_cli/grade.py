"""`pencilml grade`."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._regrading import (
    Grading,
    Step,
    change_and_grade,
    dry_run_option,
    folder_argument,
)
from pencilml._cli._shared import encoding_option, families_option, json_option, read_headings, warn

if TYPE_CHECKING:
    from pencilml._grading.gradebook import Gradebook
    from pencilml._tables import Reading


@click.command("grade")
@folder_argument
@click.argument("responses", type=click.Path(path_type=Path), required=False)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="LABEL=HEADING",
    help="The column for a part's label, or for id, email, name or time. Repeatable.",
)
@click.option(
    "--replace", is_flag=True, help="Set the stored answers aside before reading RESPONSES."
)
@click.option(
    "--marks",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A table of scores given by hand: id, a column for each label, and any '1 comment'.",
)
@click.option("--undo", is_flag=True, help="Take back the last import. Nothing is deleted.")
@click.option(
    "--format",
    "formats",
    multiple=True,
    type=click.Choice(["md", "tex", "html", "pdf"], case_sensitive=False),
    help="Of the feedback sheets; md at first. Repeatable, and remembered.",
)
@click.option(
    "--gradebook",
    "gradebooks",
    multiple=True,
    type=click.Choice(["moodle", "canvas"], case_sensitive=False),
    help="Also write the grades as a file that this platform imports. Remembered.",
)
@click.option(
    "--quiz",
    "quiz_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Where the quiz file is now, if it has moved.",
)
@click.option("--new-keys", is_flag=True, help="Solve and mark everything again with this release.")
@click.option(
    "--dismiss",
    "dismissing",
    multiple=True,
    metavar="ITEM",
    help="Take an item off the review list, by its id or its kind. Repeatable.",
)
@encoding_option
@families_option
@dry_run_option
@json_option
def command(
    folder: Path,
    responses: Path | None,
    columns: tuple[str, ...],
    encoding: str | None,
    replace: bool,
    marks: Path | None,
    undo: bool,
    formats: tuple[str, ...],
    gradebooks: tuple[str, ...],
    quiz_file: Path | None,
    new_keys: bool,
    dismissing: tuple[str, ...],
    dry_run: bool,
    as_json: bool,
    catalogue: Catalogue,
) -> None:
    """Grade a built quiz, with feedback sheets and a class report.

    RESPONSES is a CSV file, a workbook, an HTML sheet's answer file, a folder of them or a zip of
    answer files, and adds to the answers stored in DIR. For an export it is Moodle's Responses
    report or Canvas's Student Analysis. Without it, the stored answers are graded again with the
    points, tolerances and follow-through shares that the quiz file has now.

    \b
    Examples:
      pencilml grade midterm responses.csv
      pencilml grade midterm responses.csv --column id=id --format pdf
      pencilml grade midterm --dry-run
      pencilml grade midterm --undo
    """
    from pencilml._grading.imports import take_back
    from pencilml._grading.new_keys import solve_again
    from pencilml._tables import Reading

    if responses is None and (replace or (columns and not marks)):
        raise click.UsageError("--replace and --column need RESPONSES")
    if (responses or marks) and undo:
        raise click.UsageError(
            "--undo takes back the last import, so it takes no RESPONSES or --marks"
        )
    steps: list[Step] = [take_back] if undo else []
    if new_keys:
        steps.append(solve_again)
    reading, headings = Reading(encoding, cache(warn)), read_headings(columns)
    if responses is not None:
        steps.append(partial(_read, responses, headings, reading, replace))
    if marks is not None:
        from pencilml._grading.marks_file import read_marks

        named = {} if responses else headings
        steps.append(partial(read_marks, path=marks, columns=named, reading=reading))
    grading = Grading(folder, catalogue, dry_run, as_json, quiz_file)
    change_and_grade(grading, *steps, formats=formats, dismissing=dismissing, gradebooks=gradebooks)


def _read(
    path: Path, headings: dict[str, str], reading: "Reading", replace: bool, book: "Gradebook"
) -> None:
    from pencilml._grading.ingest import read_table

    if book.exported and not headings and path.is_file():
        from pencilml._lms.attempts import read_attempts
        from pencilml._lms.reports import read_report

        if report := read_report(path, reading):
            read_attempts(book, path, report, replace=replace)
            return
    read_table(book, path, headings, reading, replace=replace)
