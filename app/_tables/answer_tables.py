"""Bring each layout of responses into one shape: a heading per label, a row per student."""

import re

from pencilml._tables.answer_columns import ResponseHeadings
from pencilml._tables.cells import Cell, Grid, Row
from pencilml._tables.delimited import HEADER_ROWS
from pencilml._tables.headings import beside_label, is_bare_label, label_alone, squash
from pencilml._tables.layout import Table, check_alignment, find_tables, is_number
from pencilml.generator.errors import PencilMLError

_ANSWER_HEADINGS = {"answer", "answers", "youranswer", "myanswer", "response", "responses"}
_PROMPT = re.compile(r"[^\W\d]{3}")


def answer_tables(grid: Grid, headings: ResponseHeadings) -> list[Table]:
    tables = [
        table
        for table in find_tables(grid, headings.recognise)
        if any(map(headings.labels, table.header.texts))
    ]
    parts = [row for row in grid.rows if headings.labels(row.first)]
    if parts and not any(_is_wide(table, headings, len(parts)) for table in tables):
        return [_turned(grid, parts, headings)]
    return [_with_fields_above(table, headings) for table in tables]


def _is_wide(table: Table, headings: ResponseHeadings, labelled_rows: int) -> bool:
    """Whether labels run along the header, and not down the first column."""
    first, *rest = filter(None, table.header.texts)
    if not headings.labels(first):
        return True
    for row in (row for row in table.rows[:1] if headings.labels(row.first)):
        # Under a row of headings, a number is an answer.
        is_pair = len(rest) == 1 and is_number(rest[0])
        are_headings = all(map(headings.recognise, rest)) and not is_pair
        return are_headings and is_number(row.first) and sum(map(bool, row.texts)) <= 1 + len(rest)
    may_be_answers = labelled_rows > 1 or not table.rows
    headed = [text for text in rest if not (may_be_answers and is_number(text))]
    return any(map(headings.recognise, headed)) if rest else bool(table.rows)


def _turned(grid: Grid, parts: list[Row], headings: ResponseHeadings) -> Table:
    """One student's column of labels and column of answers, as a table of one row."""
    top, left = parts[0].number, parts[0].texts.index(parts[0].first)
    header, column = _answer_column([row for row in grid.rows if row.number < top], left)
    for row in parts:
        if not header.number:
            _check_pair(grid, row, left)
        check_alignment(Table(grid, header, parts), row)
    # Labels that the quiz lacks come along, to be reported.
    labelled = [r for r in grid.rows if headings.labels(r.first) or is_bare_label(r.first)]
    pairs = [(Cell(row.first), row.at(column)) for row in labelled]
    pairs += _fields([row for row in grid.rows if row is not header], headings)
    labels, answers = map(list, zip(*pairs, strict=True))
    return Table(grid, Row(top, labels), [Row(top, answers)])


def _answer_column(above: list[Row], left: int) -> tuple[Row, int]:
    """The header and its column of answers, or else a stand-in and the column beside the labels."""
    for row in reversed(above):
        for column, text in enumerate(row.texts):
            if column > left and squash(text) in _ANSWER_HEADINGS:
                return row, column
    return Row(0, [Cell()] * left + [Cell("label"), Cell("answer")]), left + 1


def _check_pair(grid: Grid, row: Row, left: int) -> None:
    label = row.first
    # In "1a: 0,25" the label's cell holds the answer, or a piece of it.
    has_answer = not label_alone(label) and not (
        _PROMPT.search(beside_label(label)) and len(row.cells) > left + 1
    )
    if has_answer or row.at(left).text != label or any(row.texts[left + 2 :]):
        raise PencilMLError(
            f"{grid.place(row)}: it is not a label in one cell and its answer in the next. "
            "Arrange it so, or head the column of answers 'answer'."
        )


def _with_fields_above(table: Table, headings: ResponseHeadings) -> Table:
    """A lone row of answers may have its student named above the header."""
    if len(table.rows) != 1 or any(map(headings.role, table.header.texts)):
        return table
    header, row = table.header, table.rows[0]
    above = [line for line in table.grid.rows[:HEADER_ROWS] if line.number < header.number]
    fields = _fields(above, headings)
    return Table(
        table.grid,
        Row(header.number, [heading for heading, _ in fields] + header.cells),
        [Row(row.number, [value for _, value in fields] + row.cells)],
    )


def _fields(rows: list[Row], headings: ResponseHeadings) -> list[tuple[Cell, Cell]]:
    """Lines such as "Student ID: 1001", in one cell or two."""
    fields = []
    for row in rows:
        first, *rest = filter(None, row.texts)
        heading, _, value = first.partition(":")
        if headings.role(heading):
            fields.append((Cell(heading), Cell(" ".join([value, *rest]).strip())))
    return fields
