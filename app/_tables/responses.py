"""Students' answers: a row for each student, or a file for each, in one file or a folder."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pencilml._tables.answer_columns import ResponseHeadings
from pencilml._tables.answer_tables import answer_tables
from pencilml._tables.cells import Cell, Place
from pencilml._tables.delimited import HEADER_ROWS
from pencilml._tables.grids import QUIETLY, Reading, read_grids
from pencilml._tables.layout import Table, check_alignment, first_row, is_aside
from pencilml._tables.matching import Matcher
from pencilml._tables.roster import Student
from pencilml.generator.errors import PencilMLError

MOST_FILES = 25_000
MOST_FOLDER_BYTES = 500_000_000

_TABLE_ENDINGS = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ""}
_GRADES_HEADER = ["id", "name", "score", "max"]
_JUNK = ("~$", ".", "__macosx", "thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Response:
    """`student` is None unless `identity`, which is as written, names exactly one student.

    `answers` has a cell, perhaps blank, for each label that the table has a column for.
    """

    student: Student | None
    identity: str
    place: Place
    answers: Mapping[str, Cell]
    timestamp: str = ""
    candidates: tuple[Student, ...] = ()
    """Without a student, all those whom the row, its file or its folders point at."""


@dataclass(frozen=True)
class Responses:
    """Every row found, blank ones and duplicates too, in the order of the files."""

    rows: list[Response]
    notices: list[str]


def read_responses(
    path: Path,
    students: Sequence[Student],
    labels: Sequence[str],
    columns: Mapping[str, str] | None = None,
    reading: Reading = QUIETLY,
) -> Responses:
    """`columns` maps a label, id, email or name to a heading."""
    reader = _Reader(students, labels, columns or {})
    rows = reader.folder(path) if path.is_dir() else reader.file(path)
    if unused := reader.headings.named.keys() - reader.named_columns_seen:
        heading = reader.headings.named[min(unused)]
        raise PencilMLError(f"{path} has no column headed '{heading}'. Check --column.")
    present = {label for row in rows for label in row.answers}
    if rows and (absent := [label for label in labels if label not in present]):
        reader.notices.append(
            f"{path} has no column for {', '.join(absent)}. "
            f'If it has another heading, use --column {absent[0]}="HEADING".'
        )
    return Responses(rows, list(dict.fromkeys(reader.notices)))


class _Reader:
    def __init__(
        self, students: Sequence[Student], labels: Sequence[str], columns: Mapping[str, str]
    ) -> None:
        self.headings = ResponseHeadings(labels, columns)
        self.notices: list[str] = []
        self.named_columns_seen: set[str | None] = set()
        self._matcher = Matcher(students)
        self._example = ", ".join(["id", *labels[:2]])

    def folder(self, folder: Path) -> list[Response]:
        """One student's unreadable file does not hold up the others."""
        rows = []
        for file in self._tables_in(folder):
            try:
                rows += self.file(file, file.relative_to(folder).parts[:-1])
            except PencilMLError as error:
                self.notices.append(f"Skipped a file: {error}")
        if not rows:
            problem = f"{folder} holds no CSV file or workbook with responses."
            raise PencilMLError("\n".join([problem, *self.notices[:10]]))
        return rows

    def _tables_in(self, folder: Path) -> list[Path]:
        tables = []
        for file in _files_in(folder, self.notices):
            if file.suffix.lower() in _TABLE_ENDINGS and file.is_file():
                tables.append(file)
            elif not _is_built_paper(file):
                self.notices.append(f"Skipped {file}: it is not a CSV file or a workbook.")
        if sum(file.stat().st_size for file in tables) > MOST_FOLDER_BYTES:
            raise PencilMLError(
                f"the tables in {folder} are larger than the limit of {MOST_FOLDER_BYTES:,} bytes. "
                "Grade a part of them at a time."
            )
        return tables

    def file(self, file: Path, folders: Sequence[str] = ()) -> list[Response]:
        grids = read_grids(file, self.headings.recognise)
        rows, skipped, found = [], [], False
        for grid in grids:
            tables = [] if grid.hidden else answer_tables(grid, self.headings)
            found = found or bool(tables)
            rows += [response for table in tables for response in self._responses(table)]
            if grid.rows and not tables:
                reason = "it is hidden" if grid.hidden else "no heading has a part's label"
                skipped.append(f"Skipped {grid.place()}: {reason}.")
        if not found:
            raise PencilMLError(
                f"{file} has no heading with a part's label in its first {HEADER_ROWS} rows. "
                f'{first_row(grids)}. Add a header row such as "{self._example}", '
                'or name each column with --column LABEL="HEADING".'
            )
        self.notices += skipped
        if not rows:
            self.notices.append(f"{file} has no responses under its header.")
        if len(rows) == 1 and not rows[0].identity:
            named = map(self._matcher.match_file, (file.stem, *reversed(folders)))
            return [replace(rows[0], student=next(filter(None, named), None), identity=file.name)]
        return rows

    def _responses(self, table: Table) -> Iterator[Response]:
        columns = self.headings.columns(table)
        where = table.grid.place(table.header)
        if table.header.texts[:4] == _GRADES_HEADER and not self.headings.named:
            raise PencilMLError(
                f"{where}: this is laid out as grades.csv, which holds scores and not answers. "
                "To change a score, use 'pencilml override'."
            )
        self.named_columns_seen.update(map(self.headings.named_role, table.header.texts))
        if columns.strays:
            self.notices.append(f"{where}: the quiz has no part {', '.join(columns.strays)}.")
        for label, column in columns.answers.items():
            if _runs_on(table, column):
                self.notices.append(
                    f"{where}: the column after {label} has no heading, so its numbers are not "
                    "read. A vector or a matrix goes in one cell."
                )
        rows = [row for row in table.rows if columns.ids or columns.names or not is_aside(row, "")]
        if len(rows) > 1 and not (columns.ids or columns.names):
            raise PencilMLError(
                f"{where}: no column says whose answers these are. "
                'Head one id or email, or name it with --column id="HEADING".'
            )
        for row in rows:
            ids = [row.at(column).text for column in columns.ids]
            name = " ".join(row.at(column).text for column in columns.names).strip()
            student = self._matcher.match(ids, name)
            answers = {label: row.at(column) for label, column in columns.answers.items()}
            written = list(dict.fromkeys(filter(None, [*ids, name])))
            is_empty = not written and not any(cell.text for cell in answers.values())
            if not student and (is_empty or is_aside(row, next(iter(written), ""))):
                continue
            check_alignment(table, row)
            time = "".join(row.at(column).text for column in columns.time)
            yield Response(student, ", ".join(written), table.grid.place(row), answers, time)


def _runs_on(table: Table, column: int) -> bool:
    """Whether answers seem to go on in the next column, as under a merged heading."""
    return not table.header.at(column + 1).text and any(
        row.at(column).text and any(map(str.isdigit, row.at(column + 1).text)) for row in table.rows
    )


def _is_built_paper(file: Path) -> bool:
    """A sheet or a figure that `build` put beside the blank workbook."""
    sheets = file.resolve().parent
    if sheets.name == "figures" and file.suffix == ".svg":
        return (sheets.parent.parent / "instructor" / "quiz.sqlite").is_file()
    solution = sheets.parent / "instructor" / "solutions" / file.name
    return sheets.name == "students" and solution.is_file()


def _files_in(folder: Path, notices: list[str]) -> list[Path]:
    def note(error: OSError) -> None:
        notices.append(f"Skipped {error.filename}: {error.strerror}.")

    if (folder / "quiz.sqlite").exists():
        raise PencilMLError(
            f"{folder} holds the keys and the grades. Name the file or folder of responses."
        )
    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=note):
        folders[:] = sorted(name for name in folders if not name.lower().startswith(_JUNK))
        if "quiz.sqlite" in names:
            folders.clear()  # The instructor's folder, whose keys would earn everyone full marks.
            continue
        files += [
            Path(parent, name) for name in sorted(names) if not name.lower().startswith(_JUNK)
        ]
        if len(files) > MOST_FILES:
            raise PencilMLError(
                f"{folder} holds more than the limit of {MOST_FILES:,} files. "
                "Put the responses in a folder of their own."
            )
    return files
