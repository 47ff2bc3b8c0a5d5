"""`pencilml scan`."""

import json
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._regrading import folder_argument
from pencilml._cli._shared import families_option, json_option
from pencilml._cli._terminal import Terminal
from pencilml.generator.errors import PencilMLError

_EXTRA = ("PIL", "huggingface_hub", "onnxruntime", "scipy", "yaml", "zxingcpp")


@click.command("scan")
@folder_argument
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[FILE]...")
@click.option(
    "--accept-sure", is_flag=True, help="Let sure readings and blank boxes count unconfirmed."
)
@click.option(
    "--model",
    type=click.Path(path_type=Path),
    envvar="PENCILML_SCAN_MODEL",
    metavar="PATH",
    help="An ONNX file or its folder, in place of the download. Or set PENCILML_SCAN_MODEL.",
)
@click.option("--layout", is_flag=True, help="Print where every answer box is, as JSON.")
@families_option
@json_option
def command(
    folder: Path,
    paths: tuple[Path, ...],
    accept_sure: bool,
    model: Path | None,
    layout: bool,
    as_json: bool,
    catalogue: Catalogue,
) -> None:
    """Sort scanned papers, and read their answer boxes.

    Each FILE is a PDF, an image or a folder of them, with pages in any order and any way up. They
    add to the pages in DIR. No reading earns marks until it is confirmed at the desk, or accepted.

    \b
    Examples:
      pencilml scan midterm stack.pdf
      pencilml scan midterm late/ --accept-sure
      pencilml scan midterm --layout
    """
    if layout and (paths or accept_sure):
        raise click.UsageError("--layout takes no FILE or --accept-sure")
    if not (layout or paths or accept_sure or as_json):
        raise click.UsageError("name the scanned files, or add --layout")
    if layout:
        _print_layout(folder)
    elif all(map(find_spec, _EXTRA)):
        _scan(folder, paths, catalogue, model, accept_sure=accept_sure, as_json=as_json)
    else:
        raise PencilMLError("scanning needs an extra. Install it: pip install 'pencilml[scan]'")


def _print_layout(folder: Path) -> None:
    from pencilml._quiz import BuiltQuiz, open_built
    from pencilml._quiz.print_layout import print_layout

    with open_built(folder, Terminal().note) as store:
        built = BuiltQuiz(folder, store)
        json.dump(built.afresh(partial(print_layout, built)), sys.stdout)
    click.echo()


def _scan(
    folder: Path,
    paths: tuple[Path, ...],
    catalogue: Catalogue,
    model: Path | None,
    *,
    accept_sure: bool,
    as_json: bool,
) -> None:
    from pencilml._grading.gradebook import Gradebook
    from pencilml._grading.model import counted
    from pencilml._quiz import open_built
    from pencilml._scanning.files import listed, scanned_files
    from pencilml._scanning.outcome import Outcome
    from pencilml._scanning.stack import Stack
    from pencilml.render.source import one_line

    terminal = Terminal()
    with open_built(folder, terminal.note) as store:
        book = Gradebook(folder, store, catalogue, [])
        files, others = scanned_files(paths, but=folder)
        if others:
            terminal.warn(one_line(f"left out {counted(len(others), 'file')} such as {others[0]}."))
        stack = Stack(book, files, terminal)
        if files:
            stack.read(_checked_model(model, terminal))
            known = sum(file.pages for file in files) - stack.new - len(stack.faults)
            had = f", and had {known:,} already" * bool(known)
            book.notes.append(f"Read {counted(stack.new, 'page')}{had}.")
        if accept_sure:
            stack.accept_sure()
            book.notes.append(
                f"Accepted {counted(stack.accepted, 'answer')}, for 'pencilml grade {folder}'."
            )
        outcome = book.afresh(partial(Outcome, book))
    for note in dict.fromkeys(book.notes):
        terminal.note(one_line(note))
    if as_json:
        json.dump(outcome.to_dict(), sys.stdout, indent=2)
        click.echo()
    else:
        click.echo("\n".join(outcome.lines()))
    if stack.faults:
        raise PencilMLError(listed(stack.faults, "The other pages are stored."))


def _checked_model(given: Path | None, terminal: Terminal) -> Path | None:
    from pencilml._scanning.model import REPOSITORY, load_model, model_at, published_model

    if path := model_at(given) if given else published_model():
        load_model(path.absolute())
        return path.absolute()
    terminal.warn(
        f"there is no model, since {REPOSITORY} could not be downloaded from Hugging Face. Pages "
        "are still sorted and cropped, to be typed at the desk. To have them read, run this "
        "again when online, or with --model and a folder that holds that model's inference.onnx "
        "and inference.yml."
    )
    return None
