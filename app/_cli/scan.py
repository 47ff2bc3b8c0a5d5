"""`pencilml scan`."""

import json
import sys
from functools import partial
from pathlib import Path

import click

from pencilml._cli._regrading import folder_argument
from pencilml._cli._terminal import Terminal


@click.command("scan")
@folder_argument
@click.option("--layout", is_flag=True, help="Print where every answer box is, as JSON.")
def command(folder: Path, layout: bool) -> None:
    """Tell where the answers are on the printed papers.

    \b
    Examples:
      pencilml scan midterm --layout
    """
    from pencilml._quiz import BuiltQuiz, open_built
    from pencilml._quiz.print_layout import print_layout

    if not layout:
        raise click.UsageError("add --layout")
    with open_built(folder, Terminal().note) as store:
        built = BuiltQuiz(folder, store)
        json.dump(built.afresh(partial(print_layout, built)), sys.stdout)
    click.echo()
