"""Open a table by what the file holds, whatever its name ends in."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pencilml._files import decode, read_bytes
from pencilml._tables.cells import MOST_BYTES, Grid
from pencilml._tables.delimited import Recogniser, read_delimited
from pencilml.generator.errors import PencilMLError

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook (.xls) or one with a password",
    b"%PDF": "a PDF",
    b"{\\rtf": "formatted text (.rtf)",
    b"<?xml": "an XML file",
    b"<html": "a web page",
    b"<!DOCTYPE": "a web page",
}
_NAME_THE_ENCODING = "Name its encoding, as in --encoding cp1250, or save it as UTF-8"


class Reading(NamedTuple):
    """What the user said of a file's encoding, and how to warn them of what is found in it."""

    encoding: str | None = None
    warn: Callable[[str], None] = lambda message: None


QUIETLY = Reading()


def read_grids(
    path: Path, recognise: Recogniser = lambda heading: 0, reading: Reading = QUIETLY
) -> list[Grid]:
    """A grid per sheet. `recognise` scores a heading, which helps to find a CSV's separator."""
    content = read_bytes(path, MOST_BYTES)
    if content.startswith(b"PK\x03\x04"):
        from pencilml._tables.workbook import read_workbook

        return read_workbook(path, content)
    for signature, kind in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise PencilMLError(f"{path} is {kind}. Save the table as plain .xlsx or as CSV.")
    text = decode(content, path, reading.encoding, reading.warn, _NAME_THE_ENCODING)
    return [read_delimited(path, text, recognise)]
