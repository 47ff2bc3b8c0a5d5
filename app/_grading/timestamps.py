"""When rows were handed in, from timestamps as forms, platforms and spreadsheets write them."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from itertools import product
from typing import NamedTuple

from pencilml._grading.month_names import months_named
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
    r"(?:UTC|GMT)? ?(?P<sign>[+−-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?(?: [(A-Z].*)?"
)
_HOURS_AHEAD = {
    name: hours
    for hours, names in {
        -8: "PST",
        -7: "PDT MST",
        -6: "MDT",
        -5: "EST",
        -4: "EDT",
        0: "UTC GMT Z",
        1: "CET MEZ",
        2: "CEST MESZ EET OEZ",
        3: "EEST OESZ",
    }.items()
    for name in names.split()
}
_DATE = re.compile(r"(\d+)[-/.] ?(\d\d?)[-/.] ?(\d+)\.?")
_WEEKDAY = re.compile(r"^[^\W\d]+[.,]* ")
_BEFORE_TIME = re.compile(r"(?: (?:at|um|à|às|a las|alle|om|kl\.?|г\.?)|[日일,\s])+$")
_NUMBERED_MONTH = re.compile(r"\d\d?[月월]")
_PIECE = re.compile(rf"{_NUMBERED_MONTH.pattern}|\d+|[^\W\d]+")
_YEARS = range(1990, 2100)
"""Any other is by another calendar."""
_DAY = 86_400

_Places = tuple[int, int, int]
"""Which numbers of a date are its year, month and day."""
_YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST = (1, 2, 3), (3, 2, 1), (3, 1, 2)


class _Stamp(NamedTuple):
    day: str
    time: tuple[int, int, int]
    zone: str


def in_time_order(rows: list[Response]) -> list[Response]:
    """By timestamp where that is beyond doubt, and otherwise as they were read."""
    if all(_SERIAL.fullmatch(row.timestamp) for row in rows):
        return sorted(rows, key=lambda row: float(row.timestamp.replace(",", ".")))
    stamps = [found for row in rows if (found := _stamp_in(row.timestamp[:100]))]
    if len(stamps) < len(rows):
        return rows
    orders = set()
    for days in _readings([stamp.day for stamp in stamps]):
        moments = [(day, stamp.time) for day, stamp in zip(days, stamps, strict=True)]
        orders.add(tuple(sorted(range(len(rows)), key=moments.__getitem__)))
    return [rows[at] for at in orders.pop()] if len(orders) == 1 else rows


class Span(NamedTuple):
    """All that a timestamp may mean, in seconds since 1970."""

    earliest: float
    latest: float


def spans_of(texts: Collection[str], zone: tzinfo | None, read_at: float) -> dict[str, Span]:
    """Those of one file that can be read. One without a zone of its own is in `zone`.

    A file has the day first throughout, or the month, and no row is from after it was read.
    """
    readings = [
        {text: moments for text in texts if (moments := _moments(text, places, zone))}
        for places in (_DAY_FIRST, _MONTH_FIRST)
    ]

    def oddness(reading: Mapping[str, list[float]]) -> tuple[int, bool]:
        return -len(reading), any(min(own) > read_at + _DAY for own in reading.values())

    least, meant = min(map(oddness, readings)), defaultdict[str, list[float]](list)
    for reading in (reading for reading in readings if oddness(reading) == least):
        for text, moments in reading.items():
            meant[text] += moments
    return {text: Span(min(moments), max(moments)) for text, moments in meant.items()}


def _moments(text: str, places: _Places, zone: tzinfo | None) -> list[float]:
    if _SERIAL.fullmatch(text):
        moment = _SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * _DAY))
        text = str(moment.date() if text.isdecimal() else moment)
    stamp = _stamp_in(text)
    times = [stamp.time] if stamp else [(0, 0, 0), (23, 59, 59)]
    moments = []
    for date, time in product(_dates(stamp.day if stamp else text, places), times):
        with suppress(ValueError, OverflowError):
            local = datetime(*date, *time)
            moments += [
                # When the clocks go back, an hour comes twice.
                local.replace(tzinfo=own, fold=fold).timestamp()
                for own in _zones(stamp.zone if stamp else "", local, zone)
                for fold in (0, 1)
            ]
    return moments


def _dates(text: str, places: _Places) -> list[tuple[int, int, int]]:
    text = _BEFORE_TIME.sub("", text)
    if date := _DATE.fullmatch(_WEEKDAY.sub("", text)):
        order = _YEAR_FIRST if len(date[1]) == 4 else _DAY_FIRST if "." in date[0] else places
        year, month, day = map(int, date.group(*order))
        months = {month}
    else:
        pieces = _PIECE.findall(text)
        named = [found for piece in pieces if (found := _months(piece))]
        numbers = sorted((piece for piece in pieces if piece.isdecimal()), key=len)
        # An unknown word before the time may mean the evening.
        if (len(named), len(numbers)) != (1, 2) or not pieces[-1].isdecimal():
            return []
        months, (day, year) = named[0], map(int, numbers)
    year += 2000 * (year < 100)
    return [(year, month, day) for month in months if year in _YEARS]


def _months(piece: str) -> set[int]:
    return {int(piece[:-1])} if _NUMBERED_MONTH.fullmatch(piece) else months_named(piece)


def _zones(written: str, local: datetime, zone: tzinfo | None) -> list[tzinfo | None]:
    """For a name that is not known, or that several zones have, the first and the last on earth."""
    name = written.strip(" .,()")
    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
        return [timezone(ahead if offset["sign"] == "+" else -ahead)]
    if name in ("", "Uhr", local.replace(tzinfo=zone).astimezone(zone).tzname()):
        return [zone]
    hours = [_HOURS_AHEAD[name]] if name in _HOURS_AHEAD else [14, -12]
    return [timezone(timedelta(hours=own)) for own in hours]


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


def _stamp_in(text: str) -> _Stamp | None:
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
    time = hour, int(stamp["minute"]), int(stamp["second"] or 0)
    return _Stamp(stamp["day"].strip(), time, " ".join(stamp["rest"].split()))
