"""The answer files in a file, a folder or a zip, known by their content whatever their names."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO

from pencilml._tables import folders
from pencilml._tables.answer_files import MOST_BYTES, AnswerFile, may_be_one, read_answer_file
from pencilml.generator.errors import PencilMLError

MOST_UNPACKED_BYTES = 200_000_000
"""Of all the answer files, and of zips inside zips."""
MOST_DEPTH = 2
"""A student's zip may lie inside the platform's."""

_HEAD = 200
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)
_IS_ENCRYPTED, _HAS_UTF_8_NAME = 1, 0x800
_Opener = Callable[[], IO[bytes]]


class TooMuchError(PencilMLError):
    """It stops the whole import, where one student's bad file does not."""


class Uploads:
    """A file inside a zip has the zip's path, as if that were a folder."""

    def __init__(self, path: Path) -> None:
        self.files: list[AnswerFile] = []
        self.notices: list[str] = []
        self.taken: set[Path] = set()
        """The files on disk that are dealt with here, and so are no tables."""
        self._path, self._entries, self._bytes = path, 0, 0
        if not path.is_dir():
            if path.is_file():
                self._take(path)
            return
        for file in folders.files_in(path, lambda message: None):
            try:
                if file.is_file():
                    self._take(file)
            except TooMuchError:
                raise
            except PencilMLError as error:
                self.taken.add(file)
                self.notices.append(f"Skipped a file: {error}")

    def _take(self, file: Path) -> None:
        with suppress(OSError):  # The reader of tables says why it cannot be read.
            if self._read(file, lambda: file.open("rb"), 0):
                self.taken.add(file)

    def _read(self, path: Path, open: _Opener, depth: int) -> bool:
        """False if it is neither an answer file nor a zip."""
        with open() as stream:
            if path.suffix.lower() == ".zip":
                self._unzip(path, stream, depth + 1)
                return True
            head = stream.read(_HEAD)
            if not may_be_one(head):
                return False
            content = head + self._rest(stream, MOST_BYTES)
        if len(content) > MOST_BYTES:
            raise PencilMLError(f"{path} is larger than the limit of {MOST_BYTES:,} bytes")
        if found := read_answer_file(content, path):
            self.files.append(found)
        return found is not None

    def _rest(self, stream: IO[bytes], most: int) -> bytes:
        """Sizes are counted as they come, since a zip may lie about them."""
        content = stream.read(most)
        self._bytes += len(content)
        if self._bytes > MOST_UNPACKED_BYTES:
            raise self._too_much(f"{MOST_UNPACKED_BYTES:,} unpacked bytes")
        return content

    def _unzip(self, path: Path, stream: IO[bytes], depth: int) -> None:
        if depth > MOST_DEPTH:
            raise PencilMLError(f"{path} is past the limit of {MOST_DEPTH} zips deep. Unzip it.")
        if depth > 1:
            stream = BytesIO(self._rest(stream, MOST_UNPACKED_BYTES + 1))
        try:
            archive = zipfile.ZipFile(stream)
        except _ZIP_DAMAGE:
            raise PencilMLError(f"{path} is damaged, or is no zip. Download it again.") from None
        self._entries += len(archive.infolist())
        if self._entries > folders.MOST_FILES:
            raise self._too_much(f"{folders.MOST_FILES:,} files")
        for inside, member in _members(archive):
            try:
                self._unzip_one(path / inside, archive, member, depth)
            except TooMuchError:
                raise
            except PencilMLError as error:
                self.notices.append(f"Skipped a file: {error}")
            except _ZIP_DAMAGE:
                self.notices.append(f"Skipped {path / inside}: it is damaged. Download it again.")

    def _unzip_one(
        self, path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int
    ) -> None:
        # With other methods, Python unpacks more than it is asked for.
        is_plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if member.flag_bits & _IS_ENCRYPTED or not is_plain:
            raise PencilMLError(f"{path} has a password or a rare compression. Unzip it first.")
        if not self._read(path, partial(archive.open, member), depth):
            self.notices.append(
                f"Skipped {path}: it is no answer file. A sheet holds no answers, and a table must "
                "be unzipped first."
            )

    def _too_much(self, limit: str) -> TooMuchError:
        return TooMuchError(
            f"{self._path} holds more than the limit of {limit}. Grade a part of it at a time."
        )


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[Path, zipfile.ZipInfo]]:
    named = ((_steps(member), member) for member in archive.infolist())
    for steps, member in sorted(named, key=lambda pair: list(map(folders.oldest_first, pair[0]))):
        if steps[-1] and not any(map(folders.is_junk, steps)):
            yield Path(*steps), member


def _steps(member: zipfile.ZipInfo) -> list[str]:
    """None of them leads out of the zip. The last is empty for a folder."""
    name = member.filename
    if not member.flag_bits & _HAS_UTF_8_NAME:
        with suppress(UnicodeError):  # Many programs write UTF-8 without saying so.
            name = name.encode("cp437").decode()
    *parents, last = name.replace("\\", "/").replace(":", "_").split("/")
    return [*(step for step in parents if step.strip(".")), last]
