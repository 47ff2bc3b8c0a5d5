"""Record regrade requests, and list them."""

from flask import Response, request, url_for

from pencilml._desk.display import done
from pencilml._desk.routing import Desk, change, screen
from pencilml._grading.requests import file_request, label_of
from pencilml._quiz.naming import find_student

_MOST_LISTED = 30


@screen("/requests")
def requests(desk: Desk) -> str:
    """The open ones first, and then those that were answered last."""
    every = desk.store.requests.all()
    waiting = [each for each in every if each.reply is None]
    answered = [each for each in reversed(every) if each.reply is not None]
    rows = [
        (each, sitting, label_of(desk.book, sitting, each))
        for each in [*waiting, *answered][:_MOST_LISTED]
        if (sitting := desk.store.sittings.numbered(each.sitting))
    ]
    return desk.page("requests", rows=rows, waiting=len(waiting), total=len(every))


@change("/requests", needs="names")
def record_request(desk: Desk) -> Response:
    form = request.form
    sitting = find_student(desk.book.sittings, form["student"])
    file_request(desk.book, sitting, form["label"], form["text"], desk.who)
    return done(url_for("desk.requests"), "The request is recorded.")
