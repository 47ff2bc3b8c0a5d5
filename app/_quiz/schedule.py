"""One student's times and tries: the quiz's rules, their extension, and what they have done.

Times are seconds since 1970 by the server's clock. One that is not set is infinite.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo

from pencilml._quiz.online import MOST_TRIES, Online
from pencilml._storage.quiz import Milestone

GRACE_SECONDS = 30
"""For an answer that was typed in time to reach the server."""


@dataclass(frozen=True)
class Schedule:
    rules: Online
    opens: float
    due: float
    closes: float
    limit: float
    """In seconds from their start."""
    tries: int
    extension: Milestone | None = None
    started: float | None = None
    handed_in: float = math.inf
    reopened_until: float = -math.inf
    is_sealed: bool = False
    """Whether they have given up the grace, to see their results at once."""
    saw_solutions: float | None = None

    @property
    def deadline(self) -> float:
        """The earlier of their time limit and their closing time."""
        runs_out = math.inf if self.started is None else self.started + self.limit
        return max(min(runs_out, self.closes), self.reopened_until)

    @property
    def ends(self) -> float:
        return min(self.deadline, self.handed_in)

    def takes(self, typed: float, now: float) -> bool:
        """An answer that arrives now. `typed` is the browser's word, which counts in the grace."""
        if self.started is None or now < self.opens:
            return False
        return now < self.ends or (typed <= self.ends and not self.is_final(now))

    def is_final(self, now: float) -> bool:
        """Whether no answer can come any more."""
        if self.started is None or self.is_sealed:
            return now >= self.ends
        return now >= self.ends + GRACE_SECONDS

    def is_late(self, typed: float, arrived: float) -> bool:
        return arrived > self.due + (GRACE_SECONDS if typed <= self.due else 0)


def schedule_of(rules: Online, zone: tzinfo | None, milestones: Iterable[Milestone]) -> Schedule:
    limit = 60 * (rules.minutes or math.inf)
    usual = schedule = Schedule(rules, *rules.times(zone), limit, rules.tries or MOST_TRIES)
    for step in milestones:
        match step.kind:
            case "start" if schedule.started is None:
                schedule = replace(schedule, started=step.time)
            case "hand-in":
                schedule = replace(schedule, handed_in=step.time)
            case "seal":
                schedule = replace(schedule, is_sealed=True)
            case "solutions":
                schedule = replace(schedule, saw_solutions=schedule.saw_solutions or step.time)
            case "extend":
                schedule = _extended(schedule, usual, step)
            case "reopen":
                until = step.closes or -math.inf
                schedule = replace(
                    schedule, handed_in=math.inf, reopened_until=until, is_sealed=False
                )
    return schedule


def _extended(schedule: Schedule, usual: Schedule, extension: Milestone) -> Schedule:
    """It never takes time away. Extra minutes move the limit and the deadlines alike."""
    extra = 60 * extension.minutes
    due, closes = extension.due or -math.inf, extension.closes or -math.inf
    # Where late work is not taken, more time to work is more time until it is due.
    own_due = max(due, closes) if usual.due == usual.closes else due
    return replace(
        schedule,
        opens=min(usual.opens, extension.opens or math.inf),
        due=max(usual.due, own_due) + extra,
        closes=max(usual.closes, due, closes) + extra,
        limit=usual.limit + extra,
        tries=min(usual.tries + extension.tries, MOST_TRIES),
        extension=extension,
        is_sealed=False,
    )


def local_time(seconds: float, zone: tzinfo | None) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone(zone)


def time_text(seconds: float, zone: tzinfo | None) -> str:
    moment = local_time(seconds, zone)
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M %Z}"
