"""`pencilml backup`."""

from pathlib import Path

import click

from pencilml._cli._terminal import Terminal
from pencilml._cli.links import course_argument


@click.command("backup")
@course_argument
@click.option(
    "--out", type=click.Path(path_type=Path), required=True, metavar="DIR", help="A new folder."
)
def command(path: Path, out: Path) -> None:
    """Copy a course with all of its answers, even while it is hosted.

    COURSE is a course file, or one built quiz's folder. The copy can be hosted as it is, and the
    same links open it.

    \b
    Examples:
      pencilml backup course.toml --out backups/week-3
    """
    from pencilml._course import read_course
    from pencilml._host.backup import back_up_course

    click.echo(f"Copied {path} to {back_up_course(read_course(path), out, Terminal().note)}.")
