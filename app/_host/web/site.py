"""Put the class server's Flask application together."""

from types import TracebackType
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, g, jsonify, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.exceptions import HTTPException

from pencilml import _desk
from pencilml._host.host import Host
from pencilml._host.standing import NoPaperError
from pencilml._host.web import display, limits, sessions, staff, students
from pencilml._host.web.context import page, quiz_named
from pencilml._host.web.files import file_url, icon_url, with_files
from pencilml._serving import guards
from pencilml._serving.look import JINJA_OPTIONS, sentence
from pencilml.generator.errors import PencilMLError

_MESSAGES = {
    404: "There is no such page.",
    405: "This address is not a page.",
    500: "The server failed here. What was shown as saved is safe. Try again.",
}


class _Site(Flask):
    def log_exception(
        self, exc_info: tuple[type, BaseException, TracebackType] | tuple[None, None, None]
    ) -> None:
        """Without the path, which may hold a link's token."""
        self.logger.error("%s %s failed", request.method, request.endpoint, exc_info=exc_info)


def create_site(host: Host) -> Flask:
    """A route that other sites post to needs `site.extensions["csrf"].exempt`."""
    site = _Site(__name__, static_folder=None, template_folder="pages")
    site.jinja_options = JINJA_OPTIONS
    site.jinja_env.filters.update(display.FILTERS)
    site.jinja_env.globals.update(display.GLOBALS, course=host.title)
    site.jinja_env.globals.update(file_url=file_url, icon=icon_url())
    site.extensions["pencilml"] = host
    site.config.update(_settings(host))
    site.wsgi_app = with_files(site.wsgi_app)  # type: ignore[assignment,method-assign]
    guards.protect(site)
    limits.add_limits(site)
    site.before_request(sessions.check_role)  # First, so that a stranger's upload is not read.
    CSRFProtect(site)
    for routes in (sessions.routes, students.routes, staff.routes):
        site.register_blueprint(routes)
    _desk.mount(site, _at_the_desk, "/staff/quizzes/<quiz>/desk")
    site.register_error_handler(PencilMLError, _refusal)
    site.register_error_handler(HTTPException, _http_error)
    return site


def _settings(host: Host) -> dict[str, Any]:
    url = urlsplit(host.url)
    return {
        "SECRET_KEY": host.accounts.signed("cookies"),
        # Other courses, and other programs such as Moodle, may share this host's name.
        "SESSION_COOKIE_NAME": f"pencilml-{host.accounts.signed('cookie name')[:8]}",
        "SESSION_COOKIE_PATH": url.path or "/",
        "SESSION_COOKIE_SAMESITE": "Lax",
        "SESSION_COOKIE_SECURE": url.scheme == "https",
        "WTF_CSRF_TIME_LIMIT": None,  # A homework's page stays open for days.
        "WTF_CSRF_SSL_STRICT": False,  # It compares with the Host header, which a proxy may change.
    }


def _at_the_desk(quiz: str) -> _desk.Visit:
    hosted, account = quiz_named(quiz), sessions.signed_in()
    links = [("Class", url_for("staff.register", name=quiz))]
    return _desk.Visit(hosted.folder, account.name, True, hosted.catalogue, links)


def _refusal(error: PencilMLError) -> ResponseReturnValue:
    return _error(sentence(str(error)), 404 if isinstance(error, NoPaperError) else 409)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    if isinstance(error, CSRFError):
        return _error("This page is from another sign-in or another site. Reload it.", 403)
    if status == 413:
        return _error(f"That is past the limit of {request.max_content_length:,} bytes.", status)
    is_stock = error.description == type(error).description
    return _error(_MESSAGES.get(status, error.name) if is_stock else str(error.description), status)


def _error(message: str, status: int) -> ResponseReturnValue:
    g.setdefault("account", None)
    if "X-CSRFToken" in request.headers:
        return jsonify(refused=message), status
    return page("error", message=message), status
