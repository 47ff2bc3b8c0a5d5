"""Tables whose text a spreadsheet will not run as a formula, and that read back exactly."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from pencilml._tables.delimited import TEXT_MARK

_NEGATIVE_NUMBER = re.compile(r"-\d+(?:\.\d+)?(?:[eE][-+]?\d+|/\d+)?")
_NARROWEST, _WIDEST = 14, 40


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """None is an empty cell."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_inert, row) for row in rows)
    text = file.getvalue()
    # Without a byte-order mark, Excel reads UTF-8 in the local code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _inert(value: object) -> str:
    text = "" if value is None else str(value).strip()
    is_formula = text.startswith(("=", "+", "-", "@")) and not _NEGATIVE_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula or TEXT_MARK.match(text) else text


def xlsx_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """One sheet with a frozen header. Every cell is text, so a typed 3/7 is not made a date."""
    from xlsxwriter import Workbook

    table = [["" if value is None else str(value) for value in row] for row in rows]
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        plain = book.add_format({"num_format": "@"})
        bold = book.add_format({"num_format": "@", "bold": True, "bottom": 1})
        for column in range(max(map(len, table), default=0)):
            longest = max(len(row[column]) for row in table if column < len(row))
            sheet.set_column(column, column, min(max(longest + 2, _NARROWEST), _WIDEST), plain)
        for number, row in enumerate(table):
            for column, text in enumerate(row):
                if text.startswith("<r>"):  # Whole, XlsxWriter would take it for markup.
                    sheet.write_rich_string(number, column, "<", "r", text[2:], plain)
                elif text:
                    sheet.write_string(number, column, text, plain if number else bold)
                else:
                    sheet.write_blank(number, column, None, plain)
        sheet.freeze_panes(1, 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return file.getvalue()
