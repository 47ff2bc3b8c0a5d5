"""Work through the review list.

Making the list takes the whole class. So screens show the last one that was made, and the browser
asks for a new one when that is out of date.
"""

from collections import Counter
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from flask import Response, request, url_for

from pencilml._desk.display import done
from pencilml._desk.questions import address
from pencilml._desk.routing import Desk, change, screen
from pencilml._grading.confirming import StaleError
from pencilml._grading.decisions import set_dismissed
from pencilml._grading.model import ReviewItem, counted
from pencilml._grading.regrade import present_review
from pencilml._quiz import labels_of

_MOST_LISTED = 30
_SCREENS = {"unconfirmed": "home", "pending": "home", "regrade-request": "requests"}


class _Made(NamedTuple):
    stamp: str
    items: list[ReviewItem]
    """With those that were dismissed."""


_made: dict[Path, _Made] = {}
_making = Lock()


def open_items(desk: Desk) -> list[ReviewItem]:
    dismissed = desk.store.judgements.dismissed()
    return [item for item in _items(desk) if item.id not in dismissed]


def is_current(desk: Desk) -> bool:
    made = _made.get(desk.book.folder)
    return made is not None and made.stamp == desk.store.worklists.stamp()


def asked_item(desk: Desk) -> ReviewItem | None:
    wanted = request.args.get("review") if desk.may_see_names else None
    return next((item for item in _items(desk) if item.id == wanted), None) if wanted else None


def after_asked_item(desk: Desk) -> str:
    """The next of its kind, if that too is about one answer."""
    if not (asked := asked_item(desk)):
        return url_for("desk.review")
    items, dismissed = _items(desk), desk.store.judgements.dismissed()
    later = items[items.index(asked) + 1 :] if asked in items else []
    item = next((i for i in later if i.kind == asked.kind and i.id not in dismissed), None)
    return (item and _answer_of(desk, item)) or url_for("desk.review")


@screen("/review", needs="names")
def review(desk: Desk) -> str:
    items = open_items(desk)
    kinds = Counter(item.kind for item in items)
    kind = request.args.get("kind") if request.args.get("kind") in kinds else None
    listed = [item for item in items if kind in (None, item.kind)]
    return desk.page(
        "review",
        kinds=kinds,
        kind=kind,
        rows=[(item, _screen_of(desk, item)) for item in listed[:_MOST_LISTED]],
        of_kind=listed if kind else [],
        more=max(len(listed) - _MOST_LISTED, 0),
        focus=min(request.args.get("at", 0, type=int), len(listed) - 1),
        is_current=is_current(desk),
        is_made=desk.book.folder in _made,
    )


@change("/review/check", needs="names")
def check(desk: Desk) -> Response:
    with _making:
        if not is_current(desk):
            stamp = desk.store.worklists.stamp()
            _made[desk.book.folder] = _Made(stamp, present_review(desk.book))
    return done(url_for("desk.review"), "")


@change("/review", needs="names")
def accept(desk: Desk) -> Response:
    ids, is_undoing = request.form["items"].split(), "undo" in request.form
    items = [item for item in _items(desk) if item.id in set(ids)]
    if not items:
        raise StaleError("the review list has been made again since.")
    set_dismissed(desk.book, items, not is_undoing, desk.who)
    listing = url_for("desk.review", kind=request.args.get("kind"), at=request.args.get("at"))
    following = after_asked_item(desk) if "review" in request.args else listing
    said = f"Accepted {counted(len(items), 'review item')}."
    return done(following, said, [("items", " ".join(ids)), ("undo", "yes")])


def _items(desk: Desk) -> list[ReviewItem]:
    made = _made.get(desk.book.folder)
    return made.items if made else []


def _screen_of(desk: Desk, item: ReviewItem) -> str | None:
    if item.kind.endswith("-page") or (item.kind == "spare" and desk.store.worklists.held()):
        return url_for("desk.pages")
    if item.kind in _SCREENS:
        return url_for(f"desk.{_SCREENS[item.kind]}")
    sitting = desk.store.sittings.find(item.student)
    return sitting and (_answer_of(desk, item) or url_for("desk.paper", paper=sitting.number))


def _answer_of(desk: Desk, item: ReviewItem) -> str | None:
    sitting = desk.store.sittings.find(item.student) if item.label else None
    part = sitting and labels_of(desk.book.issued(sitting)).get(item.label)
    return address("mark", part, paper=sitting.number, review=item.id) if sitting and part else None
