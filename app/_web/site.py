"""Put the Flask application together."""

from collections.abc import Sequence
from pathlib import Path

from flask import Blueprint, Flask, render_template
from werkzeug.exceptions import HTTPException

from pencilml._practice import NotFoundError, Tutor
from pencilml._quiz import QuizFile
from pencilml._serving import guards
from pencilml._serving.look import JINJA_OPTIONS, add_look
from pencilml._web import display, exams, moving, overview, working
from pencilml._web.context import Context, exams_from
from pencilml.generator.errors import PencilMLError
from pencilml.render import form

_HTTP_MESSAGES = {
    404: "There is no such page.",
    405: "This address is not a page.",
    413: "That is far more text than any answer needs, so it was not read.",
    500: "PencilML failed here. Your answers are saved, and its console shows the cause.",
}


def create_site(
    tutor: Tutor, quizzes: Sequence[Path | QuizFile] = (), *, in_browser: bool = False
) -> Flask:
    """`quizzes` are offered as mock exams, before the examples.

    `in_browser` is for the static site, where the history is no file that a student can reach.
    """
    site = Flask(__name__, template_folder="pages")
    site.jinja_options = JINJA_OPTIONS
    site.jinja_env.filters.update(display.FILTERS)
    site.jinja_env.globals.update(display.GLOBALS, in_browser=in_browser)
    site.extensions["pencilml"] = Context(tutor, exams_from(quizzes))
    guards.protect(site)
    guards.keep_local(site)
    add_look(site)
    site.register_blueprint(overview.routes)
    site.register_blueprint(working.routes)
    site.register_blueprint(exams.routes)
    site.register_blueprint(moving.routes)
    site.register_blueprint(
        Blueprint("form", __name__, static_folder=form.STATIC, static_url_path="/form")
    )
    site.register_error_handler(PencilMLError, _refusal)
    site.register_error_handler(HTTPException, _http_error)
    return site


def _refusal(error: PencilMLError) -> tuple[str, int]:
    return _error_page(str(error), 404 if isinstance(error, NotFoundError) else 409)


def _http_error(error: HTTPException) -> tuple[str, int]:
    status = error.code or 500
    return _error_page(_HTTP_MESSAGES.get(status, error.description or ""), status)


def _error_page(message: str, status: int) -> tuple[str, int]:
    return render_template("error.html.j2", message=message), status
