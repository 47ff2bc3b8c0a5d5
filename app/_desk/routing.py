"""What comes before and after every screen: who is asking, their quiz, and refusals."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial, wraps
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple

from flask import Blueprint, Flask, abort, current_app, g, jsonify, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import validate_csrf
from werkzeug.exceptions import HTTPException, NotFound
from wtforms import ValidationError

from pencilml._catalogue import INSTALLED, Catalogue
from pencilml._desk.display import page
from pencilml._grading.confirming import StaleError
from pencilml._grading.gradebook import Gradebook, reopen_gradebook
from pencilml._quiz import student_of
from pencilml._quiz.naming import described
from pencilml._serving.look import sentence
from pencilml._storage.quiz import Sitting
from pencilml.generator.errors import PencilMLError

_FORM_SECONDS = 30 * 24 * 3600
_MESSAGES = {
    404: "There is no such page. The paper or the question may have been withdrawn.",
    405: "This address is not a page.",
    413: "That is far more text than any comment needs, so it was not read.",
    500: "PencilML failed here. What was saved before is safe, and its terminal shows the cause.",
}


class Visit(NamedTuple):
    """What a host knows of one request."""

    folder: Path
    """Of a built quiz, which the host has opened once in full, and so checked and upgraded."""
    who: str
    """Stored with each judgement."""
    is_instructor: bool
    """Only they publish grades, and hide names or see hidden ones."""
    catalogue: Catalogue = INSTALLED
    """With any families that the quiz file names."""
    links: Sequence[tuple[str, str]] = ()
    """The host's own pages, for the top of each screen: captions and addresses."""


Host = Callable[..., Visit]
"""Takes the prefix's variables by name. It aborts, or redirects, whoever may not mark."""
View = Callable[..., ResponseReturnValue]
Needs = Literal["", "names", "instructor"]


class Desk:
    """One request's quiz and marker."""

    def __init__(self, book: Gradebook, visit: Visit) -> None:
        self.book, self.store, self.visit, self.who = book, book.store, visit, visit.who

    @cached_property
    def hides_names(self) -> bool:
        return bool(self.store.desk.setting("hidden names"))

    @property
    def may_see_names(self) -> bool:
        return self.visit.is_instructor or not self.hides_names

    def name_of(self, sitting: Sitting) -> str:
        if self.hides_names:
            return f"Paper {self.shuffled(sitting.number)[:5].upper()}"
        return described(student_of(sitting))

    def shuffled(self, *facts: object) -> str:
        """Fixed for this quiz, and tells nothing of the class list's order."""
        return sha256(repr((self.book.secret, "desk", facts)).encode()).hexdigest()

    def sitting(self, number: int) -> Sitting:
        sitting = self.store.sittings.numbered(number)
        return sitting if sitting and not sitting.ended else abort(404)

    def title_of(self, problem: str) -> str:
        return self.book.quiz.problem(problem).title or problem

    def page(self, name: str, /, **values: Any) -> str:
        return page(name, desk=self, **values)


class _Mounted(NamedTuple):
    host: Host
    variables: Sequence[str]


routes = Blueprint("desk", __name__)


def add_routes(site: Flask, host: Host, prefix: str) -> None:
    variables = re.findall(r"<(?:[^>]*:)?(\w+)>", prefix)
    site.extensions["pencilml.desk"] = _Mounted(host, variables)
    site.register_blueprint(routes, url_prefix=prefix or None)


def screen(rule: str, needs: Needs = "") -> Callable[[View], View]:
    return partial(_register, rule, "GET", needs)


def change(rule: str, needs: Needs = "") -> Callable[[View], View]:
    return partial(_register, rule, "POST", needs)


def _register(rule: str, method: str, needs: Needs, view: View) -> View:
    @wraps(view)
    def answer(**values: Any) -> ResponseReturnValue:
        host, variables = current_app.extensions["pencilml.desk"]
        g.desk_place = {name: values.pop(name) for name in variables}
        return at_desk(host(**g.desk_place), partial(view, **values), needs)

    routes.add_url_rule(rule, view_func=answer, methods=[method])
    return view


def at_desk(visit: Visit, view: View, needs: Needs = "") -> ResponseReturnValue:
    if request.method == "POST":
        _check_form()
    with reopen_gradebook(visit.folder, visit.catalogue) as book:
        desk = Desk(book, visit)
        if needs == "instructor" and not visit.is_instructor:
            abort(403, "Only the instructor can do that.")
        if needs == "names" and not desk.may_see_names:
            abort(403, "Names are hidden, so only the instructor can open this page.")
        return book.afresh(partial(view, desk))


def _check_form() -> None:
    try:
        validate_csrf(request.form.get("csrf_token"), time_limit=_FORM_SECONDS)
    except ValidationError:
        abort(403, "This page is too old, or the request came from another site. Reload it.")


@routes.url_defaults
def _stay_with_this_quiz(_endpoint: str, values: dict[str, Any]) -> None:
    for name, value in g.get("desk_place", {}).items():
        values.setdefault(name, value)


@routes.errorhandler(PencilMLError)
@routes.errorhandler(HTTPException)
@routes.errorhandler(OverflowError)
def refusal(error: Exception) -> ResponseReturnValue:
    if isinstance(error, OverflowError):  # A number too large for the store.
        error = NotFound()
    if isinstance(error, HTTPException):
        status = error.code or 500
        if status < 400:
            return error
        message = _MESSAGES.get(status, error.description or "")
    else:
        status, message = 409 if isinstance(error, StaleError) else 422, sentence(str(error))
    if request.method == "POST":
        return jsonify(refused=message, is_stale=status == 409), status
    return page("error", desk=None, message=message, has_desk=status != 401), status
