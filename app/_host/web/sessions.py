"""How a request becomes a student or a member of staff.

Every route is for staff, unless it is in the students' blueprint or is marked `public`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import Blueprint, abort, current_app, g, request, session
from werkzeug import Response

from pencilml._host.web import limits
from pencilml._host.web.context import host, page, see
from pencilml._storage.host import Account

F = TypeVar("F", bound=Callable[..., Any])

STUDENTS = "student"
routes = Blueprint("sessions", __name__)


def public(view: F) -> F:
    vars(view)["is_public"] = True
    return view


def sign_in(account: Account) -> None:
    """For this browser, until it closes or the account is revoked."""
    session.clear()
    session["account"] = [account.number, account.revocations]
    # The same at each sign-in, so that pages which are still open go on saving.
    session["csrf_token"] = host().accounts.signed("forms", account.number, account.revocations)
    g.account = account


def signed_in() -> Account:
    """In any route that is not public."""
    account: Account = g.account
    return account


def check_role() -> None:
    """Before every request."""
    g.account = None
    if request.endpoint is None or request.endpoint.endswith(".static"):
        return
    if "account" in session:
        number, revocations = session["account"]
        account = host().accounts.store.account(number)
        g.account = account if account and account.revocations == revocations else None
    if hasattr(view := current_app.view_functions[request.endpoint], "is_public"):
        return
    if not g.account:
        abort(401, "You are not signed in. Open your private link again.")
    if g.account.role != ("student" if request.blueprint == STUDENTS else "staff"):
        abort(403, f"This page is not for {'staff' if g.account.role == 'staff' else 'students'}.")
    limits.apply_to(g.account, view)


@routes.get("/")
@public
def front() -> Response | str:
    if not g.account:
        return page("signed_out")
    return see("staff.home" if g.account.role == "staff" else "student.home")


@routes.get("/link/<token>")
@public
def link(token: str) -> Response:
    """Opening it uses nothing up, since mail scanners open links too."""
    if not (account := host().accounts.with_token(token.rstrip(".,;)> ").lower())):
        limits.count(limits.WRONG_LINKS, request.remote_addr or "")
        abort(404, "This link is incomplete or was revoked. Ask the course's staff for yours.")
    sign_in(account)
    return see("staff.home" if account.role == "staff" else "student.home")


@routes.post("/sign-out")
@public
def sign_out() -> Response:
    session.clear()
    return see(".front")
