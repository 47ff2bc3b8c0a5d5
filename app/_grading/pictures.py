"""The pictures of a student's answer: crops of its boxes, or photographs that they sent."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pencilml._grading.work import Part, Work
from pencilml.render.figure.scene import Image

_START_OF_FRAME = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


class Picture(NamedTuple):
    image: Image
    width: int
    height: int
    """In pixels."""


def pictures_of(work: Work, part: Part) -> list[Path]:
    """Within the quiz's folder. A scan is left out once a typed answer has superseded it."""
    if work.typed(part) and work.answers[part].source.way != "scan":
        return work.photos(part)
    scanned = work.scanned_part(part)
    return scanned.crops if scanned else []


def load_picture(path: Path) -> Picture | None:
    """None unless it is there, and is a PNG or JPEG file."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    for format, width, height in _headers(content):
        if width and height:
            image = Image(format, sha256(content).hexdigest()[:16], b64encode(content).decode())
            return Picture(image, width, height)
    return None


def _headers(content: bytes) -> Iterator[tuple[str, int, int]]:
    def number(at: int, size: int) -> int:
        return int.from_bytes(content[at : at + size])

    if content.startswith(b"\x89PNG"):
        yield "png", number(16, 4), number(20, 4)
    at = 2
    while content.startswith(b"\xff\xd8") and number(at, 1) == 0xFF:
        if number(at + 1, 1) in _START_OF_FRAME:
            yield "jpeg", number(at + 7, 2), number(at + 5, 2)
        at += 2 + number(at + 2, 2)
