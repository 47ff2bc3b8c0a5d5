"""One scanned page: whose it is, its pictures, and a reading of each box."""

import hashlib
import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PIL import Image

from pencilml._grading.scanned import NAME_FIELDS, picture_of
from pencilml._quiz import BuiltQuiz
from pencilml._quiz.folder import save
from pencilml._quiz.printed_pages import (
    ForeignPageError,
    PrintedPage,
    UnknownPageError,
    page_for,
    pages_of,
)
from pencilml._scanning.boxes import UNPLACED, is_all_in_box, read_boxes
from pencilml._scanning.files import ScannedFile, picture
from pencilml._scanning.ink import Read, Sheet, is_blank_page, scale_of, window
from pencilml._scanning.locating import Points, code_near, find_codes, upright
from pencilml._scanning.model import Model
from pencilml._storage.quiz import Reading, Scan
from pencilml.render.layout import Code, Rect
from pencilml.render.source import one_line

_LONGEST, _CLOSER = 2400, 3200
"""Pixels along a page. The first is about 200 dpi, and the second is for a second look."""
_CLOSE_FIT, _NO_FIT = 1.5, 4
"""Millimetres between where a code is seen and where the others put it."""


class Page(NamedTuple):
    scan: Scan
    readings: Sequence[Reading] = ()


class _UnclearError(Exception):
    """The message says why the page is nobody's."""


def read_page(built: BuiltQuiz, file: ScannedFile, number: int, model: Model | None) -> Page:
    """Its pictures are written, but nothing is stored."""
    image = picture(file, number, _LONGEST)
    digest = hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()
    scan = Scan(one_line(str(file.path.resolve())), file.digest, number, digest, "blank")
    codes = find_codes(image)
    if len(codes) < 2 and is_blank_page(image):
        return Page(scan)
    if not any(map(Code.read, codes)):
        image = picture(file, number, _CLOSER)
        codes = find_codes(image, scale_of(image))
    named = scan._replace(picture=digest[:20])
    try:
        printed, sheet, anchors = built.afresh(partial(_located, built, image, codes))
    except (UnknownPageError, _UnclearError) as why:
        if is_blank_page(image):  # The codes of its other side show through.
            return Page(scan)
        _save(built, named, None, image)
        is_foreign = isinstance(why, ForeignPageError)
        return Page(named._replace(kind="foreign" if is_foreign else "unidentified", note=str(why)))
    return as_printed(built, named, printed, sheet, model, anchors)


def _located(
    built: BuiltQuiz, image: Image.Image, codes: dict[str, Points]
) -> tuple[PrintedPage, Sheet, int]:
    printed, corners = _identified(built, codes)
    if lacking := [rect for rect in printed.codes if rect not in corners]:
        for rect in lacking:
            codes = code_near(image, rect, corners) | codes
        printed, corners = _identified(built, codes)
    page, misfit = upright(image, printed.size, corners)
    if not misfit < _NO_FIT:
        raise _UnclearError("its codes do not fit together, as on a mirrored or folded page")
    return printed, Sheet(page, corners), min(len(corners), 4 if misfit < _CLOSE_FIT else 2)


def as_printed(
    built: BuiltQuiz, scan: Scan, page: PrintedPage, sheet: Sheet, model: Model | None, anchors: int
) -> Page:
    """`anchors` is how many corner codes vouch for the places of its boxes."""
    scan = scan._replace(
        kind="page",
        note="",
        printed_for=page.sitting.number,
        printing=page.printing,
        page=page.page,
        pages=page.pages,
        is_unnamed="id" in page.fields,
    )
    reads = built.afresh(partial(read_boxes, built, page, sheet, model, anchors))
    _save(built, scan, None, sheet.picture)
    for label, (rows, columns) in _crops(page, reads):
        width, height = sheet.picture.size
        area = columns.start, rows.start, min(columns.stop, width), min(rows.stop, height)
        _save(built, scan, label, sheet.picture.crop(area))
    every = built.afresh(partial(pages_of, built, page.sitting, page.printing))
    sizes = Counter(box.label for other in every for box in other.boxes)
    readings = [
        Reading(
            b.label, b.problem, b.draw, b.part, b.entry, sizes[b.label], b.kind, b.option, *read
        )
        for b, read in zip(page.boxes, reads, strict=True)
    ]
    return Page(scan, readings)


def _identified(
    built: BuiltQuiz, codes: Mapping[str, Points]
) -> tuple[PrintedPage, dict[Rect, Points]]:
    """Codes that disagree are never put to a vote."""
    own = {text: code for text in codes if (code := Code.read(text))}
    if not codes:
        raise _UnclearError("no corner code can be read")
    if len({code._replace(corner=0) for code in own.values()}) > 1:
        raise _UnclearError("the codes of more than one page show")
    page, _ = page_for(built, next(iter(own or codes)))
    return page, {page.codes[code.corner]: codes[text] for text, code in own.items()}


def _crops(page: PrintedPage, reads: Sequence[Read]) -> Iterator[tuple[str, tuple[slice, slice]]]:
    """Each part's boxes with what is around them: more of it where that may matter."""
    rects = defaultdict(list)
    margins: defaultdict[str, float] = defaultdict(lambda: 3)
    for box, read in zip(page.boxes, reads, strict=True):
        rects[box.label].append(box.rect)
        if box.kind == "tick":  # With its caption.
            rects[box.label].append(box.rect._replace(width=page.size[0] - 20 - box.rect.x))
        if not (is_all_in_box(read) or box.kind == "written"):
            margins[box.label] = max(margins[box.label], 25 if read.doubt == UNPLACED else 12)
    rects[NAME_FIELDS] = [rect for name, rect in page.fields.items() if name in ("name", "id")]
    for label, own in rects.items():
        if own:
            left, top = min(r.x for r in own), min(r.y for r in own)
            right, bottom = max(r.x + r.width for r in own), max(r.y + r.height for r in own)
            whole = Rect(left, top, right - left, bottom - top)
            yield label, window(whole, margins[label], margins[label])


def _save(built: BuiltQuiz, scan: Scan, label: str | None, image: Image.Image) -> None:
    content = io.BytesIO()
    image.save(content, "JPEG", quality=75 if label else 50)
    save(built.folder / picture_of(scan, label), content.getvalue())
