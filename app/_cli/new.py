"""`pencilml new`."""

import json
import re
import shlex
from pathlib import Path

import click

from pencilml import _starter
from pencilml._catalogue import INSTALLED
from pencilml.generator.errors import PencilMLError
from pencilml.generator.info import TEMPLATE_SUFFIX, split_template


@click.command("new")
@click.argument("name")
@click.option(
    "--families",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="families",
    show_default=True,
    help="The folder for your own families.",
)
@click.option(
    "--python", is_flag=True, help="Write the steps in Python, in a file beside the text."
)
@click.option("--reword", is_flag=True, help="Copy the text of the built-in family NAME to change.")
def command(name: str, folder: Path, python: bool, reword: bool) -> None:
    """Start a problem family of your own.

    This writes a small working family to change: one file with its givens, its formulas and its
    text. With --python it writes a Python file of steps and a template of text. PencilML runs a
    Python file as code whenever the family is used.

    \b
    Examples:
      pencilml new squared-loss
      pencilml show squared-loss --families families --solution
      pencilml new my-loss --python
    """
    from pencilml._files import write_atomically

    family = re.sub(r"[ _]", "-", name.strip().lower())
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,59}", family):
        raise click.UsageError("NAME is up to 60 letters, digits and hyphens, as in squared-loss")
    if family in INSTALLED.index() and not reword:
        raise PencilMLError(
            f"there is already a family '{family}'. Choose another name, or add --reword."
        )
    contents = {TEMPLATE_SUFFIX: _text_of(family)} if reword else _starter_files(python)
    stem = family.replace("-", "_")
    paths = {ending: folder / (stem + ending) for ending in (".py", TEMPLATE_SUFFIX)}
    for path in paths.values():
        if path.exists():
            raise PencilMLError(f"{path} already exists. Choose another name.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PencilMLError(f"cannot make {folder}: {error.strerror}") from None
    for ending, content in contents.items():
        write_atomically(paths[ending], content)
        click.echo(paths[ending])
    option = f"--families {shlex.quote(str(folder))}"
    click.echo(f"Try: pencilml show {family} {option} --solution", err=True)


def _starter_files(python: bool) -> dict[str, bytes]:
    stem, endings = (
        ("starter", [".py", TEMPLATE_SUFFIX]) if python else ("one_file", [TEMPLATE_SUFFIX])
    )
    return {each: Path(_starter.__file__).with_name(stem + each).read_bytes() for each in endings}


def _text_of(family: str) -> bytes:
    info = INSTALLED.find(family)
    text = split_template(info.template)[1].lstrip("\n")
    return f"+++\ntitle = {json.dumps(info.title, ensure_ascii=False)}\n+++\n{text}".encode()
