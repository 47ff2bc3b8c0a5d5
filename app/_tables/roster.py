"""The class list: a plain table, or an export from Canvas or Moodle."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pencilml._tables.cells import Cell, Grid, Place, Row
from pencilml._tables.delimited import HEADER_ROWS
from pencilml._tables.grids import QUIETLY, Reading, read_grids
from pencilml._tables.headings import Headings, squash
from pencilml._tables.layout import Table, check_alignment, find_tables, first_row, is_aside
from pencilml.generator.errors import PencilMLError

MOST_CHARACTERS = 300

_ROLES = ("id", "name", "first", "last", "email")
_CANVAS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Section")
_MOODLE = ("ID number", "Username", "Email address")
_MOODLE_IDS = ("idnumber", "idnummer", "numerodidentification", "numerodeid")
_PERHAPS_ID = re.compile(r"student|user|number|num|no|nr|code|(?!section|course|group|class).+id")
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
    if unknown := named.keys() - _ROLES:
        raise PencilMLError(
            f"a roster has no '{min(unknown)}' column. Use {', '.join(_ROLES)} or sheet."
        )
    headings = Headings(named)
    students: dict[str, tuple[Student, Place]] = {}
    for table in _roster_tables(path, headings, sheet):
        for student, place in _students(table, headings):
            earlier, where = students.setdefault(student.id.casefold(), (student, place))
            if earlier is not student:
                raise PencilMLError(
                    f"{place}: the id '{student.id}' is already in row {where.row}. "
                    "Remove one row, or give each student an id of their own in an id column."
                )
    if not students:
        raise PencilMLError(f"{path} has no students. Add a row for each under the header.")
    return [student for student, _ in students.values()]


def _roster_tables(path: Path, headings: Headings, sheet: str | None) -> list[Table]:
    def recognise(heading: str) -> int:
        found = headings.role(heading)
        return bool(found and found[0] in _ROLES)

    def roles(tables: list[Table]) -> int:
        return min(2, sum(map(recognise, tables[0].header.texts)))

    grids = read_grids(path, recognise)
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
            'Add a header row, or name the column with --column id="HEADING".'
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


@dataclass(frozen=True)
class _Columns:
    ids: list[int]  # The first of these that is filled holds the id. With none, the name is the id.
    names: list[int]
    email: list[int]
    lms: dict[str, int]


def _columns(table: Table, headings: Headings) -> _Columns:
    texts = table.header.texts
    positions = {squash(text): column for column, text in reversed(list(enumerate(texts)))}
    is_canvas = {"student", "id", "section"} <= positions.keys() or "sisloginid" in positions
    ids, name, first, last, email = (_column(table, headings, role) for role in _ROLES)
    is_moodle = bool(first and last) and "emailaddress" in positions
    lms = {
        heading: positions[squash(heading)]
        for heading in (_CANVAS if is_canvas else _MOODLE if is_moodle else ())
        if squash(heading) in positions
    }
    if "id" not in headings.named:
        if is_canvas:
            ids = [column for _, column in headings.find("id", texts)]
        elif not ids:
            ids = _numbered_column(table)
        elif first and last and squash(texts[ids[0]]) in _MOODLE_IDS:
            ids += email
    if name and (
        "name" in headings.named or not (first or last) or _is_whole(table, name, first + last)
    ):
        names = name
    else:
        # Beside a first or a last name alone, "Name" is the other half.
        names = (first or name) + (last or name)
    return _Columns(ids or email, names, email, lms)


def _numbered_column(table: Table) -> list[int]:
    """A column with a vague heading holds ids if its values are numbers that do not count rows."""
    rows = [row for row in table.rows if not is_aside(row, "")]
    for column, heading in enumerate(table.header.texts):
        if _PERHAPS_ID.fullmatch(squash(heading)):
            values = {row.at(column).text for row in rows} - {""}
            are_ids = "1" not in values and all(any(map(str.isdigit, value)) for value in values)
            if are_ids and 2 * len(values) > len(rows):
                return [column]
    return []


def _is_whole(table: Table, name: list[int], halves: list[int]) -> bool:
    return all(row.at(half).text in row.at(name[0]).text for row in table.rows for half in halves)


def _column(table: Table, headings: Headings, role: str) -> list[int]:
    """The best column for a role, if there is one. An unused column of a template is none."""
    texts, place = table.header.texts, table.grid.place(table.header)
    found = headings.find(role, texts)
    if role in headings.named and not found:
        raise PencilMLError(
            f"{place}: no column is headed '{headings.named[role]}'. "
            f"The headings are: {', '.join(filter(None, texts))}."
        )
    values = {column: [row.at(column).text for row in table.rows] for _, column in found}
    found = [(rank, column) for rank, column in found if any(values[column])]
    if not found:
        return []
    (best_rank, best), *others = found
    for rank, other in others:
        if rank == best_rank and values[other] != values[best] and role != "email":
            raise PencilMLError(
                f"{place}: both '{texts[best]}' and '{texts[other]}' could be the {role} column. "
                f'Rename one, or choose with --column {role}="{texts[best]}".'
            )
    return [best]


def _students(table: Table, headings: Headings) -> Iterator[tuple[Student, Place]]:
    columns = _columns(table, headings)
    for row in table.rows:
        identity = _identity(row, columns)
        place = table.grid.place(row)
        name = tidy(" ".join(row.at(column).text for column in columns.names))
        lms = {heading: row.at(column).text for heading, column in columns.lms.items()}
        if is_aside(row, identity.text) or _is_canvas_extra(lms):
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


def _identity(row: Row, columns: _Columns) -> Cell:
    if not columns.ids:
        return Cell(" ".join(row.at(column).text for column in columns.names).strip())
    return next((cell for cell in map(row.at, columns.ids) if cell.text), Cell())


def _is_canvas_extra(lms: Mapping[str, str]) -> bool:
    """The row of posting policies, or the account behind Canvas's Student View."""
    if "Student" not in lms:
        return False
    is_test = lms["Student"] in ("Student, Test", "Test Student") and not lms.get("SIS User ID")
    return is_test or not any(lms.values())


def _checked_id(cell: Cell, name: str, place: Place) -> str:
    if not (identity := tidy_id(cell.text)):
        who = f"'{name}'" if name else "this row"
        raise PencilMLError(f"{place}: {who} has no id. Fill it in, or remove the row.")
    if "\n" in cell.text:
        raise PencilMLError(
            f'{place}: the id runs over several lines. Remove the line break or stray quote (").'
        )
    if cell.flag or _ROUNDED.fullmatch(identity):
        raise PencilMLError(
            f"{place}: the id '{identity}' is a spreadsheet's {cell.flag or 'rounded number'}, "
            "not what was typed. Format the column as text and enter the ids again."
        )
    return identity
