"""`pencilml void`."""

from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._regrading import Grading, change_and_grade, dry_run_option, folder_argument
from pencilml._cli._shared import families_option, json_option, usage_errors


@click.command("void")
@folder_argument
@click.argument("part")
@click.option("--undo", is_flag=True, help="Count the part again.")
@families_option
@dry_run_option
@json_option
def command(
    folder: Path, part: str, undo: bool, dry_run: bool, as_json: bool, catalogue: Catalogue
) -> None:
    """Take a part out of everyone's score and maximum.

    PART is a label such as 1b, or PROBLEM.PART. Its answers are kept, and later parts still earn
    follow-through marks from them.

    \b
    Examples:
      pencilml void midterm 1b --dry-run
      pencilml void midterm 1b
      pencilml void midterm 1b --undo
    """
    from pencilml._grading.decisions import set_voided
    from pencilml._grading.gradebook import Gradebook

    def decide(book: Gradebook) -> None:
        with usage_errors():
            set_voided(book, part, not undo)

    change_and_grade(Grading(folder, catalogue, dry_run, as_json), decide)
