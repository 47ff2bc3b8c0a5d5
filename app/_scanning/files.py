"""The pages of PDFs, images and folders of them, as grey pictures."""

import hashlib
import os
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import pypdfium2
from PIL import Image, ImageOps, UnidentifiedImageError

from pencilml.generator.errors import PencilMLError

MOST_BYTES = 4_000_000_000
MOST_PAGES = 50_000
MOST_PIXELS = 70_000_000

_FORMATS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP", "PPM", "GIF")
_ENDINGS = {".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".webp", ".gif"}
_ENDINGS |= {".pbm", ".pgm", ".ppm", ".pnm", ".heic", ".heif"}  # The last two, to be refused.
_HIDDEN = ".", "__MACOSX"
_MOST_FAULTS = 10
_STRIP = 512
"""Rows of pixels."""
_AGAIN = "Scan or save it again, as PDF, JPEG, PNG or TIFF."


class BadFileError(PencilMLError):
    """A file, or one page of it, cannot be used."""


class ScannedFile(NamedTuple):
    path: Path
    digest: str
    pages: int
    is_pdf: bool


def scanned_files(paths: Sequence[Path], but: Path) -> tuple[list[ScannedFile], list[Path]]:
    """Each content once, and what in a folder is no scan. One bad file refuses them all.

    A folder is searched to any depth, `but` for the quiz's own files.
    """
    wanted, others = [], []
    for path in paths:
        inside = _inside(path, but) if path.is_dir() else [path]
        scans = [file for file in inside if file is path or file.suffix.lower() in _ENDINGS]
        if not scans:
            raise BadFileError(f"{path} holds no PDF or image.")
        wanted += scans
        _check_count(len(wanted))
        others += sorted(set(inside) - set(scans))
    files: dict[str, ScannedFile] = {}
    faults = []
    for path in wanted:
        try:
            file = _examined(path)
            files.setdefault(file.digest, file)
        except PencilMLError as fault:
            faults.append(str(fault))
    if faults:
        raise BadFileError(listed(faults, "Nothing was stored."))
    _check_count(sum(file.pages for file in files.values()))
    return list(files.values()), others


def listed(faults: Sequence[str], ending: str) -> str:
    more = [f"and {len(faults) - _MOST_FAULTS:,} more"] * (len(faults) > _MOST_FAULTS)
    return "\n".join([*faults[:_MOST_FAULTS], *more, ending])


def picture(file: ScannedFile, page: int, longest: int) -> Image.Image:
    """With at most this many pixels along its longer side."""
    place = f"{file.path}, page {page},"
    if file.is_pdf:
        # Opened for each page, since PDFium keeps every image that it has read.
        with _pdf(file.path, place) as pdf, closing(pdf[page - 1]) as sheet:
            for image in sheet.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
                _check_size(image.get_px_size(), place)
            bitmap = sheet.render(longest / max(sheet.get_size()), grayscale=True)
            with closing(bitmap):
                return Image.fromarray(bitmap.to_numpy().reshape(bitmap.height, -1).copy())
    with _image(file.path, place) as image:
        image.seek(page - 1)
        _check_size(image.size, place)
        image.draft("L", (longest, longest))
        grey = _grey(image)
        grey.thumbnail((longest, longest), Image.Resampling.HAMMING, reducing_gap=None)
        return ImageOps.exif_transpose(grey)


def _inside(folder: Path, but: Path) -> list[Path]:
    own = [(but / name).resolve() for name in ("students", "instructor")]
    skipped = [path for path in own if not folder.resolve().is_relative_to(path)]
    skipped.append(own[1] / "scans")
    found: list[Path] = []
    for within, folders, names in os.walk(folder):
        folders[:] = (name for name in folders if not name.startswith(_HIDDEN))
        if not any(map((parent := Path(within)).resolve().is_relative_to, skipped)):
            found += (parent / name for name in names if not name.startswith(_HIDDEN))
    return sorted(filter(Path.is_file, found), key=lambda path: path.parts)


def _examined(path: Path) -> ScannedFile:
    if not path.is_file():
        raise BadFileError(f"there is no file or folder {path}.")
    try:
        if path.stat().st_size > MOST_BYTES:
            raise BadFileError(
                f"{path} is larger than the limit of {MOST_BYTES:,} bytes. Split it into several."
            )
        with path.open("rb") as file:
            is_pdf = b"%PDF-" in file.read(1024)
            if is_pdf:
                with _pdf(path, str(path)) as pdf:
                    pages = len(pdf)
            else:
                with _image(path, str(path)) as image:
                    _check_size(image.size, str(path))
                    # A photograph's further frames are previews and depth maps.
                    pages = _tiff_pages(file) if image.format == "TIFF" else 1
            _check_count(pages, f"{path} has")
            file.seek(0)
            return ScannedFile(path, hashlib.file_digest(file, "sha256").hexdigest(), pages, is_pdf)
    except OSError as error:
        raise BadFileError(f"cannot read {path}: {error.strerror}.") from None


def _tiff_pages(file: BinaryIO) -> int:
    """Up to one past the limit. Pillow's own count takes quadratic time."""
    file.seek(0)
    head = file.read(4)
    order = "<" if head.startswith(b"II") else ">"
    first, offset, count, entry = (8, "Q", "Q", 20) if b"+" in head else (4, "I", "H", 12)

    def number(at: int, kind: str) -> int:
        file.seek(at)
        return int(struct.unpack(order + kind, file.read(struct.calcsize(kind)))[0])

    pages: set[int] = set()
    at = number(first, offset)
    while at and at not in pages and len(pages) <= MOST_PAGES:
        pages.add(at)
        at = number(at + struct.calcsize(count) + entry * number(at, count), offset)
    return len(pages)


@contextmanager
def _pdf(path: Path, place: str) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            yield pdf
    except (pypdfium2.PdfiumError, OSError) as error:
        locked = pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY
        if getattr(error, "err_code", None) in locked:
            raise BadFileError(f"{place} is encrypted. Save it without a password.") from None
        raise BadFileError(f"{place} is a broken PDF, perhaps cut short. {_AGAIN}") from None


@contextmanager
def _image(path: Path, place: str) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            yield image
    except Image.DecompressionBombError:
        raise _too_large(place) from None
    except UnidentifiedImageError:
        raise BadFileError(f"{place} is not a PDF or an image that can be read. {_AGAIN}") from None
    except PencilMLError:
        raise
    except (OSError, EOFError, SyntaxError, ValueError, TypeError, struct.error):
        raise BadFileError(f"{place} is a broken image, perhaps cut short. {_AGAIN}") from None


def _grey(image: Image.Image) -> Image.Image:
    """A strip at a time, since a large page has no room for several copies."""
    (width, height), grey = image.size, Image.new("L", image.size, 255)
    areas = [(0, top, width, min(top + _STRIP, height)) for top in range(0, height, _STRIP)]
    is_deep = image.mode.startswith(("I", "F"))  # Converting would cut these off at 255.
    white = max(np.asarray(image.crop(area)).max() for area in areas) if is_deep else 255
    for area in areas:
        strip, alpha = image.crop(area), None
        if is_deep:
            values = np.asarray(strip, np.float32) * (255 / (white or 1))
            strip = Image.fromarray(values.astype(np.uint8))
        elif image.has_transparency_data:
            strip, alpha = strip.convert("LA").split()
        grey.paste(strip.convert("L"), area, alpha)
    grey.info = image.info  # Which says which way is up.
    return grey


def _check_size(size: tuple[int, int], place: str) -> None:
    if size[0] * size[1] > MOST_PIXELS:
        raise _too_large(place)


def _too_large(place: str) -> PencilMLError:
    return BadFileError(
        f"{place} has more than the limit of {MOST_PIXELS:,} pixels. Scan it at 200 or 300 dpi."
    )


def _check_count(pages: int, subject: str = "these files have") -> None:
    if pages > MOST_PAGES:
        raise BadFileError(
            f"{subject} more than the limit of {MOST_PAGES:,} pages. Scan some at a time."
        )
