"""`pencilml site`."""

from functools import partial
from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._shared import families_option, warn
from pencilml._cli.serve import quizzes_option


@click.command("site")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    required=True,
    help="A new folder, or that of an earlier site.",
)
@quizzes_option
@families_option
@click.option(
    "--runtime",
    "runtime_folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A folder with Pyodide. Without it, Pyodide is fetched once.",
)
def command(
    out: Path, quizzes: tuple[Path, ...], catalogue: Catalogue, runtime_folder: Path | None
) -> None:
    """Write the practice pages as a static site.

    Students need only a browser, which keeps their history. Anyone who can open the site can read
    the quizzes and families that you put in it.

    \b
    Examples:
      pencilml site --out practice
      pencilml site --out practice --quiz mock.toml --families families
    """
    from pencilml._site import runtime, writing

    note = partial(click.echo, err=True)
    writing.check_free(out)
    python = runtime.from_folder(runtime_folder, warn) if runtime_folder else runtime.pinned(note)
    size = writing.write_site(out, python, quizzes, catalogue, warn)
    click.echo(f"Wrote the site to {out} ({size / 1e6:.1f} MB). Copy that folder to a web space.")
    note(f'To try it: python -m http.server --bind 127.0.0.1 --directory "{out}"')
