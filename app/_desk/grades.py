"""Publish the grades, which is a run of `pencilml grade`, and show them as last published."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from flask import Response, abort, request, send_from_directory, url_for

from pencilml._desk.display import done
from pencilml._desk.routing import Desk, change, screen
from pencilml._grading.gradebook import open_gradebook
from pencilml._grading.model import counted
from pencilml._grading.regrade import Request, regrade
from pencilml._quiz.folder import INSTRUCTOR
from pencilml._quiz.naming import search_students
from pencilml._serving.guards import DOCUMENT_HEADERS
from pencilml._storage.database import now

T = TypeVar("T")

_PER_PAGE = 50
_FILES = {"grades.csv": "text/csv", "review.csv": "text/csv", "report.html": "text/html"}


class _Notes(list[str]):
    """A `Reporter` whose words are shown at the end."""

    note = warn = list.append

    def track(self, task: str, items: Iterable[T], total: int) -> Iterator[T]:
        return iter(items)


def is_published(desk: Desk) -> bool:
    return desk.store.desk.setting("published changes") == desk.store.worklists.stamp()


@screen("/grades", needs="names")
def grades(desk: Desk) -> str:
    text, start = request.args.get("find", ""), max(request.args.get("start", 0, type=int), 0)
    sittings = search_students(desk.book.sittings, text) if text.strip() else desk.book.sittings
    folder = desk.book.folder / INSTRUCTOR
    return desk.page(
        "grades",
        rows=[(s, desk.store.results.total(s.number)) for s in sittings[start : start + _PER_PAGE]],
        find=text,
        earlier=max(start - _PER_PAGE, 0) if start else None,
        later=start + _PER_PAGE if start + _PER_PAGE < len(sittings) else None,
        published=desk.store.desk.setting("published"),
        is_published=is_published(desk),
        files=[name for name in _FILES if (folder / name).is_file()],
        folder=folder,
    )


@change("/grades", needs="instructor")
def publish(desk: Desk) -> Response:
    notes = _Notes()
    with open_gradebook(desk.book.folder, desk.visit.catalogue) as book:
        book.afresh(book.save_settings)
        stamp = book.store.worklists.stamp()
        outcome = regrade(book, Request(), notes)
        with book.store.writing():
            book.store.desk.set("published", now())
            book.store.desk.set("published changes", stamp)
    graded = [grade for grade in outcome.grades if not grade.is_missing]
    said = [f"Published {counted(len(graded), 'grade')}."]
    if provisional := sum(bool(grade.pending) for grade in graded):
        said.append(f"Provisional, with parts that are still pending: {provisional:,}.")
    if outcome.review:
        said.append(f"{counted(len(outcome.review), 'item')} to review.")
    return done(url_for("desk.grades"), " ".join([*said, *dict.fromkeys([*book.notes, *notes])]))


@screen("/grades/<name>", needs="names")
def download(desk: Desk, name: str) -> Response:
    folder, kind = (desk.book.folder / INSTRUCTOR).absolute(), _FILES.get(name) or abort(404)
    response = send_from_directory(folder, name, mimetype=kind, as_attachment=kind == "text/csv")
    response.headers.update({**DOCUMENT_HEADERS, "Cache-Control": "no-store"})
    return response
