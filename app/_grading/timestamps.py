"""Put one student's rows in the order that they were handed in."""

import re

from pencilml._tables import Response

_TIMESTAMP = re.compile(
    r"(?P<day>.*?)[ T,]*(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?[.\d]*"
    r"\s*(?P<half>[ap]m)?",
    re.IGNORECASE,
)
_DATE = re.compile(r"(\d+)[-/.](\d\d?)[-/.](\d+)")
_YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST = (1, 2, 3), (3, 2, 1), (3, 1, 2)
"""Which numbers of a date are its year, month and day."""


def in_time_order(rows: list[Response]) -> list[Response]:
    """By timestamp where that is beyond doubt, and otherwise as they were read."""
    stamps = [found for row in rows if (found := _TIMESTAMP.match(row.timestamp[:100]))]
    if len(stamps) < len(rows):
        return rows
    orders = set()
    for days in _readings([stamp["day"] for stamp in stamps]):
        moments = [(day, _time(stamp)) for day, stamp in zip(days, stamps, strict=True)]
        orders.add(tuple(sorted(range(len(rows)), key=moments.__getitem__)))
    return [rows[at] for at in orders.pop()] if len(orders) == 1 else rows


def _readings(days: list[str]) -> list[list[tuple[int, ...]]]:
    """3/4/2026 could be in March or in April."""
    if len(set(days)) == 1:
        return [[()] * len(days)]
    dates = [found for day in days if (found := _DATE.fullmatch(day))]
    if len({len(date[1]) == 4 for date in dates}) != 1 or len(dates) < len(days):
        return []
    spellings = [_YEAR_FIRST] if len(dates[0][1]) == 4 else [_DAY_FIRST, _MONTH_FIRST]
    read = ([tuple(map(int, date.group(*places))) for date in dates] for places in spellings)
    return [reading for reading in read if all(month <= 12 for _, month, _ in reading)]


def _time(stamp: re.Match[str]) -> tuple[int, int, int]:
    hour = int(stamp["hour"])
    if stamp["half"]:
        hour = hour % 12 + 12 * (stamp["half"].lower() == "pm")
    return hour, int(stamp["minute"]), int(stamp["second"] or 0)
