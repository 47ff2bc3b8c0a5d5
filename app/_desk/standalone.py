"""The site of `pencilml desk`: one quiz, whose markers each come in by a secret link."""

import gc
import secrets
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from flask import Flask, Response, abort, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from pencilml._catalogue import Catalogue
from pencilml._desk import mount
from pencilml._desk.display import done, templates
from pencilml._desk.routing import Desk, View, Visit, at_desk, refusal
from pencilml._grading.gradebook import Gradebook
from pencilml._quiz import open_built
from pencilml._serving import guards
from pencilml._serving.look import prose
from pencilml._storage.quiz import Store
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line

_MOST_NAME = 60
_NO_LINK = (
    "Open your own link to the desk. The instructor's is printed by 'pencilml desk', and an "
    "assistant gets one from the instructor. A link that was revoked or replaced no longer works."
)


class _Door(NamedTuple):
    folder: Path
    catalogue: Catalogue
    url: str
    """Where others reach the site."""

    def enter(self) -> ResponseReturnValue:
        """The secret is in the query, which neither Flask nor waitress logs."""
        with open_built(self.folder, print, checks=False) as store:
            member = store.desk.holder_of(request.args.get("key", "")) or abort(401, _NO_LINK)
        session["staff"] = member.number
        return redirect(url_for("desk.home"))

    def visit(self) -> Visit:
        with open_built(self.folder, print, checks=False) as store:
            member = store.desk.member(session.get("staff", 0)) or abort(401, _NO_LINK)
        links = [("Assistants", url_for("assistants"))] * member.is_instructor
        return Visit(self.folder, member.name, bool(member.is_instructor), self.catalogue, links)

    def for_instructor(self, view: View) -> ResponseReturnValue:
        return at_desk(self.visit(), view, "instructor")

    def link(self, token: str) -> str:
        return f"{self.url}/enter?key={token}"

    def assistants(self, desk: Desk) -> str:
        staff = [member for member in desk.store.desk.staff() if not member.is_instructor]
        return desk.page(
            "assistants", staff=staff, url=self.url, is_local=guards.is_local(self.url)
        )

    def add_assistant(self, desk: Desk) -> Response:
        token, name = secrets.token_urlsafe(24), checked_name(request.form["name"])
        with desk.book.writing():
            if any(name.casefold() == other.name.casefold() for other in desk.store.desk.staff()):
                raise PencilMLError(f"{name} has a link already. For a new one, revoke that first.")
            desk.store.desk.add_staff(name, token, is_instructor=False)
        return done(url_for("assistants"), f"Added {name}.", secret=self.link(token))

    def revoke(self, desk: Desk) -> Response:
        with desk.book.writing():
            member = desk.store.desk.member(request.form.get("staff", 0, type=int))
            if not member or member.is_instructor:
                raise PencilMLError("that assistant has no link to revoke.")
            desk.store.desk.revoke(member.number)
        return done(url_for("assistants"), f"Revoked the link of {member.name}. Their marks stay.")


def create_site(book: Gradebook, url: str, instructor: str) -> tuple[Flask, str]:
    """Returns the instructor's link too. It replaces their last, but open tabs go on working."""
    door = _Door(book.folder.resolve(), book.catalogue, url.rstrip("/"))
    site, token = Flask(__name__, static_folder=None), secrets.token_urlsafe(24)
    with book.store.writing():
        site.secret_key = _session_key(book.store)
        _admit(book.store, checked_name(instructor), token)
    site.config.update(
        # Cookies ignore ports, and two quizzes' desks may be open at once.
        SESSION_COOKIE_NAME=f"desk-{sha256(site.secret_key.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=url.startswith("https:"),
    )
    guards.protect(site)
    if guards.is_local(url):
        guards.keep_local(site)
    mount(site, door.visit)
    site.before_request(_at_the_only_desk)
    site.add_url_rule("/enter", view_func=door.enter)
    own: list[tuple[str, View, str]] = [
        ("/assistants", door.assistants, "GET"),
        ("/assistants", door.add_assistant, "POST"),
        ("/assistants/revoke", door.revoke, "POST"),
    ]
    for rule, view, method in own:
        site.add_url_rule(rule, view.__name__, partial(door.for_instructor, view), methods=[method])
    for fault in (HTTPException, PencilMLError, OverflowError):
        site.register_error_handler(fault, refusal)
    return site, door.link(token)


def _at_the_only_desk() -> None:
    """So that even an address that is none of the desk's has a way back."""
    g.desk_place = {}


def warm_up(book: Gradebook) -> None:
    """Import and compile now what would otherwise hold up somebody's first screens."""
    for page in templates().list_templates():
        templates().get_template(page)
    for sitting in book.sittings[:1]:
        for issued in book.issued(sitting).values():
            with suppress(PencilMLError):
                prose(issued.view.statement, issued.view.figures)
                issued.mark({key.id: "0" for key in issued.keys if not key.is_written})
    gc.freeze()


def checked_name(typed: str) -> str:
    if not 0 < len(name := one_line(typed)) <= _MOST_NAME:
        raise PencilMLError(f"a marker's name has 1 to {_MOST_NAME} characters.")
    return name


def _session_key(store: Store) -> str:
    if not store.desk.setting("session key"):
        store.desk.set("session key", secrets.token_hex(32))
    return store.desk.setting("session key")


def _admit(store: Store, name: str, token: str) -> None:
    known = next((member for member in store.desk.staff() if member.name == name), None)
    if known is None:
        store.desk.add_staff(name, token, is_instructor=True)
    elif known.is_instructor:
        store.desk.replace_token(known.number, token)
    else:
        raise PencilMLError(f"{name} is one of the assistants. Choose another --name.")
