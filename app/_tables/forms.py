"""The columns that Google and Microsoft Forms add. Their places are the same in every language."""

import re
from dataclasses import dataclass, field

from pencilml._tables.headings import Headings, labels_in, squash
from pencilml._tables.layout import Table

_MOMENT = re.compile(
    r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}\D{1,8}\d\d?[:.]\d\d"
    r"|[4-7]\d{4}[.,]\d{3,}$"  # Days, as a spreadsheet stores a time.
)
# "Puntos: QUESTION" from Microsoft, and "QUESTION [Puntuación]" from Google.
_MARKS_OF = (
    re.compile(r"[^\d:：]{1,30}?(?:\s[-–—]|\s?[:：])\s*(?P<question>.+)", re.DOTALL),
    re.compile(r"(?P<question>.+)\s\[[^\d\[\]]{1,30}\]", re.DOTALL),
)


@dataclass(frozen=True)
class Form:
    counter: int | None = None  # Microsoft's ID, which counts responses.
    roles: dict[str, int] = field(default_factory=dict)
    marks: frozenset[int] = frozenset()  # Points and feedback, which repeat a question's heading.


def form_columns(table: Table, headings: Headings) -> Form:
    """Microsoft's open with ID, two times, address and name; Google's with time and address."""

    def is_unknown(column: int) -> bool:
        heading = table.header.at(column).text
        return bool(heading) and not headings.role(heading) and not labels_in(heading)

    squashed = list(map(squash, table.header.texts))
    left = table.header.texts.index(table.header.first)
    counter = squashed.index("id") if "id" in squashed else left if is_unknown(left) else None
    if counter is not None and (
        {"starttime", "completiontime"}.intersection(squashed)
        or (_holds_times(table, counter + 1) and _holds_times(table, counter + 2))
    ):
        time = counter + 2
    elif _holds_times(table, left):
        counter, time = None, left
    else:
        return Form()
    roles = {"time": time} if _holds_times(table, time) else {}
    addresses = [row.at(time + 1).text for row in table.rows]
    if is_unknown(time + 1) and any("@" in address for address in addresses):
        roles["email"] = time + 1
        if counter is not None and is_unknown(time + 2):
            roles["name"] = time + 2
    return Form(None if "id" in headings.named else counter, roles, _marks(table, headings))


def _holds_times(table: Table, column: int) -> bool:
    heading = table.header.at(column).text
    cells = [row.at(column) for row in table.rows if row.at(column).text]
    times = sum(cell.flag == "date" or bool(_MOMENT.match(cell.text)) for cell in cells)
    # A note or a total may stand among them.
    return bool(heading and times) and not labels_in(heading) and 2 * times >= len(cells)


def _marks(table: Table, headings: Headings) -> frozenset[int]:
    questions = set(table.header.texts)
    return frozenset(
        column
        for column, heading in enumerate(table.header.texts)
        for pattern in _MARKS_OF
        if (found := pattern.fullmatch(heading)) and found["question"].strip() in questions
        if not headings.named_role(heading)
    )
