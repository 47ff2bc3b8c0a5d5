"""`pencilml progress`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._shared import families_option
from pencilml._cli.practice import history_option
from pencilml.generator.errors import PencilMLError

if TYPE_CHECKING:
    from pencilml._practice import Tutor


@click.command("progress")
@click.option("--last-mock", is_flag=True, help="Your latest mock exam, marked and worked.")
@click.option(
    "--export",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write all your answers to a .json or .csv file.",
)
@click.option("--reset", is_flag=True, help="Start afresh. It asks first, and keeps a backup.")
@history_option
@families_option
def command(
    last_mock: bool, export: Path | None, reset: bool, history: Path | None, catalogue: Catalogue
) -> None:
    """Show your mastery, your mistakes and what to practise next.

    \b
    Examples:
      pencilml progress
      pencilml progress --export answers.csv
    """
    from pencilml._practice import Tutor
    from pencilml._practice.terminal import exam, summary
    from pencilml._practice.terminal.console import Console

    if last_mock + (export is not None) + reset > 1:
        raise click.UsageError("use only one of --last-mock, --export and --reset")
    if export and export.suffix.lower() not in (".json", ".csv"):
        raise click.UsageError(f"the name after --export must end in .json or .csv, not '{export}'")
    tutor, console = Tutor(history, catalogue=catalogue), Console()
    if export:
        _export(tutor, export)
    elif reset:
        click.confirm(f"Forget all the practice in {tutor.path}?", abort=True, err=True)
        backup = tutor.reset()
        click.echo("The history is empty again.")
        if backup:
            click.echo(f"The old one is kept as {backup}")
            click.echo(f"To restore it, close PencilML and copy it over {tutor.path.name}.")
    elif not last_mock:
        summary.everything(console, tutor.progress())
        console.line(console.styled(f"\nHistory: {tutor.path}", dim=True))
    elif mocks := tutor.progress().mocks:
        exam.results(tutor, console, mocks[-1], worked=True)
    else:
        raise PencilMLError("no mock exam is finished yet. Try: pencilml practice --mock midterm")


def _export(tutor: "Tutor", path: Path) -> None:
    from pencilml._files import write_atomically

    if path.exists() and path.samefile(tutor.path):
        raise PencilMLError(f"{path} is the history itself. Export to another file.")
    write_atomically(path, tutor.export("csv" if path.suffix.lower() == ".csv" else "json"))
    click.echo(f"Wrote {path}.")
