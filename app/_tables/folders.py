"""The tables in a folder of responses, with a later attempt after an earlier one."""

import os
import re
from collections.abc import Callable, Set
from pathlib import Path

from pencilml._tables.lms_downloads import with_sortable_time
from pencilml.generator.errors import PencilMLError

MOST_FILES = 25_000
MOST_FOLDER_BYTES = 500_000_000

_TABLE_ENDINGS = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ""}
_JUNK = ("~$", ".", "__macosx", "thumbs.db", "desktop.ini")
_NUMBER = re.compile(r"(\d+)")


def tables_in(
    folder: Path, note: Callable[[str], None], but: Set[Path] = frozenset()
) -> list[Path]:
    tables = []
    for file in files_in(folder, note):
        if file in but:
            continue
        if file.suffix.lower() in _TABLE_ENDINGS and file.is_file():
            tables.append(file)
        elif not _is_built_paper(file):
            note(f"Skipped {file}: it is not a CSV file, a workbook or an answer file.")
    if sum(file.stat().st_size for file in tables) > MOST_FOLDER_BYTES:
        raise PencilMLError(
            f"the tables in {folder} are larger than the limit of {MOST_FOLDER_BYTES:,} bytes. "
            "Grade a part of them at a time."
        )
    return tables


def _is_built_paper(file: Path) -> bool:
    """A sheet or a figure that `build` put beside the blank workbook."""
    sheets = file.resolve().parent
    if sheets.name == "figures" and file.suffix in (".svg", ".png", ".jpeg"):
        return (sheets.parent.parent / "instructor" / "quiz.sqlite").is_file()
    solution = sheets.parent / "instructor" / "solutions" / file.name
    return sheets.name == "students" and solution.is_file()


def files_in(folder: Path, note: Callable[[str], None]) -> list[Path]:
    def skip(error: OSError) -> None:
        note(f"Skipped {error.filename}: {error.strerror}.")

    if (folder / "quiz.sqlite").exists():
        raise PencilMLError(
            f"{folder} holds the keys and the grades. Name the file or folder of responses."
        )
    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=skip):
        folders[:] = sorted(_without_junk(folders), key=oldest_first)
        if "quiz.sqlite" in names:
            folders.clear()  # The instructor's folder, whose keys would earn everyone full marks.
            continue
        found = (Path(parent, name) for name in _without_junk(names))
        files += sorted(found, key=lambda file: oldest_first(file.stem))
        if len(files) > MOST_FILES:
            raise PencilMLError(
                f"{folder} holds more than the limit of {MOST_FILES:,} files. "
                "Put the responses in a folder of their own."
            )
    return files


def _without_junk(names: list[str]) -> list[str]:
    return sorted(name for name in names if not is_junk(name))


def is_junk(name: str) -> bool:
    return name.lower().startswith(_JUNK)


def oldest_first(name: str) -> list[str | int]:
    """Puts attempt9 before attempt10, and "a" before "a (1)"."""
    pieces = _NUMBER.split(with_sortable_time(name).casefold())
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)]
