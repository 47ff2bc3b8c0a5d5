import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml._tables import Cell, cells, csv_bytes, read_grids, workbook, xlsx_bytes
from pencilml.generator.errors import PencilMLError
from support.tables import save, save_workbook

AWKWARD = ["007", "=1", "-3/8", "[1, -2]", "-log(2)", "@a", "'=1", "'007", '="7"', "Nguyễn", 'a"b']
AWKWARD += ["<r>a</r>", "_x0041_", "a\x01b"]


def texts(path):
    return [row.texts for row in read_grids(path)[0].rows]


@pytest.mark.parametrize("separator", ",;\t|")
def test_the_separator_is_found_without_known_headings(tmp_path, separator):
    text = 'A title, with a comma\n\na@b@c\n1@"x, y; z"@3\n4@5@6\n'.replace("@", separator)
    assert texts(save(tmp_path, text))[1:] == [list("abc"), ["1", "x, y; z", "3"], list("456")]


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        *((text, "date") for text in ("07-Mar", "Mar-07", "3/7/2026", "3/7/26", "2026-03-07")),
        *((text, "date") for text in ("07.03.2026", "07. Mrz", "3月7日", "March 7, 2026")),
        *((text, "time") for text in ("3:07:00 AM", "01:03")),
        *((text, "error") for text in ("#NAME?", "#DIV/0!", "#N/A", "Err:502", "#####")),
        *((text, None) for text in ("3/7", "1/2/3", "1-2-1", "Decide 1", "1:3", "#2", "MAR-101")),
    ],
)
def test_text_that_a_spreadsheet_converted_is_flagged(tmp_path, text, flag):
    assert read_grids(save(tmp_path, f'a,"{text}"'))[0].rows[0].at(1) == Cell(text, flag)


def test_workbook_cells_come_back_as_typed(tmp_path):
    expected = {
        1001.0: Cell("1001"),
        123456789012: Cell("123456789012"),
        (7, "000"): Cell("007"),
        (1234, '"S"000\\-000'): Cell("S001-234"),
        (0.1 + 0.2, "0.0"): Cell("0.3"),
        (0.4286, "0.0"): Cell("0.4286"),
        (0.07, "0%"): Cell("7%"),
        (7, '0"%"'): Cell("7"),
        (1333, "#,##0"): Cell("1333", "grouped"),
        (-2500, "#,##0.00;[Red]-#,##0.00"): Cell("-2500", "grouped"),
        (999, "#,##0"): Cell("999"),
        (1333.5, "#,##0.0"): Cell("1333.5"),
        (1333, '0" a,0"'): Cell("1333"),
        3e-05: Cell("3e-05"),
        True: Cell("TRUE"),
        datetime.date(2026, 3, 7): Cell("2026-03-07", "date"),
        datetime.time(1, 3): Cell("01:03:00", "time"),
        "#DIV/0!": Cell("#DIV/0!", "error"),
        "=3/7": Cell("=3/7", "formula"),
        "07-Mar": Cell("07-Mar", "date"),
        ("1/2/10", "@"): Cell("1/2/10"),
    }
    path = save_workbook(tmp_path, {"S": [[], list(expected)]})
    assert read_grids(path)[0].rows == [(2, list(expected.values()))]


@pytest.mark.parametrize(
    "number_format",
    [
        *(*range(14, 23), *range(27, 37), 45, 46, 47, *range(50, 59), *range(71, 82)),
        *(
            "d-mmm",
            "DD.MM.YY",
            "[$-F800]dddd",
            "[$-407]d/\\ mmm;@",
            "[h]:mm",
            'm"月"d"日"',
            "mm:ss.0",
        ),
    ],
)
def test_every_format_of_dates_and_times_is_flagged(tmp_path, number_format):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        style = book.add_format({"num_format": number_format})
        book.add_worksheet().write_row(0, 0, [46088, 0.04375], style)
    assert {cell.flag for cell in read_grids(tmp_path / "t.xlsx")[0].rows[0].cells} <= {
        "date",
        "time",
    }


def test_a_formula_gives_its_saved_result(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet().write_formula(0, 0, "=3/8", None, 0.375)
    assert read_grids(tmp_path / "t.xlsx")[0].rows[0].cells == [Cell("0.375")]


def test_content_counts_and_not_the_ending(tmp_path):
    assert texts(save_workbook(tmp_path, {"S": [["a", "b"]]}, "t.csv")) == [["a", "b"]]
    assert texts(save(tmp_path, "a\tb", "t.xls")) == [["a", "b"]]


def zipped(name, content=b""):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"old Excel workbook .* Save the table"),
        (zipped("content.xml"), r"\.ods.* Save the table"),
        (zipped("[Content_Types].xml"), "damaged"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\x89PNG\0\0", "not text"),
        (b'a,b\n1,"x\n2,y\n', "row 2: a cell opens a quote"),
        (b'a,b\n1,"x\n2,"y"\n', "row 2: a cell opens a quote"),
        (b"a," * 16_001, "limit of 16,000 columns"),
        (b"a\n" * 50_001, "limit of 50,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, content, message):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(PencilMLError, match=message):
        read_grids(tmp_path / "t.csv")


@pytest.mark.parametrize(
    ("module", "limit"),
    [(workbook, "MOST_UNPACKED_BYTES"), (cells, "MOST_ROWS"), (cells, "MOST_CELLS")],
)
def test_workbooks_have_limits(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(PencilMLError, match="limit of 2 "):
        read_grids(save_workbook(tmp_path, {"S": [[1], [2], [3]]}))


@pytest.mark.parametrize("write", [csv_bytes, xlsx_bytes])
def test_written_tables_read_back_exactly(tmp_path, write):
    rows = [["id", "1a"], *([text, text] for text in AWKWARD)]
    (tmp_path / "t").write_bytes(write(rows))
    assert texts(tmp_path / "t") == rows


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("'=+-@\",;|\t\n 07aé−π").map(str.strip))
def test_any_text_survives_a_csv_file(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(csv_bytes([["id", "1a"], ["1", text]]))
    assert read_grids(path, lambda heading: heading == "id")[0].rows[1].texts == ["1", text]


def test_csv_holds_no_formula():
    written = csv_bytes([["=1+1", "+a", "-a", "@a", "\t=a", "-3/8", -0.5, None]])
    assert written == b"'=1+1,'+a,'-a,'@a,'=a,-3/8,-0.5,\r\n"


def test_the_blank_workbook_keeps_typing_as_text():
    sheet = openpyxl.load_workbook(io.BytesIO(xlsx_bytes([["id", "1a"], ["=1", ""]]))).active
    assert (sheet["A2"].data_type, sheet["B2"].number_format) == ("s", "@")
    assert sheet.column_dimensions["A"].number_format == "@"
    assert sheet["A1"].font.bold
    assert sheet.freeze_panes == "B2"
