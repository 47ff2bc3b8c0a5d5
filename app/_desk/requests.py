"""Record regrade requests, and list them. They are answered where the part is marked."""

from flask import Response, request, url_for

from pencilml._desk.display import done
from pencilml._desk.questions import address
from pencilml._desk.routing import Desk, change, screen
from pencilml._grading.requests import file_request, label_of
from pencilml._quiz.naming import find_by_name
from pencilml._storage.quiz import RegradeRequest

_MOST_LISTED = 30


def open_requests(desk: Desk) -> list[RegradeRequest]:
    """Without those about a paper or a part that no longer counts."""
    problems = {spec.id for spec in desk.book.quiz.problems}
    return [
        asked
        for asked in desk.store.requests.open()
        if (sitting := desk.store.sittings.numbered(asked.sitting)) and not sitting.ended
        if asked.problem in problems
    ]


def next_open(desk: Desk) -> str:
    waiting = open_requests(desk)
    return _screen_of(waiting[0]) if waiting else url_for("desk.requests")


@screen("/requests")
def requests(desk: Desk) -> str:
    """The open ones first, and then those that came last."""
    waiting = open_requests(desk)
    answered = [asked for asked in reversed(desk.store.requests.all()) if asked.reply is not None]
    rows = [
        (asked, sitting, label_of(desk.book, sitting, asked), _screen_of(asked))
        for asked in [*waiting, *answered][:_MOST_LISTED]
        if (sitting := desk.store.sittings.numbered(asked.sitting))
    ]
    return desk.page("requests", rows=rows, waiting=len(waiting), answered=len(answered))


@change("/requests", needs="names")
def record_request(desk: Desk) -> Response:
    form = request.form
    sitting = find_by_name(desk.book.sittings, form["student"])
    file_request(desk.book, sitting, form["label"], form["text"], desk.who)
    return done(url_for("desk.requests"), f"Recorded the request of {desk.name_of(sitting)}.")


def _screen_of(asked: RegradeRequest) -> str:
    return address("mark", (asked.problem, asked.part), paper=asked.sitting, requests=1)
