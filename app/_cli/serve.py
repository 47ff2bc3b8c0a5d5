"""`pencilml serve`."""

from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._shared import families_option, open_option, port_option
from pencilml._cli.practice import history_option

quizzes_option = click.option(
    "--quiz",
    "quizzes",
    type=click.Path(path_type=Path),
    metavar="FILE",
    multiple=True,
    help="A quiz file to offer as a mock exam.",
)


@click.command("serve")
@port_option(8642)
@open_option
@quizzes_option
@history_option
@families_option
def command(
    port: int,
    opens: bool | None,
    quizzes: tuple[Path, ...],
    history: Path | None,
    catalogue: Catalogue,
) -> None:
    """Practise in your browser, offline.

    The pages are for this computer only, and share their history with 'pencilml practice'.

    \b
    Examples:
      pencilml serve
      pencilml serve --port 9000 --quiz quiz.toml
    """
    from pencilml._practice import Tutor
    from pencilml._quiz import read_quiz
    from pencilml._serving import server
    from pencilml._storage.history import MOST_BYTES
    from pencilml._web import create_site

    with server.listen(port) as listener:
        for quiz in quizzes:  # Their families can be practised too.
            catalogue = read_quiz(quiz, catalogue).catalogue
        site = create_site(Tutor(history, catalogue=catalogue), quizzes)
        address = f"http://{server.LOOPBACK}:{listener.getsockname()[1]}/"
        click.echo(f"PencilML is at {address} (Ctrl-C stops it, with everything saved)")
        server.open_browser(address, opens)
        server.run(site, listener, largest_upload=MOST_BYTES)
