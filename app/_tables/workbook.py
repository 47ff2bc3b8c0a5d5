"""Excel workbooks, with each cell turned back into the text that was typed."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.datetime import from_excel

from pencilml._tables.cells import (
    BLANK,
    MOST_UNPACKED_BYTES,
    Allowance,
    Cell,
    Grid,
    Row,
    text_cell,
)
from pencilml.generator.errors import PencilMLError

_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ >]")
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_FORMAT_LITERAL = re.compile(r'"[^"]*"|\\.')
_ID_FORMAT = re.compile(r'(?:[-0]|\\.|"[^"]*")+')  # Such as 00000 or "S"000-000.
_ID_FORMAT_PIECE = re.compile(r'\\(.)|"([^"]*)"|(.)')
_THOUSANDS = re.compile(r"[#0?],[#0?]")
# Built-in East Asian and Thai formats of dates and times (ECMA-376), which openpyxl lacks.
_REGIONAL_DATES = {*range(27, 37), *range(50, 59), *range(71, 82)}
_LAST_DAY = 2_958_465  # 9999-12-31


def read_workbook(path: Path, content: bytes) -> list[Grid]:
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and drawings.
            return list(_grids(path, content))
    except PencilMLError:
        raise
    except Exception as error:  # A damaged workbook fails with whatever its parser met.
        raise PencilMLError(
            f"{path} is damaged or is not an Excel workbook ({error}). "
            "Open it in a spreadsheet and save it as .xlsx or as CSV."
        ) from None


def _grids(path: Path, content: bytes) -> Iterator[Grid]:
    has_formulas = _inspect(path, content)
    # openpyxl gives either a formula or its saved result, so formulas take a second reading.
    results = _sheets(content, data_only=True)
    formulas = _sheets(content, data_only=False) if has_formulas else None
    allowance = Allowance(path)
    for index, sheet in enumerate(results):
        sources = formulas[index].iter_rows(values_only=True) if formulas else repeat(())
        rows = list(_rows(sheet.iter_rows(), sources, allowance))
        yield Grid(path, rows, sheet.title, hidden=sheet.sheet_state != "visible")


def _inspect(path: Path, content: bytes) -> bool:
    """Refuses what is no workbook or too large, and tells whether there are formulas."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise PencilMLError(
                f"{path} unpacks to more than the limit of {MOST_UNPACKED_BYTES:,} bytes. "
                "Save the sheet that is needed as CSV."
            )
        names = archive.namelist()
        if "[Content_Types].xml" not in names:
            raise PencilMLError(
                f"{path} is an OpenDocument (.ods), Numbers or zip file. "
                "Save the table as .xlsx or as CSV, or unpack the zip file."
            )
        sheets = b"".join(archive.read(name) for name in names if "worksheets/" in name)
    # Counting tags takes a hundredth of the time that parsing does.
    rows = sheets.count(b"</v></c></row>") + sheets.count(b"</is></c></row>")
    Allowance(path).check(rows=rows, cells=sheets.count(b"</c>"))
    return bool(_FORMULA_TAG.search(sheets))


def _sheets(content: bytes, *, data_only: bool) -> list[Any]:
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs declare a size that would cut the sheet short.
    return list(book.worksheets)


def _rows(results: Iterable[Any], sources: Iterable[Any], allowance: Allowance) -> Iterator[Row]:
    for number, (stored, typed) in enumerate(zip(results, sources, strict=False), 1):
        cells = [_cell(cell) for cell in stored]
        for column, source in enumerate(typed):
            # A formula whose result is empty text has the type "str".
            if source and stored[column].value is None and stored[column].data_type != "str":
                cells[column] = Cell(str(getattr(source, "text", source)), "formula")
        while cells and not cells[-1].text:
            cells.pop()
        allowance.spend(cells=len(stored), columns=len(cells))
        if cells:
            yield Row(number, cells)


def _cell(stored: Any) -> Cell:
    value = stored.value
    if value is None:
        return BLANK
    if stored.data_type == "e":
        return Cell(str(value), "error")
    if isinstance(value, str):
        text = _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), value).strip()
        # No spreadsheet converts what is typed into a cell formatted as text.
        cell = text_cell(text)
        return Cell(text) if cell.flag and stored.number_format == "@" else cell
    if isinstance(value, bool):
        return Cell(str(value).upper())
    if stored.style_array.numFmtId in _REGIONAL_DATES and isinstance(value, int | float):
        if not 0 <= value <= _LAST_DAY:
            return Cell(str(value), "date")
        value = from_excel(value, stored.parent.parent.epoch)
    if isinstance(value, datetime.date):
        return Cell(str(value).removesuffix(" 00:00:00"), "date")
    if isinstance(value, datetime.time | datetime.timedelta):
        return Cell(str(value), "time")
    number_format = stored.number_format or ""
    text = _number(value, number_format)
    is_grouped = (
        abs(value) >= 1000
        and text.removeprefix("-").isdecimal()
        and _THOUSANDS.search(_FORMAT_LITERAL.sub("", number_format))
    )
    return Cell(text, "grouped" if is_grouped else None)


def _number(value: float, number_format: str) -> str:
    """All 15 digits that a spreadsheet keeps, however few it shows."""
    if "%" in _FORMAT_LITERAL.sub("", number_format):
        return f"{value * 100:.15g}%"
    text = f"{value:.15g}"
    places = _FORMAT_LITERAL.sub("", number_format).count("0")
    if text.isdecimal() and len(text) <= places > 1 and _ID_FORMAT.fullmatch(number_format):
        digits = iter(text.zfill(places))
        return "".join(
            next(digits) if plain == "0" else escaped + quoted + plain
            for escaped, quoted, plain in _ID_FORMAT_PIECE.findall(number_format)
        )
    return text
