"""Sort the pages that the scanner could not: strays, duplicates, and copies without a name."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Literal, NamedTuple

from flask import Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from pencilml._desk.claims import claim, claimed_by_others
from pencilml._desk.display import done, numbers_in
from pencilml._desk.routing import Desk, change, screen
from pencilml._grading import confirming
from pencilml._grading.confirming import Seen, StaleError
from pencilml._grading.model import counted
from pencilml._grading.pictures import load_picture
from pencilml._grading.review.scanned_pages import pages_text
from pencilml._grading.scanned import (
    NAME_FIELDS,
    picture_of,
    scanned_paper,
    scanned_papers,
    strays,
    unnamed_copies,
)
from pencilml._quiz import student_of
from pencilml._quiz.naming import described, find_by_name
from pencilml._storage.quiz import Person, Scan, Sitting
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line

_MOST_LISTED = 30
_MOST_PAGES = 100
_MOST_NAME = 200
_TASK = "pages"


class Task(NamedTuple):
    screen: Literal["stray", "copy", "duplicates"]
    scans: Sequence[Scan]

    @property
    def first(self) -> int:
        return self.scans[0].number

    @property
    def address(self) -> str:
        return url_for(f"desk.{self.screen}", scans="-".join(str(s.number) for s in self.scans))


def _tasks(desk: Desk) -> list[Task]:
    """In the order of the scanned stack. Without a class list, a copy needs no name."""
    book, held = desk.book, desk.store.worklists.held()
    tasks = [Task("stray", [scan]) for scan in strays(book)]
    if held:
        tasks += [Task("copy", copy) for copy in unnamed_copies(book) if copy[0].sitting in held]
    for number in (number for number in held if desk.sitting(number).person):
        paper = scanned_paper(book, number)
        for page in paper.pages:
            if rivals := [scan for scan in paper.duplicates if scan.page == page.page]:
                tasks.append(Task("duplicates", [page, *rivals]))
    return sorted(tasks, key=lambda task: task.first)


@screen("/pages", needs="names")
def pages(desk: Desk) -> str:
    tasks, papers = _tasks(desk), scanned_papers(desk.book, problem="")
    sittings = {sitting.number: sitting for sitting in desk.book.sittings}
    missing = [
        (sittings[number], pages_text(paper.missing))
        for number, paper in papers.items()
        if paper.missing and number in sittings
    ]
    discarded = [scan for scan in desk.store.scans.all() if scan.decision == "discard"]
    return desk.page(
        "pages",
        tasks=tasks[:_MOST_LISTED],
        more=max(len(tasks) - _MOST_LISTED, 0),
        sittings=sittings,
        papers=len(papers),
        missing=missing,
        discarded=sorted(discarded, key=lambda scan: -scan.version)[:_MOST_LISTED],
    )


@screen("/pages/next", needs="names")
def next_page(desk: Desk) -> ResponseReturnValue:
    return redirect(_after(desk, request.args.get("after", 0, type=int)))


@screen("/pages/stray", needs="names")
def stray(desk: Desk) -> str:
    scan = _asked(desk)[0]
    beside = (desk.store.scans.numbered(scan.number + step) for step in (-2, -1, 1, 2))
    neighbours = [
        (other, sitting)
        for other in beside
        if other and other.file == scan.file and other.sitting
        if (sitting := desk.store.sittings.numbered(other.sitting))
    ]
    # A page is most likely the one that its neighbours' paper lacks.
    lacking = [
        (sitting, page)
        for other, sitting in neighbours
        for page in scanned_paper(desk.book, sitting.number).missing
        if page - other.page == scan.file_page - other.file_page
    ]
    return desk.page("stray", scan=scan, neighbours=neighbours, guess=next(iter(lacking), None))


@screen("/pages/duplicates", needs="names")
def duplicates(desk: Desk) -> str:
    scans = _asked(desk)
    return desk.page("duplicates", scans=scans, sitting=desk.sitting(scans[0].sitting or 0))


@screen("/pages/copy", needs="names")
def copy(desk: Desk) -> str:
    scans = _asked(desk)
    names = [load_picture(desk.book.folder / picture_of(scan, NAME_FIELDS)) for scan in scans]
    sitting = desk.store.sittings.numbered(scans[0].sitting or 0) or abort(404)
    return desk.page("copy", scans=scans, names=names, sitting=sitting)


@change("/pages/discard", needs="names")
def discard(desk: Desk) -> Response:
    seen = _seen()
    confirming.discard(desk.book, seen, desk.who)
    said = f"Discarded {counted(len(seen), 'page')}."
    return done(_following(desk), said, _versions(desk, seen), url_for("desk.restore"))


@change("/pages/restore", needs="names")
def restore(desk: Desk) -> Response:
    seen = _seen()
    confirming.restore(desk.book, seen, desk.who)
    said = f"Brought back {counted(len(seen), 'page')}."
    return done(url_for("desk.pages"), said, _versions(desk, seen), url_for("desk.discard"))


@change("/pages/place", needs="names")
def place(desk: Desk) -> Response:
    if not all(map(find_spec, ("PIL", "scipy", "zxingcpp"))):
        raise PencilMLError("placing a page needs an extra. Run: pip install 'pencilml[scan]'")
    from pencilml._scanning import by_hand

    form, (number, version) = request.form, next(iter(_seen().items()))
    scan = desk.store.scans.numbered(number)
    if not scan or scan.version != version:
        raise StaleError("somebody has just dealt with this page.")
    sitting, page = find_by_name(desk.book.sittings, form["student"]), form.get("page", 0, type=int)
    new = by_hand.place(
        desk.book, scan, sitting, page, form.get("turns", 0, type=int) % 4, desk.who
    )
    said = f"Placed as page {page} of {described(student_of(sitting))}."
    return done(_following(desk), said, _versions(desk, {new: 0}), url_for("desk.unplace"))


@change("/pages/unplace", needs="names")
def unplace(desk: Desk) -> Response:
    confirming.unplace(desk.book, _seen(), desk.who)
    return done(url_for("desk.pages"), "The page is unidentified again.")


@change("/pages/attach", needs="names")
def attach(desk: Desk) -> Response:
    seen, form = _seen(), request.form
    typed, name = one_line(form["student"]), one_line(form.get("name", ""))
    if not typed or max(len(typed), len(name)) > _MOST_NAME:
        raise PencilMLError(f"type the student's id or name, in at most {_MOST_NAME} characters.")
    is_new = name and not desk.store.sittings.find(typed)
    old = None if is_new else find_by_name([s for s in desk.book.sittings if s.person], typed)
    if old and "anyway" not in form:
        _check_has_no_other(desk, old, seen)
    sitting = confirming.attach(
        desk.book, seen, old.id if old else Person(typed, name, "", {}), desk.who
    )
    said = f"Gave {counted(len(seen), 'page')} to {described(student_of(sitting))}."
    undo = [*_versions(desk, seen), ("paper", old.paper.number)] if old else []
    return done(_following(desk), said, undo, url_for("desk.detach"))


@change("/pages/detach", needs="names")
def detach(desk: Desk) -> Response:
    confirming.detach(desk.book, _seen(), request.form.get("paper", 0, type=int), desk.who)
    return done(url_for("desk.pages"), "The pages have no student again.")


def _check_has_no_other(desk: Desk, sitting: Sitting, seen: Seen) -> None:
    """A misread id would otherwise set another student's work aside."""
    new = list(filter(None, map(desk.store.scans.numbered, seen)))
    own = [s for s in scanned_paper(desk.book, sitting.number).pages if s.number not in seen]
    printed = desk.store.sittings.numbered(new[0].printed_for or 0) if new else None
    is_other_paper = printed and printed.paper != sitting.paper
    if any(is_other_paper or scan.page in {other.page for other in new} for scan in own):
        raise PencilMLError(
            f"{described(student_of(sitting))} already has {counted(len(own), 'scanned page')}. "
            "Check the name. If it is right, tick 'Even if they have pages'."
        )


def _asked(desk: Desk) -> list[Scan]:
    numbers = numbers_in(request.args["scans"])[:_MOST_PAGES]
    scans = [scan for scan in map(desk.store.scans.numbered, numbers) if scan and scan.picture]
    if not scans:
        abort(409, "This page has been dealt with.")
    claim(desk.visit, _TASK, [scans[0].number])
    return scans


def _seen() -> Seen:
    pairs = [numbers_in(value) for value in request.form.getlist("scan")]
    if not pairs:
        raise PencilMLError("tick at least one page.")
    return {pair[0]: pair[1] if len(pair) == 2 else abort(400) for pair in pairs}


def _versions(desk: Desk, seen: Seen) -> list[tuple[str, str]]:
    scans = filter(None, map(desk.store.scans.numbered, seen))
    return [("scan", f"{scan.number}-{scan.version}") for scan in scans]


def _following(desk: Desk) -> str:
    return _after(desk, request.form.get("first", 1, type=int) - 1)


def _after(desk: Desk, number: int) -> str:
    taken = claimed_by_others(desk.visit, _TASK)
    task = next((t for t in _tasks(desk) if t.first > number and t.first not in taken), None)
    return task.address if task else url_for("desk.pages")
