"""Read each box of an upright page by its kind, and look around it."""

from collections import defaultdict
from contextlib import closing, suppress

import numpy as np
import pypdfium2
from scipy import ndimage

from pencilml._grading.confirming import TICKED
from pencilml._quiz import BuiltQuiz
from pencilml._quiz.folder import SHEETS
from pencilml._quiz.printed_pages import PrintedBox, PrintedPage
from pencilml._scanning.ink import (
    BLANK,
    PER_MM,
    BoxInk,
    Mask,
    Read,
    Sheet,
    doubtful,
    strokes_in,
    window,
)
from pencilml._scanning.model import Model
from pencilml._scanning.numbers import UNCLEAR, read_number, read_words
from pencilml._scanning.ticks import read_tick
from pencilml.grader import BoxType
from pencilml.render.layout import BoxKind

UNREAD = "there was no model to read it"
UNPLACED = "the box could not be found for certain"

_CLEAR_OF_PRINT = 2
"""Millimetres around a box in which nothing but other boxes is printed."""
_NEARBY = 10
_COARSE = 4
"""Pixels to one, where the page is compared with its print."""


def read_boxes(
    built: BuiltQuiz, page: PrintedPage, sheet: Sheet, model: Model | None, anchors: int
) -> list[Read]:
    rects = [box.rect for box in page.boxes]
    reads, framed = [], []
    for box in page.boxes:
        ink = sheet.box(box.rect, (rect for rect in rects if rect != box.rect))
        reads.append(read_box(box.kind, ink, model))
        framed.append(ink.has_frame)
    # Without all the codes, a box may have been taken for its neighbour.
    is_placed = anchors == 4 or (anchors > 1 and all(framed))
    reads = [
        read if is_placed and has_frame else doubtful(read.text, UNPLACED)
        for read, has_frame in zip(reads, framed, strict=True)
    ]
    parts = defaultdict(list)
    for at, box in enumerate(page.boxes):
        parts[box.label].append(at)
    unanswered = [own for own in parts.values() if all(reads[at] == BLANK for at in own)]
    if unanswered and (writing := _writing_outside_boxes(built, page, sheet)) is not None:
        for own in unanswered:
            if any(_is_near(writing, page, page.boxes[at]) for at in own):
                reads[own[0]] = doubtful("", "the box is empty, but there is writing near it")
    for own in parts.values():
        ticked = [at for at in own if page.boxes[at].kind == "tick" and reads[at].text == TICKED]
        if len(ticked) > 1 and not _takes_several(built, page, page.boxes[own[0]]):
            for at in ticked:
                reads[at] = doubtful(TICKED, "more than one option is ticked")
    return reads


def read_box(kind: BoxKind, ink: BoxInk, model: Model | None) -> Read:
    if kind == "tick":
        return read_tick(ink)
    if kind == "written":
        return BLANK if ink.is_empty else doubtful("", "a person marks it")
    if ink.is_empty:
        read = BLANK
    elif model is None:
        return doubtful("", UNREAD)
    elif kind == "number":
        read = read_number(ink, model)
    else:
        return doubtful(read_words(ink, model), "a person reads formulas and labels")
    if is_all_in_box(read) and _spills(ink):
        return doubtful(read.text, "there is writing just outside the box")
    return read


def is_all_in_box(read: Read) -> bool:
    """Whether a person need not look around the box, for a correction or a stray sign."""
    return read.doubt in ("", UNCLEAR)


def _spills(ink: BoxInk) -> bool:
    """A sign may stand before the box, and last digits after it, where nothing is printed."""
    is_inside, columns = ink.depth > 0, np.arange(ink.depth.shape[1])
    after = np.outer(is_inside.any(axis=1), columns > np.nonzero(is_inside)[1].max(initial=0))
    return bool(ink.outside(_CLEAR_OF_PRINT).any() or (ink.outside(6) & after).any())


def _writing_outside_boxes(built: BuiltQuiz, page: PrintedPage, sheet: Sheet) -> Mask | None:
    """The ink that was not printed. None if the sheet on disk is no longer this printing."""
    with built.reading():
        printed = built.store.printouts.papers().get((page.sitting.number, "pdf"))
    if not printed or printed.printing != page.printing:
        return None
    with (
        suppress(OSError, pypdfium2.PdfiumError),
        closing(pypdfium2.PdfDocument(built.folder / SHEETS / f"{page.sitting.file}.pdf")) as pdf,
    ):
        bitmap = pdf[page.page - 1].render(PER_MM / _COARSE * 25.4 / 72, grayscale=True)
        is_print = bitmap.to_numpy().reshape(bitmap.height, -1) < 245
        near_print = ndimage.maximum_filter(is_print, 5).repeat(_COARSE, 0).repeat(_COARSE, 1)
        height, width = np.minimum(near_print.shape, sheet.picture.size[::-1])
        writing = sheet.smooth(np.s_[:height, :width]) > 2 * sheet.faintest
        writing &= ~near_print[:height, :width]
        for rect in (*(box.rect for box in page.boxes), *page.fields.values()):
            writing[window(rect, _CLEAR_OF_PRINT, _CLEAR_OF_PRINT)] = False
        return writing
    return None


def _is_near(writing: Mask, page: PrintedPage, box: PrintedBox) -> bool:
    """An option may be circled anywhere along its line."""
    line = box.rect._replace(width=page.size[0] - 20 - box.rect.x)
    around = window(line, 3, 3) if box.kind == "tick" else window(box.rect, _NEARBY, _NEARBY)
    return bool(strokes_in(writing[around]).sum() > 1.5 * PER_MM**2)


def _takes_several(built: BuiltQuiz, page: PrintedPage, box: PrintedBox) -> bool:
    issued = built.issued(page.sitting).get(box.problem)
    questions = issued.view.questions if issued else ()
    return any(q.id == box.part and q.boxes.type is BoxType.TICKS for q in questions)
