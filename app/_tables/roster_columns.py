"""Which columns of a roster hold ids, names and addresses."""

import re
from dataclasses import dataclass

from pencilml._tables.headings import Headings, squash
from pencilml._tables.layout import Table, is_aside
from pencilml._tables.lms_rosters import canvas_columns, is_brightspace, moodle_columns
from pencilml.generator.errors import PencilMLError

ROLES = ("id", "name", "first", "last", "email")

_MOODLE_IDS = ("idnumber", "idnummer", "numerodidentification", "numerodeid")
_PERHAPS_ID = re.compile(r"student|user|number|num|no|nr|code|(?!section|course|group|class).+id")


@dataclass(frozen=True)
class Columns:
    ids: list[int]  # The first of these that is filled holds the id. With none, the name is the id.
    names: list[int]
    email: list[int]
    lms: dict[str, int]
    lacks: str  # The role that would make the names whole, if they are not.


def roster_columns(table: Table, headings: Headings) -> Columns:
    texts = table.header.texts
    ids, name, first, last, email = (_column(table, headings, role) for role in ROLES)
    canvas = canvas_columns(table)
    lms = canvas or (moodle_columns(table) if first and last else {})
    if "id" not in headings.named:
        if canvas or is_brightspace(table):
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
    lacks = "" if name or (first and last) else "last" if first else "first" if last else "name"
    return Columns(ids or email, names, email, lms, lacks)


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
