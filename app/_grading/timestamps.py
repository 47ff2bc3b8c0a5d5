"""When rows were handed in, from timestamps as forms and spreadsheets write them."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo

from pencilml._tables import Response

# How forms write the halves of the day in their owners' languages.
_MORNING = r"a\.?\s?m\.?|vorm\.|da manhã|da madrugada|π\.μ\.|öö|午前|上午|오전|ص"
_AFTERNOON = r"p\.?\s?m\.?|nachm\.|da tarde|da noite|μ\.μ\.|ös|午後|下午|오후|م"
_HALF = re.compile(
    rf"(?<![^\W\d])(?:{_MORNING}|(?P<afternoon>{_AFTERNOON}))(?![^\W\d])", re.IGNORECASE
)
_TIMESTAMP = re.compile(
    r"(?P<day>.*?)[\sT,]*(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?[.\d]*"
    r"(?P<rest>.*)"
)
_ZONE = re.compile(r"(?:\b(?:Uhr|Z|[A-Z]T|[A-Z]{3,5})\b|[\W\d])*")
_SERIAL = re.compile(r"[4-7]\d{4}(?:[.,]\d+)?")  # Days, as a spreadsheet stores a time.
_SERIAL_ZERO = datetime(1899, 12, 30)
_OFFSET = re.compile(
    r":\d\d[.\d]*\s*(?:[AP]M\s*)?(?=[UGZ+-])(?:UTC|GMT|Z)?"
    r"(?:(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?)?$",
    re.IGNORECASE,
)
_DATE = re.compile(r"(\d+)[-/.] ?(\d\d?)[-/.] ?(\d+)\.?")
_YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST = (1, 2, 3), (3, 2, 1), (3, 1, 2)
"""Which numbers of a date are its year, month and day."""


def in_time_order(rows: list[Response]) -> list[Response]:
    """By timestamp where that is beyond doubt, and otherwise as they were read."""
    if all(_SERIAL.fullmatch(row.timestamp) for row in rows):
        return sorted(rows, key=lambda row: float(row.timestamp.replace(",", ".")))
    stamps = [found for row in rows if (found := _day_and_time(row.timestamp[:100]))]
    if len(stamps) < len(rows):
        return rows
    orders = set()
    for days in _readings([day for day, _ in stamps]):
        moments = [(day, time) for day, (_, time) in zip(days, stamps, strict=True)]
        orders.add(tuple(sorted(range(len(rows)), key=moments.__getitem__)))
    return [rows[at] for at in orders.pop()] if len(orders) == 1 else rows


def moments_of(texts: Collection[str], zone: tzinfo | None, near: float) -> dict[str, float]:
    """Those of one file that can be read, in seconds since 1970.

    Where its dates could have the day or the month first, they are taken to lie `near` a time.
    """
    readings = [
        {text: moment for text in texts if (moment := _moment(text, places, zone)) is not None}
        for places in (_DAY_FIRST, _MONTH_FIRST)
    ]
    return min(readings, key=lambda read: (-len(read), sum(abs(m - near) for m in read.values())))


def _moment(text: str, places: tuple[int, int, int], zone: tzinfo | None) -> float | None:
    if _SERIAL.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return (_SERIAL_ZERO + timedelta(seconds=seconds)).replace(tzinfo=zone).timestamp()
    written, time = _day_and_time(text) or (text, (0, 0, 0))
    if not (date := _DATE.fullmatch(written)):
        return None
    year, month, day = map(int, date.group(*_YEAR_FIRST if len(date[1]) == 4 else places))
    if offset := _OFFSET.search(text):
        ahead = timedelta(hours=int(offset["hours"] or 0), minutes=int(offset["minutes"] or 0))
        zone = timezone(-ahead if offset["sign"] == "-" else ahead)
    with suppress(ValueError, OverflowError, OSError):
        return datetime(year + 2000 * (year < 100), month, day, *time, tzinfo=zone).timestamp()
    return None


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


def _day_and_time(text: str) -> tuple[str, tuple[int, int, int]] | None:
    """None also where an unknown word follows the time, since it may mean the afternoon."""
    stamp = _TIMESTAMP.fullmatch(_HALF.sub(" ", text))
    if not stamp:
        return None
    hour = int(stamp["hour"])
    if hour <= 12:
        if half := _HALF.search(text):
            hour = hour % 12 + 12 * bool(half["afternoon"])
        elif not _ZONE.fullmatch(stamp["rest"]):
            return None
    return stamp["day"].strip(), (hour, int(stamp["minute"]), int(stamp["second"] or 0))
