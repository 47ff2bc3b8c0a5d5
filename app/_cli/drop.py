"""`pencilml drop`."""

from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._regrading import change_class, folder_argument
from pencilml._cli._shared import families_option


@click.command("drop")
@folder_argument
@click.argument("student")
@click.option("--undo", is_flag=True, help="Bring them back, with their paper and answers.")
@families_option
def command(folder: Path, student: str, undo: bool, catalogue: Catalogue) -> None:
    """Take a student out of the papers, the keys and the grades. Nothing stored is deleted.

    \b
    Examples:
      pencilml drop midterm 1002
      pencilml drop midterm 1002 --undo
    """
    from pencilml._quiz.seating import set_dropped

    change_class(folder, catalogue, lambda built: set_dropped(built, student, not undo))
