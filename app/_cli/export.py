"""`pencilml export`."""

from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._shared import families_option, warn
from pencilml._cli._terminal import Terminal


@click.command("export")
@click.argument("quiz", type=click.Path(path_type=Path))
@click.option(
    "--to", "lms", required=True, type=click.Choice(["moodle", "canvas"], case_sensitive=False)
)
@click.option(
    "--versions",
    required=True,
    type=click.IntRange(min=1),
    metavar="N",
    help="How many versions of each problem there are to draw from.",
)
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="The folder."
)
@families_option
def command(quiz: Path, lms: str, versions: int, out: Path, catalogue: Catalogue) -> None:
    """Make a quiz to import into Moodle or Canvas.

    Keep DIR: 'pencilml grade DIR REPORT' marks the platform's report of responses, with
    follow-through and named mistakes.

    \b
    Examples:
      pencilml export quiz.toml --to moodle --versions 30 --out online
      pencilml export quiz.toml --to canvas --versions 10 --out online
    """
    from pencilml._grading.model import counted
    from pencilml._lms.export import export
    from pencilml._quiz import read_quiz
    from pencilml.render.source import one_line

    done = export(read_quiz(quiz, catalogue, warn), lms, versions, out, Terminal())
    questions = counted(sum(len(group.items) for group in done.groups), "question")
    points = sum(group.points for group in done.groups)
    lines = [
        f"Exported {questions}. Each student gets {len(done.groups):,}, for {points:g} points.",
        f"Import:  {done.file}",
        f"Preview: {done.preview}",
    ]
    if lms == "moodle":
        lines.append("Add one random question from each category, with this maximum mark:")
        lines += [f"  {one_line(group.name)}: {group.points:g}" for group in done.groups]
        lines.append(f"Set the quiz's Maximum grade to {points:g}: it starts at 10.")
    lines.append(f"{lms.capitalize()} will mark differently from PencilML:")
    lines += [f"  {one_line(note)}" for note in done.differences]
    click.echo("\n".join(lines))
