"""The first screen: what is left to do, in the order to do it in."""

from flask import Response, request, url_for

from pencilml._desk import reviewing
from pencilml._desk.claims import claim
from pencilml._desk.display import done
from pencilml._desk.grades import is_published
from pencilml._desk.questions import address, scanned_questions, written_questions
from pencilml._desk.requests import open_requests
from pencilml._desk.routing import Desk, change, screen


@screen("/")
def home(desk: Desk) -> str:
    claim(desk.visit, None, [])
    with desk.book.reading():
        scanned, written = scanned_questions(desk), written_questions(desk)
        strays, held = desk.store.worklists.strays(), len(desk.store.worklists.held())
        requests = len(open_requests(desk))
        review = len(reviewing.open_items(desk)) if reviewing.is_current(desk) else None
        is_out = is_published(desk)
    steps = [("Sort the pages", url_for(".next_page"))] * bool(strays + held) * desk.may_see_names
    steps += [
        (f"Confirm {q.label}", address("next_readings", q.part)) for q in scanned if q.waiting
    ]
    steps += [(f"Mark {q.label}", address("next_unmarked", q.part)) for q in written if q.waiting]
    steps += [("Reply to requests", url_for(".requests"))] * bool(requests)
    steps += [("Review", url_for(".review"))] * (review != 0 and not is_out) * desk.may_see_names
    steps += [("Publish the grades", url_for(".grades"))] * (
        desk.visit.is_instructor and not is_out
    )
    return desk.page(
        "home",
        step=next(iter(steps), None),
        strays=strays,
        held=held,
        scanned=scanned,
        written=written,
        requests=requests,
        review=review,
        is_published=is_out,
    )


@change("/names", needs="instructor")
def hide_names(desk: Desk) -> Response:
    hides = bool(request.form["hidden"])
    with desk.book.writing():
        desk.store.desk.set("hidden names", "yes" * hides)
    return done(
        url_for(".home"), f"Names are {'hidden from' if hides else 'shown to'} all markers."
    )
