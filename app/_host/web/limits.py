"""Limits on requests. Rates go by the account, since a whole exam room may share one address."""

from collections.abc import Callable
from threading import Timer
from typing import Any, TypeVar

from flask import Flask, abort, current_app, request
from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from pencilml._storage.host import Account

F = TypeVar("F", bound=Callable[..., Any])

REQUESTS = RateLimitItemPerMinute(300, namespace="requests")
BYTES = RateLimitItemPerMinute(2_000_000, 10, namespace="bytes")
"""Of answers, since each is kept."""
PHOTOS = RateLimitItemPerMinute(30, 10, namespace="photos")
DRAWS = RateLimitItemPerMinute(20, namespace="draws")
WRONG_LINKS = RateLimitItemPerMinute(30, namespace="links")
"""By address. A right link is never held up."""
_PER_REQUEST = 500
_SWEEP_SECONDS = 60


class _Counters(MemoryStorage):
    def incr(self, key: str, expiry: float, amount: int = 1) -> int:
        """Left alone, it starts a thread to sweep all of its keys after nearly every request."""
        if not self.timer.is_alive():
            sweep = Timer(_SWEEP_SECONDS, self.timer.function)
            sweep.daemon = True
            sweep.start()
            self.timer = sweep
        return super().incr(key, expiry, amount)


def add_limits(site: Flask) -> None:
    site.extensions["pencilml.limits"] = FixedWindowRateLimiter(_Counters())


def count(limit: RateLimitItem, who: str, cost: int = 1) -> None:
    if not current_app.extensions["pencilml.limits"].hit(limit, who, cost=cost):
        abort(429, "That is too much at once. Wait a little, and try again.")


def takes(most_bytes: int) -> Callable[[F], F]:
    """For a route whose body may be larger than usual, if it comes from someone in its role."""

    def marked(view: F) -> F:
        vars(view)["most_bytes"] = most_bytes
        return view

    return marked


def apply_to(account: Account, view: Callable[..., Any]) -> None:
    if most := getattr(view, "most_bytes", None):
        request.max_content_length = request.max_form_memory_size = most
    if account.role != "student":
        return
    who = str(account.number)
    count(REQUESTS, who)
    if request.endpoint == "student.add_photo":
        count(PHOTOS, who)
    elif request.method == "POST":
        size = min(request.content_length or 0, request.max_content_length or 0)
        count(BYTES, who, _PER_REQUEST + size)
