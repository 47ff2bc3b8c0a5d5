"""Photos of written answers. Only their pixels are kept, upright and smaller: no location."""

import os
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import IO

from PIL import Image, ImageOps

from pencilml._files import drafting, writing
from pencilml._quiz.folder import PHOTOS
from pencilml.generator.errors import PencilMLError

MOST_PHOTO_BYTES = 20_000_000
MOST_PHOTOS = 6
_MOST_PIXELS = {
    "JPEG": 120_000_000,
    "progressive": 25_000_000,
    "PNG": 25_000_000,
    "WEBP": 13_000_000,
}
"""By the memory that reading takes. A plain JPEG is read at a fraction of its size."""
_LONGEST_SIDE = 2000
_one_at_a_time = Lock()


def as_jpeg(upload: IO[bytes]) -> bytes:
    if upload.seek(0, os.SEEK_END) > MOST_PHOTO_BYTES:
        raise PencilMLError(f"that picture is past the limit of {MOST_PHOTO_BYTES:,} bytes.")
    most = _MOST_PIXELS["JPEG"]
    try:
        with _one_at_a_time, Image.open(upload, formats=["JPEG", "PNG", "WEBP"]) as image:
            kind = "progressive" if image.info.get("progressive") else str(image.format)
            most = _MOST_PIXELS.get(kind, most)  # A phone's JPEG may call itself MPO.
            if image.width * image.height > most:
                raise Image.DecompressionBombError
            scale = min(_LONGEST_SIDE / max(image.size), 1)
            image.draft("RGB", (int(image.width * scale) or 1, int(image.height * scale) or 1))
            return _plain(image)
    except Image.DecompressionBombError:
        raise PencilMLError(
            f"that picture is past the limit of {most:,} pixels. Send a smaller one."
        ) from None
    except (OSError, SyntaxError, ValueError):
        raise PencilMLError(
            "that file is not a whole JPEG, PNG or WebP picture. For HEIC or PDF, send a "
            "screenshot of it."
        ) from None


def _plain(image: Image.Image) -> bytes:
    if image.mode == "I;16":
        image = image.point(lambda grey: grey / 257).convert("L")
    image = image if image.mode in ("RGB", "RGBA") else image.convert("RGBA")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image = ImageOps.exif_transpose(image)
    paper = Image.new("RGB", image.size, "white")  # A tablet's ink often has no background.
    paper.paste(image, mask=image if image.mode == "RGBA" else None)
    paper.save(content := BytesIO(), "JPEG", quality=80)
    return content.getvalue()


def name_of(jpeg: bytes) -> str:
    return f"{sha256(jpeg).hexdigest()[:24]}.jpg"


def keep(folder: Path, jpeg: bytes) -> None:
    """On the disk itself, before a response names it."""
    path = folder / PHOTOS / name_of(jpeg)
    with writing(path):
        path.parent.mkdir(exist_ok=True)
    with _one_at_a_time, drafting(path) as draft, draft.open("wb") as file:
        file.write(jpeg)
        file.flush()
        os.fsync(file.fileno())
