"""`pencilml override`."""

from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._regrading import Grading, change_and_grade, dry_run_option, folder_argument
from pencilml._cli._shared import families_option, json_option, usage_errors


@click.command("override")
@folder_argument
@click.argument("student")
@click.argument("part")
@click.argument("score", type=float, required=False)
@click.option("--reason", default="", help="Required. The student sees it on the feedback sheet.")
@click.option("--undo", is_flag=True, help="Remove the override.")
@families_option
@dry_run_option
@json_option
def command(
    folder: Path,
    student: str,
    part: str,
    score: float | None,
    reason: str,
    undo: bool,
    dry_run: bool,
    as_json: bool,
    catalogue: Catalogue,
) -> None:
    """Set one student's score for one part by hand.

    STUDENT is an id or an e-mail address. PART is a label such as 1b, or PROBLEM.PART. The score
    survives every regrade, and keeps its proportion if the part's points change.

    \b
    Examples:
      pencilml override midterm 1001 1b 1.5 --reason "Right method, one slip."
      pencilml override midterm 1001 1b --undo
    """
    from pencilml._grading.decisions import MOST_REASON, remove_override, set_override
    from pencilml._grading.gradebook import Gradebook
    from pencilml._quiz.naming import find_student

    if undo == (score is not None):
        raise click.UsageError("give either a SCORE or --undo")
    if not undo and not reason.strip():
        raise click.UsageError('an override needs a reason, as in --reason "Right method."')
    if len(reason) > MOST_REASON:
        raise click.UsageError(f"the reason is longer than the limit of {MOST_REASON:,} characters")

    def decide(book: Gradebook) -> None:
        with usage_errors():
            sitting = find_student(book.roll(), student)
            if score is None:
                remove_override(book, sitting, part)
            else:
                set_override(book, sitting, part, score, reason)

    change_and_grade(Grading(folder, catalogue, dry_run, as_json), decide)
