"""Confirm what was read on the scans: sure readings by the screenful, doubtful ones singly."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flask import Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from pencilml._desk.claims import claim, claimed_by_others
from pencilml._desk.display import Next, done, numbers_in, piece
from pencilml._desk.questions import (
    address,
    asked_part,
    key_in_decimals,
    scanned_after,
    way_back,
)
from pencilml._desk.routing import Desk, change, screen
from pencilml._grading.confirming import Confirmation, answer_in, confirm
from pencilml._grading.conversions import is_right
from pencilml._grading.model import counted
from pencilml._grading.pictures import Picture, load_picture
from pencilml._grading.scanned import ScannedPart, scanned_parts
from pencilml._grading.work import Part
from pencilml._storage.quiz import Reading, Sitting
from pencilml._storage.quiz.worklists import ScannedAnswer
from pencilml.generator.keys import Key
from pencilml.grader import UnreadableError, make_kind

SCREENFUL = 24
"""At most. The browser leaves those that do not fit its window to the next screen."""

Cursor = tuple[bool, int]
"""How far a person has come: sure answers go before doubtful ones, and then by sitting."""


class Tile(NamedTuple):
    sitting: Sitting
    scanned: ScannedPart
    crops: Sequence[Picture | None]
    key: Key
    shown_key: str
    columns: int
    is_as_key: bool
    texts: Sequence[str]
    """What each field starts with."""


@screen("/readings/next")
def next_readings(desk: Desk) -> ResponseReturnValue:
    part = asked_part(desk)
    answers = desk.store.worklists.scanned_answers(*part)
    waiting = [answer for answer in answers if answer.is_waiting]
    # Whoever asks for this part gets what is left of it, even if another is looking at that.
    chosen = _free(desk, part, waiting) or waiting
    return redirect(_screenful(desk, part, chosen) if chosen else _all_after(part, answers, 0))


@screen("/readings/after")
def after_readings(desk: Desk) -> ResponseReturnValue:
    """Where confirming these papers would lead."""
    return redirect(_following(desk, asked_part(desk)).url)


@screen("/readings")
def readings(desk: Desk) -> str:
    part, wanted = asked_part(desk), numbers_in(request.args["papers"])[:SCREENFUL]
    with desk.book.reading():
        answers = desk.store.worklists.scanned_answers(*part)
        tiles = list(_tiles(desk, part, [a for a in answers if a.sitting in wanted]))
    if not tiles:
        abort(409, "These pages were set aside, or their papers wait to be sorted under Pages.")
    claim(desk.visit, part, wanted)
    ahead = address("after_readings", part, single=request.args.get("single"))
    is_in_turn = not ("all" in request.args or way_back())
    return desk.page(
        "readings",
        tiles=tiles,
        is_single="single" in request.args,
        counts=_counts(answers),
        ahead=ahead if is_in_turn else "",
        title=desk.title_of(part[0]),
    )


@change("/readings")
def confirm_readings(desk: Desk) -> Response:
    part, form = asked_part(desk), request.form
    if "skip" in form:
        return done(_following(desk, part), "Skipped. It stays on the desk.")
    seen = dict(map(_box, form.getlist("box")))
    with desk.book.writing():
        before = desk.store.scans.readings_numbered(seen)
        changes = [new for old in before if (new := _confirmation(old, seen[old.number]))]
        if changes:
            confirm(desk.book, changes, desk.who)
        after = desk.store.scans.readings_numbered(change.reading for change in changes)
    if not changes:
        return done(_following(desk, part), "Nothing was changed.")
    texts = {reading.number: reading.confirmed for reading in before}
    undo = [("box", f"{reading.number}-{reading.version}") for reading in after]
    undo += [
        ("unconfirm", str(r.number)) if (text := texts[r.number]) is None else (_field(r), text)
        for r in after
    ]
    answers = counted(len(form.getlist("paper")), "answer")
    return done(_following(desk, part), f"Confirmed {answers} to {before[0].label}.", undo)


def _box(value: str) -> tuple[int, int]:
    """A reading's number, and the version of it that was shown."""
    numbers = numbers_in(value)
    return (numbers[0], numbers[1]) if len(numbers) == 2 else abort(400)


def _field(reading: Reading) -> str:
    return f"text-{reading.number}"


def _confirmation(reading: Reading, version: int) -> Confirmation | None:
    """None if a person has confirmed just this already."""
    if str(reading.number) in request.form.getlist("unconfirm"):
        return Confirmation(reading.number, version, None)
    name = _field(reading)
    text = request.form.get(name, "") if reading.kind == "tick" else request.form[name]
    if reading.decision == "confirm" and text == reading.confirmed:
        return None
    return Confirmation(reading.number, version, text)


def _tiles(desk: Desk, part: Part, answers: Sequence[ScannedAnswer]) -> Iterator[Tile]:
    book = desk.book
    for number, scanned in scanned_parts(book, part, answers).items():
        sitting = desk.sitting(number)
        keys = book.drawn(book.draws(sitting)[part[0]]).keys
        key = next(key for key in keys if key.id == part[1])
        key = key.with_tolerance(book.quiz.problem(part[0]).tolerance)
        crops = [load_picture(book.folder / crop) for crop in scanned.crops]
        shape = key.grader.shape(key.values[0])
        columns = shape[-1] if shape else len(scanned.readings)
        shown = [r._replace(confirmed=r.shown) for r in scanned.readings]
        is_as_key = is_right(key, answer_in(scanned._replace(readings=shown), key))
        texts = list(map(offered_text, scanned.readings))
        yield Tile(sitting, scanned, crops, key, key_in_decimals(key), columns, is_as_key, texts)


def offered_text(reading: Reading) -> str:
    """Nothing for a doubtful number that is none, so that Enter cannot pass it by."""
    if reading.kind == "number" and reading.state == "doubtful" and reading.confirmed is None:
        try:
            make_kind("number").read(reading.text)
        except UnreadableError:
            return ""
    return reading.shown


def _following(desk: Desk, part: Part) -> Next:
    shown = request.values.getlist("paper", type=int)
    last = max(shown, default=0)
    if back := way_back():
        return Next(back)
    answers = desk.store.worklists.scanned_answers(*part)
    if "all" in request.args:
        return Next(_all_after(part, answers, last))
    cursor = "single" in request.args, last
    if chosen := _free(desk, part, [a for a in answers if a.is_waiting and _place(a) > cursor]):
        # About as many will fit as just did, and those beyond would only slow the screen down.
        url = _screenful(desk, part, chosen, most=len(shown) + len(shown) // 4 + 2)
        return Next(url, piece("count", *_counts(answers)))
    for later in scanned_after(desk, part):
        answers = desk.store.worklists.scanned_answers(*later)
        if chosen := _free(desk, later, [answer for answer in answers if answer.is_waiting]):
            return Next(_screenful(desk, later, chosen), piece("count", *_counts(answers)))
    return Next(url_for("desk.home"))


def _counts(answers: Sequence[ScannedAnswer]) -> tuple[int, int, int]:
    return sum(a.is_waiting for a in answers), len(answers), sum(a.is_doubtful for a in answers)


def _place(answer: ScannedAnswer) -> Cursor:
    return answer.is_doubtful, answer.sitting


def _free(desk: Desk, part: Part, answers: Sequence[ScannedAnswer]) -> list[ScannedAnswer]:
    taken = claimed_by_others(desk.visit, part)
    return [answer for answer in answers if answer.sitting not in taken]


def _screenful(
    desk: Desk, part: Part, answers: Sequence[ScannedAnswer], most: int = SCREENFUL
) -> str:
    sure = [answer.sitting for answer in answers if not answer.is_doubtful][: min(most, SCREENFUL)]
    claim(desk.visit, part, papers := sure or [answers[0].sitting])
    return address("readings", part, papers="-".join(map(str, papers)), single=None if sure else 1)


def _all_after(part: Part, answers: Sequence[ScannedAnswer], last: int) -> str:
    """For looking through those that are confirmed or accepted already."""
    papers = [str(a.sitting) for a in answers if a.sitting > last and not a.is_doubtful][:SCREENFUL]
    return address("readings", part, papers="-".join(papers), all=1) if papers else url_for(".home")
