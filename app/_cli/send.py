"""`pencilml send`."""

import os
from collections.abc import Sequence
from email.headerregistry import Address
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pencilml._cli._terminal import Terminal
from pencilml._cli.links import url_option
from pencilml._mail.server import Server
from pencilml.generator.errors import PencilMLError

if TYPE_CHECKING:
    from pencilml._course import Course
    from pencilml._mail.letters import Letter
    from pencilml._storage.mail import MailLog

PASSWORD = "PENCILML_SMTP_PASSWORD"
MOST_MESSAGE_BYTES = 100_000
MOST_CHARACTERS = 300


def _line(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"that is past the limit of {MOST_CHARACTERS} characters")
    return text


def _server(text: str) -> Server:
    return Server.named(_line(text))


def _address(text: str) -> Address:
    from email.policy import default

    header = default.header_factory("From", _line(text))
    if len(header.addresses) != 1 or header.defects or not header.addresses[0].domain:
        raise ValueError('write one address, as in "Sample Course <course@example.org>"')
    address: Address = header.addresses[0]
    return address


@click.command("send")
@click.argument("path", type=click.Path(path_type=Path), metavar="DIR|COURSE")
@click.argument("what", type=click.Choice(["link", "sheet", "feedback"], case_sensitive=False))
@click.option(
    "--smtp",
    type=_server,
    metavar="HOST[:PORT]",
    envvar="PENCILML_SMTP",
    help="The mail server; port 587 unless given.",
)
@click.option("--from", "sender", type=_address, metavar="ADDRESS", help="The sender.")
@click.option(
    "--user",
    type=_line,
    metavar="TEXT",
    help=f"To log in. The password is asked for, or taken from {PASSWORD}.",
)
@click.option(
    "--subject", type=_line, metavar="TEXT", help="Instead of the title and what is sent."
)
@click.option(
    "--message",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A text file with your own words.",
)
@click.option(
    "--format",
    type=click.Choice(["pdf", "html", "md", "tex"], case_sensitive=False),
    help="Of the file; by default the first of these that exists.",
)
@url_option
@click.option(
    "--to", "only", multiple=True, metavar="STUDENT", help="Only this student. Repeatable."
)
@click.option("--again", is_flag=True, help="Send also what has been sent before.")
@click.option("--dry-run", is_flag=True, help="List who would get what, and send nothing.")
def command(
    path: Path,
    what: str,
    smtp: Server | None,
    sender: Address | None,
    user: str | None,
    subject: str | None,
    message: Path | None,
    format: str | None,
    url: str | None,
    only: tuple[str, ...],
    again: bool,
    dry_run: bool,
) -> None:
    """E-mail each student their link, sheet or feedback.

    Nobody gets the same thing twice, so after an interruption or a regrade run it again.

    \b
    Examples:
      pencilml send midterm sheet --dry-run
    """
    from pencilml._course import read_course
    from pencilml._files import read_text
    from pencilml._mail.letters import Letter
    from pencilml._mail.sending import send
    from pencilml._mail.server import connected
    from pencilml._storage.mail import open_mail_log

    if not dry_run and not (smtp and sender):
        raise click.UsageError(
            "name the server with --smtp and yourself with --from, or use --dry-run"
        )
    terminal, course = Terminal(), read_course(path)
    words = read_text(message, MOST_MESSAGE_BYTES, terminal.warn) if message else None
    letters = _chosen(_letters(course, what, format, url, terminal), only, terminal)
    with open_mail_log(course.own_file("mail.sqlite"), creates=not dry_run) as log:
        due = letters if again else _unsent(letters, log, terminal)
        if dry_run or not (due and smtp and sender):
            for letter in due:
                click.echo(f"{letter.student.email}  {letter.file or 'their link'}")
            terminal.note(f"Nothing was sent. To send: {len(due):,}.")
            return
        login = user and (
            user,
            os.environ.get(PASSWORD) or click.prompt("Password", hide_input=True, err=True),
        )
        with connected(smtp, login or None) as connection:
            for letter in due if again else ():
                log.forget(letter.digest())
            write = partial(Letter.message, sender=sender, subject=subject, words=words)
            tracked = terminal.track("Sending", due, len(due))
            sent, refused = send(tracked, write, connection, log, terminal.warn)
    click.echo(f"Sent {sent:,}.")
    if refused:
        raise PencilMLError(
            f"{refused:,} could not be sent. Correct the roster, build, and send again."
        )


def _letters(
    course: "Course", what: str, format: str | None, url: str | None, terminal: Terminal
) -> tuple[list["Letter"], dict[str, str]]:
    """And by id, why some students cannot be mailed."""
    from pencilml._host.accounts import open_accounts, students_of
    from pencilml._mail.letters import Letter, unreachable, with_files
    from pencilml._quiz import BuiltQuiz, open_built, student_of

    if what == "link":
        students = students_of(course, terminal.note)
        with open_accounts(course, terminal.note) as accounts:
            if not (url or accounts.store.url()):
                raise click.UsageError("say where students reach the class server, with --url")
            links = zip(students, accounts.links(students, url), strict=True)
        title = course.title or course.path.resolve().name
        return [Letter(student, what, title, link) for student, link in links], unreachable(
            students
        )
    if not course.path.is_dir():
        raise click.UsageError(f"a {what} belongs to one quiz, so name its folder")
    with open_built(course.path, terminal.note) as store:
        built = BuiltQuiz(course.path, store)
        students = [student_of(sitting) for sitting in built.sittings if sitting.person]
        return list(with_files(built, what, format, terminal.note)), unreachable(students)


def _chosen(
    found: tuple[list["Letter"], dict[str, str]], only: Sequence[str], terminal: Terminal
) -> list["Letter"]:
    from pencilml._quiz.naming import described

    letters, faults = found
    names = {
        letter.student: {letter.student.id.casefold(), letter.student.email.casefold()}
        for letter in letters
    }
    wanted = {name.strip().casefold() for name in only}
    if unknown := wanted.difference(*names.values()):
        raise click.UsageError(
            f"there is nothing to send to '{min(unknown)}'. Give an id or an address."
        )
    letters = [letter for letter in letters if not wanted or wanted & names[letter.student]]
    for student in (letter.student for letter in letters if letter.student.id in faults):
        terminal.warn(f"{described(student)} gets nothing, because {faults[student.id]}.")
    return [letter for letter in letters if letter.student.id not in faults]


def _unsent(letters: Sequence["Letter"], log: "MailLog", terminal: Terminal) -> list["Letter"]:
    confirmed = log.confirmed()
    states = [(letter, confirmed.get(letter.digest())) for letter in letters]
    if done := sum(state is True for _, state in states):
        terminal.note(f"Sent before: {done:,}.")
    for letter in (letter for letter, state in states if state is False):
        terminal.warn(
            f"an earlier run ended while sending to {letter.student.email}, so it may not have "
            f"arrived. To send it anyway, add: --again --to {letter.student.id}"
        )
    return [letter for letter, state in states if state is None]
