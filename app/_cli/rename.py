"""`pencilml rename`."""

from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._regrading import Grading, change_and_grade, folder_argument
from pencilml._cli._shared import families_option, usage_errors
from pencilml._cli._terminal import Terminal


@click.command("rename")
@folder_argument
@click.argument("student")
@click.argument("new_id")
@families_option
def command(folder: Path, student: str, new_id: str, catalogue: Catalogue) -> None:
    """Change a student's id. They keep their paper, their answers and their grade.

    STUDENT is their present id or e-mail address. If a roster with the new id has made a second
    student of them, that one is withdrawn.

    \b
    Examples:
      pencilml rename midterm 1001 2001
    """
    from pencilml._grading.decisions import find_student
    from pencilml._quiz import BuiltQuiz, open_built
    from pencilml._quiz.printing import print_papers
    from pencilml._quiz.renaming import rename

    terminal = Terminal()
    with open_built(folder, terminal.note) as store:
        built = BuiltQuiz(folder, store)
        with usage_errors():
            done = built.afresh(
                lambda: rename(built, find_student(built.sittings, student), new_id)
            )
        click.echo(done)
        if not built.was_sat_online:
            print_papers(built, terminal)
        was_graded = bool(store.printouts.feedback())
    if was_graded:
        change_and_grade(Grading(folder, catalogue, dry_run=False, as_json=False))
