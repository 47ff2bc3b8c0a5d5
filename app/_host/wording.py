"""Rules and times in words, for pages and the terminal."""

import math
from datetime import tzinfo

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import counted
from pencilml._host.standing import Standing
from pencilml._quiz.online import MOST_TRIES, Online
from pencilml._quiz.schedule import Schedule, schedule_of, time_text
from pencilml._storage.quiz import Milestone


def rules_of(book: Gradebook, is_open_anyway: bool) -> list[str]:
    """For the class."""
    if not (book.quiz.online or is_open_anyway):
        return ["It takes no answers here, since its quiz file has no [online] table."]
    schedule = schedule_of(book.quiz.online or Online(), book.zone, ())
    return [*(times_in(schedule, book.zone) or ["It has no deadline."]), *rules_in(schedule)]


def times_in(schedule: Schedule, zone: tzinfo | None, now: float = -math.inf) -> list[str]:
    """An opening time that has passed is left out."""
    due, closes = schedule.due, max(schedule.closes, schedule.reopened_until)
    times = {
        "Opens": schedule.opens if now < schedule.opens else math.inf,
        "Due": due if due < closes else math.inf,
        "Closes" if now < closes else "Closed": closes,
    }
    return [f"{name} {time_text(at, zone)}." for name, at in times.items() if math.isfinite(at)]


def rules_in(schedule: Schedule) -> list[str]:
    rules, told = schedule.rules, []
    if schedule.limit < math.inf:
        told.append(f"The time limit is {counted(round(schedule.limit / 60), 'minute')}.")
    if not rules.is_instant:
        told.append("Nothing is marked before the results are out.")
    elif schedule.tries < MOST_TRIES:
        told.append(f"Each part can be checked {_times(schedule.tries)}, and keeps its best mark.")
    else:
        told.append("Each part can be checked again and again, and keeps its best mark.")
    if schedule.due < schedule.closes and rules.late_share < 1:
        told.append(f"Marks that are gained after the due time count {100 * rules.late_share:g}%.")
    return told


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def extension_text(extension: Milestone, zone: tzinfo | None) -> str:
    times = {"opens": extension.opens, "due": extension.due, "closes": extension.closes}
    told = [f"{name} {time_text(at, zone)}" for name, at in times.items() if at]
    told += [counted(extension.minutes, "extra minute")] * bool(extension.minutes)
    told += [f"{extension.tries} extra {'try' if extension.tries == 1 else 'tries'}"] * bool(
        extension.tries
    )
    return "; ".join(told) or "no extension"


def status_of(standing: Standing) -> str:
    if standing.phase == "over":
        return "finished" if standing.schedule.started else "missed"
    return {
        "offline": "not online",
        "waiting": "not open yet",
        "ready": "not started",
        "working": "started",
    }[standing.phase]
