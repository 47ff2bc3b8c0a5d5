"""Write a document whose head depends on its body, without holding the body in memory."""

from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO

_MOST_IN_MEMORY = 8_000_000


def spool() -> IO[bytes]:
    return SpooledTemporaryFile(_MOST_IN_MEMORY)


def enclose(head: str, body: IO[bytes], tail: str, output: BinaryIO) -> None:
    output.write(head.encode())
    body.seek(0)
    copyfileobj(body, output)
    output.write(tail.encode())
