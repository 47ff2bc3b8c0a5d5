"""The [online] table of a quiz file: when and how a class may answer."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from functools import partial
from itertools import combinations
from typing import Any, Literal

from pencilml._quiz import values
from pencilml.generator.errors import suggest

MOST_TRIES = 100
MOST_MINUTES = 7 * 24 * 60
_EXAMPLE = "2030-03-08T23:59:00"
_YEARS = range(1971, 3000)


@dataclass(frozen=True)
class Online:
    """Its times are ISO 8601 as they were written, so that one without an offset has none."""

    opens: str = ""
    due: str = ""
    closes: str = ""
    late: float | None = None
    """The share that is kept of what is gained after `due`."""
    minutes: int | None = None
    tries: int | None = None
    feedback: Literal["instant", "after-close"] = "instant"

    @property
    def is_instant(self) -> bool:
        return self.feedback == "instant"

    @property
    def late_share(self) -> float:
        return 1 if self.late is None else self.late

    def times(self, zone: tzinfo | None) -> tuple[float, float, float]:
        """When it opens, is due and closes, in seconds since 1970. What is not set is infinite."""
        opens = seconds_of(self.opens, zone) if self.opens else -math.inf
        due = seconds_of(self.due, zone) if self.due else math.inf
        if self.closes:
            return opens, due, seconds_of(self.closes, zone)
        return opens, due, due if self.late is None else math.inf


def seconds_of(written: str, zone: tzinfo | None) -> float:
    """With the offset that the zone has on that day. None is this machine's zone."""
    moment = datetime.fromisoformat(written)
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()


def read_online(table: Any) -> Online:
    if not isinstance(table, dict):
        raise ValueError(f"must be a line [online], then lines such as due = {_EXAMPLE}")
    settings = {}
    for written, value in table.items():
        if (key := written.strip().lower()) not in _READERS:
            raise ValueError(f"'{written[:60]}' is not a known key. {suggest(key, _READERS)}")
        try:
            settings[key] = _READERS[key](value)
        except ValueError as fault:
            raise ValueError(f"'{key}' {fault}") from None
    online = Online(**settings)
    _check(online)
    return online


def _check(online: Online) -> None:
    if online.late is not None and not online.due:
        raise ValueError("'late' needs a 'due' time. Add one, or remove 'late'.")
    times = {
        name: datetime.fromisoformat(text)
        for name in ("opens", "due", "closes")
        if (text := getattr(online, name))
    }
    for (first, early), (second, late) in combinations(times.items(), 2):
        # Where only one has an offset, their order depends on the course's zone.
        if bool(early.tzinfo) == bool(late.tzinfo) and late < early:
            raise ValueError(f"'{second}' is before '{first}'. Correct one of them.")


def read_time(value: Any, of_day: time) -> str:
    """A day alone gets this time of day."""
    if isinstance(value, str):
        text = value.strip()
        try:
            value = (datetime if re.search(r"\d[Tt ]\d", text) else date).fromisoformat(text)
        except ValueError:
            value = None
    if isinstance(value, date) and not isinstance(value, datetime):
        value = datetime.combine(value, of_day)
    if not isinstance(value, datetime) or value.year not in _YEARS:
        raise ValueError(f"must be a date and a time, the year first, such as {_EXAMPLE}")
    return value.isoformat()


def whole_number(value: Any, least: int, most: int) -> int:
    text = str(value).strip()
    if not (re.fullmatch(r"[0-9]{1,9}", text) and least <= int(text) <= most):
        raise ValueError(f"must be a whole number from {least} to {most:,}")
    return int(text)


def _late(value: Any) -> float:
    if (share := values.number(value, '0.5 or "50%"')) > 1:
        raise ValueError('must be the share that is kept, from 0 to 1, such as 0.5 or "50%"')
    return float(share)


def _feedback(value: Any) -> str:
    return values.one_of("instant", "after-close")(re.sub("[_ ]", "-", values.text(value)))


END_OF_DAY = time(23, 59, 59)
_READERS: Mapping[str, Callable[[Any], Any]] = {
    "opens": partial(read_time, of_day=time()),
    "due": partial(read_time, of_day=END_OF_DAY),
    "closes": partial(read_time, of_day=END_OF_DAY),
    "late": _late,
    "minutes": partial(whole_number, least=1, most=MOST_MINUTES),
    "tries": partial(whole_number, least=1, most=MOST_TRIES),
    "feedback": _feedback,
}
