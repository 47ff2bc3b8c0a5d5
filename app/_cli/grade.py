"""`pencilml grade`."""

from functools import cache
from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._regrading import dry_run_option, finish, folder_argument
from pencilml._cli._shared import encoding_option, families_option, json_option, read_headings, warn


@click.command("grade")
@folder_argument
@click.argument("responses", type=click.Path(path_type=Path), required=False)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="LABEL=HEADING",
    help="The column for a part's label, or for id, email or name. Repeatable.",
)
@click.option("--replace", is_flag=True, help="Forget the stored answers before reading RESPONSES.")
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

    RESPONSES is a CSV file, a workbook or a folder of them, and adds to the answers stored in
    DIR. For an export it is Moodle's Responses report or Canvas's Student Analysis. Without it,
    the stored answers are graded again with the points, tolerances and follow-through shares that
    the quiz file has now.

    \b
    Examples:
      pencilml grade midterm responses.csv
      pencilml grade midterm responses.csv --column id=id --format pdf
      pencilml grade midterm --dry-run
    """
    from pencilml._grading.gradebook import open_gradebook
    from pencilml._grading.ingest import forget_answers, read_into
    from pencilml._lms.attempts import read_attempts
    from pencilml._lms.reports import read_report
    from pencilml._tables import Reading

    if responses is None and (replace or columns):
        raise click.UsageError("--replace and --column need RESPONSES")
    headings, reading = read_headings(columns), Reading(encoding, cache(warn))
    with open_gradebook(folder, catalogue, quiz_file) as book:
        if new_keys:
            book.solve_again()
        if replace:
            forget_answers(book)
        if responses is not None:
            may_be_report = book.layouts and not headings and responses.is_file()
            if may_be_report and (report := read_report(responses, reading)):
                read_attempts(book, responses, report)
            else:
                read_into(book, responses, headings, reading)
        finish(book, dry_run, as_json, formats, dismissing, gradebooks)
