"""`pencilml desk`."""

import re
import socket
from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._regrading import folder_argument
from pencilml._cli._shared import families_option, open_option, port_option, warn

_SITE = re.compile(r"https?://[^/?#\s]+/?")
_THREADS = 6


@click.command("desk")
@folder_argument
@port_option(8644)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Where to listen. 0.0.0.0 lets other computers in, by their secret links.",
)
@click.option("--url", metavar="URL", help="The address for links, if a proxy stands in front.")
@click.option("--name", metavar="NAME", help="Stored with your marks. By default your login.")
@click.option(
    "--quiz",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The quiz file, if it has moved.",
)
@open_option
@families_option
def command(
    folder: Path,
    port: int,
    host: str,
    url: str | None,
    name: str | None,
    quiz: Path | None,
    opens: bool | None,
    catalogue: Catalogue,
) -> None:
    """Confirm scanned answers and mark written ones in your browser, alone or with assistants.

    It prints your secret link. Each judgement is stored at once, and Grades publishes them.

    \b
    Examples:
      pencilml desk midterm
      pencilml desk midterm --host 0.0.0.0 --port 9000
    """
    from pencilml._desk.standalone import create_site, warm_up
    from pencilml._grading.gradebook import open_gradebook
    from pencilml._serving import server
    from pencilml._storage.quiz.judgements import login
    from pencilml.render.source import one_line

    if url and not _SITE.fullmatch(url):
        raise click.UsageError(
            "--url must be a site without a path, as in https://desk.example.edu"
        )
    with server.listen(port, host) as listener:
        address = url or f"http://{_reached_as(host)}:{listener.getsockname()[1]}"
        with open_gradebook(folder, catalogue, quiz) as book:
            book.afresh(book.save_settings)
            site, link = create_site(book, address, name or login() or "Instructor")
            book.afresh(lambda: warm_up(book))
        for note in dict.fromkeys(book.notes):
            click.echo(one_line(note), err=True)
        if not (address.startswith("https:") or server.is_loopback(listener)):
            warn("links and students' work cross the network unencrypted. Use a network you trust.")
        click.echo(f"The desk is at {link}")
        click.echo(
            "That link is yours alone. Ctrl-C stops the desk, with everything saved.", err=True
        )
        server.open_browser(link, opens)
        server.run(site, listener, _THREADS)


def _reached_as(host: str) -> str:
    if host in ("", "0.0.0.0", "::"):
        return socket.gethostname()
    return f"[{host}]" if ":" in host else host
