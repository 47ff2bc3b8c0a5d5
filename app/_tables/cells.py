"""What every table is made of, whatever file it came from, and how large it may be."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from pencilml.generator.errors import PencilMLError

MOST_BYTES = 50_000_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_ROWS = 50_000
MOST_COLUMNS = 16_000  # A report from Canvas has two for every version of every question.
MOST_CELLS = 5_000_000

Flag = Literal["date", "time", "error", "formula", "grouped"]

_MONTH = (
    r"(?:jan(?:uary|v)?|feb(?:ruary)?|mar(?:ch|s)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
    r"|ene|févr?|fev|mär|mrz|mrt|abr|avr|mai|mei|juin|juil|ago|août|okt|dez|déc|dic)\.?"
)
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_YEAR = r"(?:19|20)\d\d"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]\.?\s?m\.?)?"
_CONVERTED = re.compile(
    rf"""(?P<date>(?:
        {_DAY}(?:[-/ ]|\.\ ?){_MONTH}(?:[-/ ]\d{{2,4}})?
      | {_MONTH}[-/ ](?:\d\d?|{_YEAR})(?:,?\ {_YEAR})?
      | {_DAY}/{_DAY}/\d\d | {_DAY}\.{_DAY}\.\d\d
      | {_DAY}[-/.]{_DAY}[-/.]{_YEAR} | {_YEAR}[-/.]{_DAY}[-/.]{_DAY}
      | {_DAY}月{_DAY}日
    )(?:[ T]{_CLOCK})?)
    | (?P<time>{_CLOCK})
    | (?P<error>\#(?:[A-ZÜ/0]{{3,12}}[!?]|N/A|NV|\#{{2,}}) | Err:\d{{3}})""",
    re.VERBOSE | re.IGNORECASE,
)
_CONVERSIONS: tuple[Flag, ...] = ("date", "time", "error")


class Cell(NamedTuple):
    """Text as typed, or with a flag, what a spreadsheet left in its place.

    A "grouped" number is shown with a thousands separator, so 1333 may have been typed as 1.333.
    """

    text: str = ""
    flag: Flag | None = None


BLANK = Cell()


def text_cell(text: str) -> Cell:
    text = text.strip()
    if not text:
        return BLANK
    converted = _CONVERTED.fullmatch(text)
    return Cell(text, converted and next(flag for flag in _CONVERSIONS if converted[flag]))


class Row(NamedTuple):
    number: int
    cells: list[Cell]

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]

    @property
    def first(self) -> str:
        """The first text that is not empty."""
        return next((cell.text for cell in self.cells if cell.text), "")

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else BLANK


@dataclass(frozen=True)
class Place:
    file: Path
    sheet: str = ""
    row: int = 0
    page: int = 0

    def __str__(self) -> str:
        if self.page:
            return f"{self.file}, page {self.page}"
        sheet = f", sheet '{self.sheet}'" if self.sheet else ""
        return f"{self.file}{sheet}" + (f", row {self.row}" if self.row else "")


@dataclass(frozen=True)
class Grid:
    """The rows of a text file or of one sheet, without the empty ones."""

    file: Path
    rows: list[Row]
    sheet: str = ""
    hidden: bool = False
    separator: str = ""

    def place(self, row: Row | None = None) -> Place:
        return Place(self.file, self.sheet, row.number if row else 0)


class Allowance:
    """Counts a file's rows and cells as they are read, so that a huge one is refused early."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._rows = self._cells = 0

    def spend(self, *, cells: int, columns: int) -> None:
        """One row: the cells that it stores, and the columns up to its last filled one."""
        self._rows += columns > 0
        self._cells += max(cells, 1)
        self.check(columns=columns, rows=self._rows, cells=self._cells)

    def check(self, *, rows: int, cells: int, columns: int = 0) -> None:
        for used, most, what in (
            (columns, MOST_COLUMNS, "columns"),
            (rows, MOST_ROWS, "rows"),
            (cells, MOST_CELLS, "cells"),
        ):
            if used > most:
                raise PencilMLError(
                    f"{self._file} has more than the limit of {most:,} {what}. "
                    "Copy the part that is needed into a new file."
                )
