"""Find the tables in a grid, among its titles, notes and totals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from pencilml._tables.cells import Grid, Row
from pencilml._tables.delimited import HEADER_ROWS, Recogniser
from pencilml._tables.headings import squash
from pencilml.generator.errors import PencilMLError

_SUMMARY = re.compile(
    r"(?:(?:grand|sub|class|overall)[ -]?)?"
    r"(?:(?P<certain>totals?|count|average|points possible|number of students|\d+ students)"
    r"|sum|summe|gesamt|mean|median|max(?:imum)?|min(?:imum)?|notes?|end of \w+)"
    r"(?: (?:students|rows|records|enrolled|points|marks))?(?:\s*[:=].*|\s+\(?\d.*)?",
    re.IGNORECASE | re.DOTALL,
)
_STATISTIC = re.compile(r"\b(?:average|mean|median|maximum|minimum)\b", re.IGNORECASE)
_REMARK = re.compile(
    r"^(?:[#*]+ |//|[-=_]{3}|(?:exported|generated|printed|downloaded|updated|page \d)\b)"
    r"|^(?:section|group|class|lab|tutorial) \w{1,3}$|: |:$",
    re.IGNORECASE,
)
# At least four words, with one that no name has.
_SENTENCE = re.compile(
    r"(?=(?:\S+ ){3}).*?\b(?:is|are|was|were|from|about|for|by|and|this|[Pp]lease|with|of|not) "
)
_WHOLE_PART = re.compile(r"[-+−]?\d+")
_DECIMAL_PART = re.compile(r"\d+(?:[eE][-+]?\d+| ?%)?")
_SEPARATOR = re.compile(r"[,;|\t]")
_DEEPEST_HEADER = 2_000
_FIRST_HEADINGS = 30


@dataclass(frozen=True)
class Table:
    grid: Grid
    header: Row
    rows: list[Row]

    @cached_property
    def width(self) -> int:
        """The columns up to the last heading."""
        return max(column for column, text in enumerate(self.header.texts) if text) + 1

    @cached_property
    def statistics(self) -> set[int]:
        """The numbers of the summary rows that stand together with a mean or the like."""
        runs = groupby(self.rows, lambda row: bool(_SUMMARY.fullmatch(row.first)))
        blocks = (list(rows) for is_summary, rows in runs if is_summary)
        return {
            row.number
            for block in blocks
            if any(_STATISTIC.search(row.first) for row in block)
            for row in block
        }


def find_tables(grid: Grid, recognise: Recogniser) -> Iterator[Table]:
    """A table under each copy of the header, since pasted lists may order columns differently."""

    def score(row: Row) -> tuple[bool, int, bool]:
        known = [text for text in row.texts if recognise(text)]
        is_telling = len(known) > 1 and not all(map(is_number, known))
        return (
            is_telling,
            sum(map(recognise, set(known) if all(map(is_number, known)) else known)),
            not row.at(0).text.endswith(":"),
        )

    best = max(grid.rows[:HEADER_ROWS], key=score, default=Row(0, []))
    known = {text.casefold(): column for column, text in enumerate(best.texts) if recognise(text)}

    def is_header(row: Row) -> bool:
        if len(known) == 1 and not all(map(is_number, known)):
            return all(row.at(column).text.casefold() == text for text, column in known.items())
        shared = known.keys() & map(str.casefold, row.texts)
        return (row is best and bool(known)) or (
            len(shared) >= 2 and not all(map(is_number, shared))
        )

    if len(known) < 2:
        below = grid.rows[HEADER_ROWS:_DEEPEST_HEADER]
        _refuse_header(grid, [row for row in below if not is_header(row)], recognise)
    starts = [index for index, row in enumerate(grid.rows) if is_header(row)]
    for start, end in pairwise([*starts, len(grid.rows)]):
        yield Table(grid, grid.rows[start], grid.rows[start + 1 : end])


def is_number(text: str) -> bool:
    """A number may be a label, but is far more often an id, an answer or a score."""
    return not any(map(str.isalpha, text))


def _refuse_header(grid: Grid, too_low: list[Row], recognise: Recogniser) -> None:
    for row in too_low:
        # The separator was chosen without seeing this row.
        texts = _SEPARATOR.split(",".join(row.texts), _FIRST_HEADINGS)[:_FIRST_HEADINGS]
        if sum(bool(recognise(text)) for text in set(texts) if not is_number(text)) >= 2:
            raise PencilMLError(
                f"{grid.place(row)}: this header lies below the first {HEADER_ROWS} rows, which "
                "are all that are searched. Delete the rows above it."
            )


def is_max_or_min(row: Row) -> bool:
    """These open a summary row, and are given names too."""
    return row.first.casefold() in ("max", "min")


def is_aside(row: Row, identity: str) -> bool:
    """Whether a row is a total or a note. `identity` is what stands where a student's id would."""
    if not squash("".join(row.texts)):
        return True
    first, *rest = filter(None, row.texts)
    if summary := _SUMMARY.fullmatch(first):
        # Sum, Min and Max are names too.
        return bool(summary["certain"]) or (identity in ("", first) and _is_tally(first, rest))
    return (first.startswith("# ") or not rest) and bool(
        _REMARK.search(first) or _SENTENCE.match(first)
    )


def _is_tally(first: str, rest: list[str]) -> bool:
    if ":" in first or first.casefold().startswith(("note", "end of")):
        return True
    return bool(rest) and not any(map(str.isalpha, "".join(rest)))


def check_alignment(table: Table, row: Row) -> None:
    """Refuses a row in which a separator inside a value has pushed the later cells along."""
    texts, headings, separator = row.texts, table.header.cells, table.grid.separator
    too_long = bool(separator) and len(texts) > len(headings)
    spills = any(map(str.isdigit, "".join(texts[table.width :])))
    if too_long and any(texts[len(headings) :]):
        cause = f"it has {len(texts)} cells under {len(headings)} headings"
    elif split := _split_brackets(texts) or (
        separator == "," and (too_long or spills) and _split_decimal(texts[1:])
    ):
        cause = f"'{split}' seems to be one value split over several cells"
    else:
        return
    remedy = (
        f"Put double quotes around a value that holds {separator!r}, and give each column a heading"
        if separator
        else "Put each value in one cell"
    )
    raise PencilMLError(f"{table.grid.place(row)}: {cause}. {remedy}.")


def _split_brackets(texts: list[str]) -> str:
    opened = None
    for column, text in enumerate(texts):
        if opened is None:
            if (
                ("[" in text or "(" in text or "{" in text)
                and _depth(text) > 0
                and text[-2:] != ":("
            ):
                opened = column
        elif _depth(text) < 0:
            return ", ".join(texts[opened : column + 1])
    return ""


def _depth(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def _split_decimal(texts: list[str]) -> str:
    for whole, decimals in pairwise(texts):
        if _WHOLE_PART.fullmatch(whole) and _DECIMAL_PART.fullmatch(decimals):
            return f"{whole},{decimals}"
    return ""


def first_row(grids: list[Grid]) -> str:
    """What a file starts with, for a message about its header."""
    rows = (row for grid in grids if not grid.hidden for row in grid.rows)
    row = next(rows, None)
    return f"It starts with '{', '.join(row.texts)[:100]}'" if row else "It is empty"
