"""What sets the class lists of Canvas, Moodle and Brightspace apart from a plain roster."""

from collections.abc import Mapping
from dataclasses import replace

from pencilml._tables.cells import Cell, Row
from pencilml._tables.headings import squash
from pencilml._tables.layout import Table

# Canvas's gradebook has the first heading of each pair, and its class roster the second.
_CANVAS = (
    ("Student", "Student Name"),
    ("ID", "Student ID"),
    ("SIS User ID", "Student SIS ID"),
    ("SIS Login ID",),
    ("Integration ID",),
    ("Section", "Section Name"),
    ("LastName",),
    ("FirstName",),
)
_MOODLE = (("ID number",), ("Username",), ("Email address",))


def canvas_columns(table: Table) -> dict[str, int]:
    """Empty unless the table is Canvas's."""
    squashed = set(map(squash, table.header.texts))
    is_canvas = (
        {"student", "id", "section"} <= squashed
        or not squashed.isdisjoint({"sisloginid", "studentsisid"})
        or ({"id", "section"} <= squashed and _has_points_possible(table))
    )
    return _positions(table, _CANVAS) if is_canvas else {}


def _has_points_possible(table: Table) -> bool:
    return any(row.first == "Points Possible" for row in table.rows[:2])


def moodle_columns(table: Table) -> dict[str, int]:
    found = _positions(table, _MOODLE)
    return found if "Email address" in found else {}


def _positions(table: Table, headings: tuple[tuple[str, ...], ...]) -> dict[str, int]:
    squashed = list(map(squash, table.header.texts))
    return {
        spellings[0]: squashed.index(spelling)
        for spellings in headings
        for spelling in map(squash, reversed(spellings))
        if spelling in squashed
    }


def lms_identity(row: Row, columns: Mapping[str, int]) -> dict[str, str]:
    """Split names are joined as Canvas's gradebook would have them."""
    lms = {heading: row.at(column).text for heading, column in columns.items()}
    halves = [lms.pop(half) for half in ("LastName", "FirstName") if half in lms]
    return {"Student": ", ".join(filter(None, halves)), **lms} if halves else lms


def is_canvas_extra(lms: Mapping[str, str]) -> bool:
    """The row of posting policies, or the account behind Canvas's Student View."""
    if "Student" not in lms:
        return False
    is_test = lms["Student"] in ("Student, Test", "Test Student") and not lms.get("SIS User ID")
    return is_test or not any(lms.values())


def is_brightspace(table: Table) -> bool:
    return not {"orgdefinedid", "endoflineindicator"}.isdisjoint(map(squash, table.header.texts))


def without_hashes(table: Table) -> Table:
    """Brightspace puts # before ids and usernames, so that spreadsheets keep them as text."""
    if not is_brightspace(table):
        return table
    rows = [
        Row(row.number, [Cell(text.removeprefix("#"), flag) for text, flag in row.cells])
        for row in table.rows
    ]
    return replace(table, rows=rows)
