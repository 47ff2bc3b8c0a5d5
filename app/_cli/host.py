"""`pencilml host`."""

import sys
from pathlib import Path

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._shared import families_option, warn
from pencilml._cli._terminal import Terminal
from pencilml._cli.links import course_argument, url_option


@click.command("host")
@course_argument
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8643,
    show_default=True,
    metavar="N",
    help="0 takes any free one.",
)
@url_option
@click.option(
    "--host",
    "address",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="The address of this computer to listen on.",
)
@families_option
def command(path: Path, port: int, url: str | None, address: str, catalogue: Catalogue) -> None:
    """Serve built quizzes to a class, with their [online] rules.

    COURSE is a course file, or one built quiz's folder. 'pencilml links' gives students and staff
    their way in. Put it behind a proxy that speaks HTTPS, and name that with --url.

    \b
    Examples:
      pencilml host homework
      pencilml host course.toml --url https://example.edu/ml
    """
    from pencilml._course import read_course
    from pencilml._host.accounts import students_of
    from pencilml._host.host import open_host
    from pencilml._host.web import server
    from pencilml._host.web.site import create_site
    from pencilml._host.wording import rules_of
    from pencilml._lti import errands
    from pencilml._lti.web import add_lti
    from pencilml._serving.server import LOOPBACK, listen
    from pencilml.render.source import one_line

    course, terminal = read_course(path), Terminal()
    if address != LOOPBACK and not url:
        raise click.UsageError("--host needs --url, the address that students will use")
    with listen(port, address) as listener:
        own = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        with open_host(course, catalogue, url or own, terminal.note) as host:
            host.accounts.links(students_of(course, terminal.note))  # Their names may have changed.
            site = create_site(host)
            tool = add_lti(site, host)
            server.warm_up(site, host)
            for quiz in host.quizzes.values():
                rules = " ".join(quiz.clerk.do(rules_of, quiz.is_open_anyway))
                terminal.note(one_line(f"{quiz.title}: {rules}"))
            if address != LOOPBACK:
                warn("others can reach this port, and links and answers go to it unencrypted.")
            click.echo(f"PencilML is at {host.url}/ (Ctrl-C stops it, with everything saved)")
            if sys.stdin.isatty() and sys.stdout.isatty():  # Anything else may be a log.
                click.echo(f"Staff: {host.accounts.link(host.accounts.staff('Instructor'))}")
            else:
                terminal.note(f"For a staff link, run: pencilml links {path} --staff NAME")
            with errands.running(tool):
                server.run(site, host, listener)
