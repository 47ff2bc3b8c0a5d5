"""The routes that a platform sends browsers to."""

from hashlib import sha256
from typing import Any
from urllib.parse import urlencode, urlsplit

from flask import Blueprint, Flask, g, make_response, redirect, request, session
from limits import RateLimitItemPerMinute
from werkzeug import Response

from pencilml._host.host import Host
from pencilml._host.web import limits
from pencilml._host.web.context import page, see
from pencilml._host.web.sessions import public, sign_in
from pencilml._lti import launches, staff
from pencilml._lti.calls import PlatformError
from pencilml._lti.deep_links import offer
from pencilml._lti.entering import enter
from pencilml._lti.launches import Launch, RefusedError
from pencilml._lti.platforms import OWN_PATHS, origins_of
from pencilml._lti.staff import tool
from pencilml._lti.tool import Tool
from pencilml._serving.look import sentence
from pencilml.generator.errors import PencilMLError

LAUNCHES = RateLimitItemPerMinute(30, namespace="launches")

routes = Blueprint("lti", __name__, template_folder="pages")


def add_lti(site: Flask, host: Host) -> Tool:
    added = site.extensions["pencilml.lti"] = Tool(host)
    site.extensions["csrf"].exempt(routes)  # The state does that job.
    site.register_blueprint(routes)
    site.register_blueprint(staff.routes)
    site.jinja_env.globals["lti_summary"] = staff.summary
    return added


@routes.get(OWN_PATHS["keys"])
@public
def keys() -> dict[str, Any]:
    return tool().key.key_set()


@routes.route(OWN_PATHS["login"], methods=["GET", "POST"])
@public
def login() -> Response:
    asked = request.values.to_dict()
    begun = launches.log_in(tool(), asked)
    # A frame may have no cookies, and no other site may frame a paper.
    if _is_framed() and asked.get("target_link_uri") != tool().addresses["choose"]:
        return _framable("window", url=f"{tool().addresses['login']}?{urlencode(asked)}")
    response = redirect(begun.url, 303)
    response.set_cookie(
        _cookie(begun.state), begun.proof, launches.LOGIN_SECONDS, **_cookie_terms()
    )
    return response


@routes.post(OWN_PATHS["launch"])
@public
def launch() -> Response:
    cookie = _cookie(request.form.get("state", ""))
    checked = launches.read_launch(tool(), request.form, request.cookies.get(cookie, ""))
    limits.count(LAUNCHES, f"{checked.platform.number} {checked.identity.sub}")
    response = _choose(checked) if checked.is_choosing else _enter(checked)
    response.delete_cookie(cookie, **_cookie_terms())
    return response


def _choose(checked: Launch) -> Response:
    origins = " ".join(origins_of(checked.platform))
    return _framable("choose", origins, origins, offer=offer(tool(), checked))


def _enter(checked: Launch) -> Response:
    if _is_framed():
        raise RefusedError("a quiz cannot be shown here. Set the activity to open in a new window.")
    try:
        account, quiz = enter(tool(), checked)
    except PencilMLError:
        session.clear()
        session.modified = True  # Whoever was here before leaves, though their cookie was not sent.
        raise
    sign_in(account)
    if not quiz:
        return see(f"{account.role}.home")
    return see("staff.register" if account.role == "staff" else "student.paper", name=quiz.name)


@routes.errorhandler(PencilMLError)
def _refusal(error: PencilMLError) -> tuple[Response, int]:
    status = 502 if isinstance(error, PlatformError) else 403
    return _framable("refused", message=sentence(str(error))), status


def _framable(name: str, within: str = "*", forms: str = "'none'", **values: Any) -> Response:
    g.account = None
    response = make_response(page(f"lti/{name}", **values))
    response.headers["Content-Security-Policy"] = (
        "default-src 'self'; img-src data:; object-src 'none'; base-uri 'none'; "
        f"form-action {forms}; frame-ancestors {within}"
    )
    return response


def _is_framed() -> bool:
    return request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame", "embed", "object")


def _cookie(state: str) -> str:
    """One for each launch, since two tabs may launch at once."""
    return f"pencilml-launch-{sha256(state.encode()).hexdigest()[:12]}"


def _cookie_terms() -> dict[str, Any]:
    """It must come with a post from another site, and in a frame if the browser allows."""
    url = urlsplit(tool().addresses["launch"])
    across = {"secure": True, "samesite": "None", "partitioned": True}
    return {"path": url.path, "httponly": True, **(across if url.scheme == "https" else {})}
