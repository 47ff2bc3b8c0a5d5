"""Students' answers: a row for each student, or a file for each, in one file or a folder."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path

from pencilml._tables.answer_columns import ResponseHeadings
from pencilml._tables.answer_tables import answer_tables
from pencilml._tables.cells import Cell, Place
from pencilml._tables.delimited import HEADER_ROWS
from pencilml._tables.folders import tables_in
from pencilml._tables.grids import QUIETLY, Reading, read_grids
from pencilml._tables.layout import Table, check_alignment, first_row, is_aside, is_max_or_min
from pencilml._tables.matching import Claim, Matcher, agreed_on
from pencilml._tables.owners import claims_of_paths
from pencilml._tables.roster import Student
from pencilml.generator.errors import PencilMLError

_GRADES_HEADER = ["id", "name", "score", "max"]


@dataclass(frozen=True)
class Response:
    """`student` is None unless the row, its file and its folders agree on exactly one.

    `identity` is as written. `answers` has a cell, perhaps blank, for each label that the table
    has a column for.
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
    headings: type[ResponseHeadings] = ResponseHeadings,
    taken: Set[Path] = frozenset(),
) -> Responses:
    """`columns` maps a label, id, email or name to a heading. `taken` files are read elsewhere."""
    if path in taken:
        return Responses([], [])
    reader = _Reader(students, labels, headings(labels, columns or {}))
    files = (
        reader.folder(path, reading, taken) if path.is_dir() else {path: reader.file(path, reading)}
    )
    rows = list(_assigned(files, path if path.is_dir() else path.parent, reader.matcher))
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


_Found = tuple[Response, list[Claim]]
"""A response that has no student yet, and what its own row says of one."""


def _assigned(
    files: Mapping[Path, list[_Found]], top: Path, matcher: Matcher
) -> Iterator[Response]:
    # A student may hand in the whole class's blank workbook with one row filled.
    filled = {
        file: [claims for row, claims in found if _is_filled(row)] for file, found in files.items()
    }
    by_path = claims_of_paths(filled, top, matcher)
    for file, found in files.items():
        for row, inside in found:
            is_lone = len(found) == 1
            outside, is_enough = by_path[file]
            if not is_lone and not (inside and _is_filled(row)):
                outside = []
            claims = [*inside, *outside]
            student = agreed_on(claims) if inside or is_enough else None
            identity = row.identity or (file.name if is_lone else "")
            if outside and not student:
                identity = " in ".join(filter(None, [row.identity, str(file.relative_to(top))]))
            candidates = () if student else matcher.everyone_in(claims)
            yield replace(row, student=student, identity=identity, candidates=candidates)


def _is_filled(row: Response) -> bool:
    return any(map(any, row.answers.values()))


class _Reader:
    def __init__(
        self, students: Sequence[Student], labels: Sequence[str], headings: ResponseHeadings
    ) -> None:
        self.headings = headings
        self.notices: list[str] = []
        self.named_columns_seen: set[str | None] = set()
        self.matcher = Matcher(students)
        self._example = ", ".join(["id", *labels[:2]])

    def folder(self, folder: Path, reading: Reading, taken: Set[Path]) -> dict[Path, list[_Found]]:
        """One student's unreadable file does not hold up the others."""
        files = {}
        not_unicode: list[str] = []
        for file in tables_in(folder, self.notices.append, taken):
            try:
                files[file] = self.file(file, Reading(reading.encoding, not_unicode.append))
            except PencilMLError as error:
                self.notices.append(f"Skipped a file: {error}")
        if not_unicode:
            first, *others = not_unicode
            more = f" The same goes for {len(others):,} more in {folder}." if others else ""
            reading.warn(first + more)
        if not (taken or any(files.values())):
            problem = f"{folder} holds no CSV file or workbook with responses."
            raise PencilMLError("\n".join([problem, *self.notices[:10]]))
        return files

    def file(self, file: Path, reading: Reading) -> list[_Found]:
        grids = read_grids(file, self.headings.recognise, reading)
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
                f"{first_row(grids)}. If the header is further down, delete the rows above it. "
                f'Otherwise add one such as "{self._example}", '
                'or name each column with --column LABEL="HEADING".'
            )
        self.notices += skipped
        if not rows:
            self.notices.append(f"{file} has no responses under its header.")
        return rows

    def _responses(self, table: Table) -> Iterator[_Found]:
        columns = self.headings.columns(table)
        where = table.grid.place(table.header)
        if table.header.texts[:4] == _GRADES_HEADER and not self.headings.named:
            raise PencilMLError(f"{where}: {self.headings.if_grades}")
        self.named_columns_seen.update(map(self.headings.named_role, table.header.texts))
        if columns.strays:
            self.notices.append(f"{where}: the quiz has no part {', '.join(columns.strays)}.")
        for label, column in columns.answers.items():
            if _runs_on(table, column):
                self.notices.append(
                    f"{where}: the column after {label} has no heading, so its numbers are not "
                    "read. A vector or a matrix goes in one cell."
                )
        says_whose = columns.ids or columns.names or columns.halves
        rows = [row for row in table.rows if says_whose or not is_aside(row, "")]
        if len(rows) > 1 and not says_whose:
            raise PencilMLError(
                f"{where}: no column says whose answers these are. "
                'Head one id or email, or name it with --column id="HEADING".'
            )
        for row in rows:
            ids = [row.at(column).text for column in columns.ids]
            name = columns.name_in(row)
            claims = self.matcher.claims(ids, name)
            answers = {label: row.at(column) for label, column in columns.answers.items()}
            written = list(dict.fromkeys(filter(None, [*ids, name])))
            is_empty = not written and not any(cell.text for cell in answers.values())
            may_be_student = any(claims) or (
                is_max_or_min(row) and name == row.first and row.number not in table.statistics
            )
            if not may_be_student and (is_empty or is_aside(row, next(iter(written), ""))):
                continue
            check_alignment(table, row)
            time = "".join(row.at(column).text for column in columns.time)
            yield Response(None, ", ".join(written), table.grid.place(row), answers, time), claims


def _runs_on(table: Table, column: int) -> bool:
    """Whether answers seem to go on in the next column, as under a merged heading."""
    return not table.header.at(column + 1).text and any(
        row.at(column).text and any(map(str.isdigit, row.at(column + 1).text)) for row in table.rows
    )
