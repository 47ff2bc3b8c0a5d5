"""What staff decide about times and results. Each function is one job for a quiz's clerk."""

import math
from collections.abc import Mapping
from datetime import time

from pencilml._grading.gradebook import Gradebook
from pencilml._host.standing import Standing, Visit, standing_of
from pencilml._host.wording import extension_text
from pencilml._quiz import online
from pencilml._storage.quiz import Milestone
from pencilml._storage.quiz.timeline import Release
from pencilml.generator.errors import PencilMLError

Form = Mapping[str, str]
_CAPTIONS = {"minutes": "the minutes", "tries": "the tries"}


def extend(book: Gradebook, visit: Visit, form: Form, who: str) -> None:
    """It replaces any earlier extension, so an empty form takes one back."""
    opens, due, closes = (_time(book, form, name) for name in ("opens", "due", "closes"))
    if due and closes and closes < due:
        raise PencilMLError("their closing time is before their due time. Nothing was changed.")
    minutes = _number(form, "minutes", online.MOST_MINUTES)
    tries = _number(form, "tries", online.MOST_TRIES)
    extension = Milestone("extend", visit.now, who, opens, due, closes, minutes, tries)
    _decide(book, visit, extension, extension_text(extension, book.zone), "anyway" in form)


def reopen(book: Gradebook, visit: Visit, form: Form, who: str) -> None:
    minutes = _number(form, "minutes", online.MOST_MINUTES)
    until = visit.now + 60 * minutes if minutes else None
    told = f"for at least {minutes} minutes" if minutes else ""
    reopening = Milestone("reopen", visit.now, who, closes=until)
    if _decide(book, visit, reopening, told, "anyway" in form).phase == "over":
        raise PencilMLError("their time has run out, so say for how many minutes to reopen it.")


def _decide(book: Gradebook, visit: Visit, step: Milestone, told: str, anyway: bool) -> Standing:
    before = standing_of(book, visit)
    book.store.timeline.add(before.sitting.number, step)
    book.store.results.record(step.kind, visit.student, note=f"{told} (by {step.who})".strip())
    after = standing_of(book, visit)
    if before.schedule.saw_solutions and before.is_final and not (after.is_final or anyway):
        raise PencilMLError(
            "they have seen the solutions, so nothing was changed. Tick the box to go on anyway, "
            "or give them a new paper with 'pencilml build --makeup'."
        )
    return after


def give_extra_time(book: Gradebook, visit: Visit, percent: int) -> None:
    """What a student has on every time limit becomes an extension, while they work."""
    standing = standing_of(book, visit)
    minutes = math.ceil((standing.schedule.rules.minutes or 0) * percent / 100)
    had = standing.schedule.extension or Milestone("extend", visit.now)
    if standing.phase == "working" and minutes > had.minutes:
        extension = had._replace(
            time=visit.now, who=f"their {percent}% extra time", minutes=minutes
        )
        _decide(book, visit, extension, extension_text(extension, book.zone), anyway=True)


def set_release(book: Gradebook, choice: Release, now: float, who: str) -> None:
    book.store.timeline.add(None, Milestone(choice, now, who))
    book.store.results.record(choice, note=f"the results (by {who})")


def _time(book: Gradebook, form: Form, name: str) -> float | None:
    if not (text := form.get(name, "").strip()):
        return None
    try:
        written = online.read_time(text, time() if name == "opens" else online.END_OF_DAY)
    except ValueError as fault:
        raise PencilMLError(f"'{name}' {fault}. Nothing was changed.") from None
    return online.seconds_of(written, book.zone)


def _number(form: Form, name: str, most: int) -> int:
    try:
        return online.whole_number(form.get(name, "").strip() or 0, 0, most)
    except ValueError as fault:
        raise PencilMLError(f"{_CAPTIONS[name]} {fault}. Nothing was changed.") from None
