"""The class list: a plain table, or an export from Canvas or Moodle."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pencilml._tables.cells import Cell, Grid, Place, Row
from pencilml._tables.delimited import HEADER_ROWS
from pencilml._tables.grids import QUIETLY, Reading, read_grids
from pencilml._tables.headings import Headings
from pencilml._tables.layout import (
    Table,
    check_alignment,
    find_tables,
    first_row,
    is_aside,
    is_max_or_min,
)
from pencilml._tables.lms_rosters import is_canvas_extra, lms_identity, without_hashes
from pencilml._tables.roster_columns import ROLES, Columns, roster_columns
from pencilml.generator.errors import PencilMLError

MOST_CHARACTERS = 300

_EMAIL = re.compile(r"[^\s@]+@[^\s@.]+\.[^\s@]+")
_ROUNDED = re.compile(r"\d[.,]\d+e\+\d+", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0{1,2}")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u202a\u202c"))


@dataclass(frozen=True)
class Student:
    """`lms` holds a Canvas or Moodle export's identity columns, under their English headings."""

    id: str
    name: str
    email: str = ""
    lms: Mapping[str, str] = field(default_factory=dict, hash=False)


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def tidy_id(text: str) -> str:
    """Also undoes the 1001.0 of a program that took ids for numbers."""
    text = tidy(text)
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def within_limits(student: Student, place: Place) -> Student:
    for what, text in (("id", student.id), ("name", student.name), ("e-mail", student.email)):
        if len(text) > MOST_CHARACTERS:
            raise PencilMLError(
                f"{place}: the {what} is longer than the limit of {MOST_CHARACTERS} characters. "
                'Shorten it, or remove a stray quote (").'
            )
    return student


def read_roster(
    path: Path, columns: Mapping[str, str] | None = None, reading: Reading = QUIETLY
) -> list[Student]:
    """`columns` maps id, name, first, last or email to a heading, and sheet to a sheet's name."""
    named = {role.casefold(): heading for role, heading in (columns or {}).items()}
    sheet = named.pop("sheet", None)
    if unknown := named.keys() - ROLES:
        raise PencilMLError(
            f"a roster has no '{min(unknown)}' column. Use {', '.join(ROLES)} or sheet."
        )
    headings = Headings(named)
    students: dict[str, tuple[Student, Place]] = {}
    warn = cache(reading.warn)  # A header may be repeated for each section.
    for table in _roster_tables(path, headings, sheet, reading):
        for student, place in _students(table, headings, warn):
            earlier, where = students.setdefault(student.id.casefold(), (student, place))
            if earlier is not student:
                raise PencilMLError(
                    f"{place}: the id '{student.id}' is already in row {where.row}. "
                    "Remove one row, or give each student an id of their own in an id column."
                )
    if not students:
        raise PencilMLError(f"{path} has no students. Add a row for each under the header.")
    return [student for student, _ in students.values()]


def _roster_tables(
    path: Path, headings: Headings, sheet: str | None, reading: Reading
) -> list[Table]:
    def recognise(heading: str) -> int:
        found = headings.role(heading)
        return bool(found and found[0] in ROLES)

    def roles(tables: list[Table]) -> int:
        return min(2, sum(map(recognise, tables[0].header.texts)))

    grids = read_grids(path, recognise, reading)
    chosen = [grid for grid in grids if (grid.sheet == sheet if sheet else not grid.hidden)]
    if not chosen:
        names = ", ".join(f"'{grid.sheet}'" for grid in grids if grid.sheet) or "none"
        raise PencilMLError(f"{path} has no sheet '{sheet}'. Its sheets are: {names}.")
    sheets = [list(find_tables(grid, recognise)) or _bare_addresses(grid) for grid in chosen]
    sheets = [tables for tables in sheets if tables]
    if not sheets:
        raise PencilMLError(
            f"{path} has no heading such as id, name or email in its first {HEADER_ROWS} rows. "
            f"{first_row(chosen)}. "
            "If the header is further down, delete the rows above it. "
            'Otherwise add one, or name the column with --column id="HEADING".'
        )
    sheets = [tables for tables in sheets if any(table.rows for table in tables)] or sheets[:1]
    most = max(map(roles, sheets))
    best, *rivals = (tables for tables in sheets if roles(tables) == most)
    if rivals:
        names = " and ".join(f"'{tables[0].grid.sheet}'" for tables in (best, *rivals))
        raise PencilMLError(
            f"{path} lists students on the sheets {names}. Put the class on one sheet, "
            f'or choose one with --column sheet="{best[0].grid.sheet}".'
        )
    return best


def _bare_addresses(grid: Grid) -> list[Table]:
    """A list of e-mail addresses needs no header to be understood."""
    if grid.rows and all(len(r.cells) == 1 and _EMAIL.fullmatch(r.at(0).text) for r in grid.rows):
        return [Table(grid, Row(0, [Cell("email")]), grid.rows)]
    return []


def _students(
    table: Table, headings: Headings, warn: Callable[[str], None]
) -> Iterator[tuple[Student, Place]]:
    table = without_hashes(table)
    columns = roster_columns(table, headings)
    if columns.lacks and table.rows:
        what = "name" if columns.lacks == "name" else f"{columns.lacks} name"
        warn(
            f"{table.grid.file}: no {what} column was found, so the papers carry no {what}s. "
            f'If there is one, use --column {columns.lacks}="HEADING".'
        )
    for row in table.rows:
        identity = _identity(row, columns)
        place = table.grid.place(row)
        name = tidy(" ".join(row.at(column).text for column in columns.names))
        lms = lms_identity(row, columns.lms)
        if is_canvas_extra(lms):
            continue
        if is_aside(row, identity.text) and not _is_called_max_or_min(table, row, columns):
            if is_max_or_min(row) and name == row.first:
                warn(f"{place}: '{name}' is left out as a summary. If it is a student, add an id.")
            continue
        check_alignment(table, row)
        email = tidy("".join(row.at(column).text for column in columns.email))
        if email and "@" not in email and _has_moved(table, row, name, email):
            raise PencilMLError(
                f"{place}: '{email}' is not an e-mail address, and the cells seem to have moved "
                "along. Put double quotes around a name that holds a comma."
            )
        student = Student(_checked_id(identity, name, place), name, email, lms)
        yield within_limits(student, place), place


def _has_moved(table: Table, row: Row, name: str, email: str) -> bool:
    """Whether an unquoted "Roe, Jo" has put half of a name where the address belongs."""
    looks_split = table.grid.separator == "," and (name + email).isalpha() and email.istitle()
    return looks_split or len(row.cells) > len(table.header.cells)


def _identity(row: Row, columns: Columns) -> Cell:
    if not columns.ids:
        return Cell(" ".join(row.at(column).text for column in columns.names).strip())
    return next((cell for cell in map(row.at, columns.ids) if cell.text), Cell())


def _is_called_max_or_min(table: Table, row: Row, columns: Columns) -> bool:
    """Leaving a student out costs more than printing a paper too many."""
    if not is_max_or_min(row) or row.number in table.statistics:
        return False
    if columns.names:
        fits = any(row.at(column).text for column in columns.names)
    else:
        fits = not _identity(table.rows[0], columns).text.isdecimal()  # Logins, then.
    return fits and bool(_identity(row, columns).text)


def _checked_id(cell: Cell, name: str, place: Place) -> str:
    if not (identity := tidy_id(cell.text)):
        who = f"'{name}'" if name else "this row"
        raise PencilMLError(f"{place}: {who} has no id. Fill it in, or remove the row.")
    if "\n" in cell.text:
        raise PencilMLError(
            f'{place}: the id runs over several lines. Remove the line break or stray quote (").'
        )
    if cell.flag not in (None, "grouped") or _ROUNDED.fullmatch(identity):
        raise PencilMLError(
            f"{place}: the id '{identity}' is a spreadsheet's {cell.flag or 'rounded number'}, "
            "not what was typed. Format the column as text and enter the ids again."
        )
    return identity
