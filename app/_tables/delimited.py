"""Text files whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from pencilml._tables.cells import MOST_COLUMNS, Allowance, Grid, Place, Row, text_cell
from pencilml.generator.errors import PencilMLError

Recogniser = Callable[[str], int]

HEADER_ROWS = 50
# An apostrophe that only tells a spreadsheet to keep the rest as text.
TEXT_MARK = re.compile(r"'(?=[-=+@'\d])")

_SEPARATORS = "\t;|,"  # A tie goes to the one less often typed inside a cell.
_SAMPLE_CHARACTERS = 100_000  # Below the csv module's limit on one cell.
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def read_delimited(path: Path, text: str, recognise: Recogniser) -> Grid:
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    if declared := _DECLARATION.match(text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        sample = text.lstrip("\n")[:_SAMPLE_CHARACTERS]
        separator = max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate, recognise))
    rows, allowance, number = [], Allowance(path), 0
    allowance.check(rows=0, cells=text.count(separator) + text.count("\n"))
    try:
        for number, record in enumerate(_records(text, separator, strict=True), 1):
            columns = len(record)
            while columns and not record[columns - 1].strip():
                columns -= 1
            allowance.spend(cells=len(record), columns=columns)
            if columns:
                rows.append(Row(number, [text_cell(_unmarked(field)) for field in record]))
    except csv.Error:
        raise PencilMLError(
            f'{Place(path, row=number + 1)}: a cell opens a quote (") that does not close at its '
            f"end, or has over {csv.field_size_limit():,} characters. Close or remove the quote."
        ) from None
    return Grid(path, rows, separator=separator)


def _records(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    unpadded = re.sub(rf'" +(?={re.escape(separator)}|\n|\Z)', '"', text)
    lines = io.StringIO(unpadded)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(sample: str, separator: str, recognise: Recogniser) -> tuple[int, bool, int]:
    """The right separator uncovers the most headings, and then gives rows of one width."""
    records = list(islice(filter(any, _records(sample, separator, strict=False)), HEADER_ROWS))
    widths = Counter(map(len, records))
    score, width = max(
        ((sum(map(recognise, record[:MOST_COLUMNS])), len(record)) for record in records),
        default=(0, 0),
    )
    if not score:
        width = max(widths, key=lambda width: (width > 1, widths[width]), default=0)
    return score, width > 1, widths[width]


def _unmarked(field: str) -> str:
    if TEXT_MARK.match(field):
        return field[1:]
    formula = _TEXT_FORMULA.fullmatch(field)
    return formula[1] if formula else field
