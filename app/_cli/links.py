"""`pencilml links`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pencilml._cli._terminal import Terminal
from pencilml.generator.errors import PencilMLError, suggest

if TYPE_CHECKING:
    from pencilml._host.accounts import Accounts
    from pencilml._storage.host import Account
    from pencilml._tables import Student


def _read_url(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    from pencilml._host.accounts import read_url

    try:
        return None if text is None else read_url(text)
    except PencilMLError as error:
        raise click.BadParameter(str(error)) from None


course_argument = click.argument("path", type=click.Path(path_type=Path), metavar="COURSE")
url_option = click.option(
    "--url", metavar="URL", callback=_read_url, help="The address that students use."
)


@click.command("links")
@course_argument
@url_option
@click.option(
    "--staff",
    multiple=True,
    metavar="NAME",
    help="Print this person's staff link instead. Repeatable.",
)
@click.option(
    "--revoke",
    multiple=True,
    metavar="WHO",
    help="End a link and its sessions, and print the new one. An id, an address or a staff name.",
)
def command(path: Path, url: str | None, staff: tuple[str, ...], revoke: tuple[str, ...]) -> None:
    """Print each student's private link to 'pencilml host', as CSV.

    COURSE is a course file, or one built quiz's folder. A link stays the same until it is revoked.
    Without --url, it is to where the course was last hosted.

    \b
    Examples:
      pencilml links homework
      pencilml links course.toml --url https://example.edu/ml
      pencilml links course.toml --staff "Head tutor"
    """
    from pencilml._course import read_course
    from pencilml._host.accounts import open_accounts, students_of
    from pencilml._quiz.renaming import new_person
    from pencilml._tables import csv_bytes

    course = read_course(path)
    students = students_of(course, Terminal().note)
    emails = {student.id: student.email for student in students}
    with open_accounts(course, Terminal().note) as accounts:
        store = accounts.store
        everyone = store.put("student", {student.id: student.name for student in students})
        revoked = [_named(accounts, students, who) for who in revoke]
        chosen = [*revoked, *(accounts.staff(new_person(name, "", "").id) for name in staff)]
        for account in dict.fromkeys(revoked):
            store.revoke(account)
        current = filter(None, (store.account(account.number) for account in chosen or everyone))
        rows = [
            (own.id, own.name, emails.get(own.id, ""), accounts.link(own, url))
            for own in dict.fromkeys(current)
        ]
    table = csv_bytes([("id", "name", "email", "link"), *rows])
    click.echo(table.decode("utf-8-sig").replace("\r\n", "\n"), nl=False)


def _named(accounts: "Accounts", students: list["Student"], who: str) -> "Account":
    name = who.strip().casefold()
    ids = {student.id for student in students if student.email.casefold() == name}
    every = [*accounts.store.accounts("student"), *accounts.store.accounts("staff")]
    found = [account for account in every if account.id == who.strip()] or [
        account
        for account in every
        if name and (account.id.casefold() == name or account.id in ids)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise PencilMLError(f"'{who}' is more than one person. Name one by their exact id.")
    raise PencilMLError(f"nobody is called '{who}'. {suggest(who, [own.id for own in every])}")
