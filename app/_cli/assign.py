"""`pencilml assign`."""

from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._regrading import change_class, folder_argument
from pencilml._cli._shared import families_option


@click.command("assign")
@folder_argument
@click.argument("student")
@click.argument("paper")
@click.option("--name", help="For a student who is not on the roster. STUDENT is then their id.")
@click.option("--email", default="", help="Likewise.")
@families_option
def command(
    folder: Path, student: str, paper: str, name: str | None, email: str, catalogue: Catalogue
) -> None:
    """Say which paper a student really worked.

    PAPER is a spare such as spare-1, a version such as v002, or one that they had before: paper-1
    is their first.

    \b
    Examples:
      pencilml assign midterm 1001 spare-1
      pencilml assign midterm 1001 paper-1
      pencilml assign midterm 2001 spare-1 --name "Sample Student"
    """
    from pencilml._quiz.renaming import new_person
    from pencilml._quiz.seating import assign

    newcomer = None if name is None else new_person(student, name, email)
    change_class(folder, catalogue, lambda built: assign(built, student, paper, newcomer))
