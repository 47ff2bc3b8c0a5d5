"""`pencilml rename`."""

from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._regrading import change_class, folder_argument
from pencilml._cli._shared import families_option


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
    from pencilml._quiz.naming import find_student
    from pencilml._quiz.renaming import rename

    change_class(
        folder,
        catalogue,
        lambda built: rename(built, find_student(built.sittings, student), new_id),
    )
