"""Small table files for tests."""

import openpyxl


def save(folder, text, name="table.csv", encoding="utf-8"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def save_workbook(folder, sheets, name="table.xlsx", hidden=()):
    """`sheets` maps titles to rows. A cell is a value, or a value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                value, number_format = cell if isinstance(cell, tuple) else (cell, None)
                stored = sheet.cell(number, column, value)
                if number_format:
                    stored.number_format = number_format
    book.save(folder / name)
    return folder / name
