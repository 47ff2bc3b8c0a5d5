"""Place a page whose codes could not be read, on a person's word."""

from PIL import Image

from pencilml._grading.confirming import StaleError, sorting
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.scanned import picture_of
from pencilml._quiz.printed_pages import PrintedPage, pages_of
from pencilml._scanning.ink import Sheet
from pencilml._scanning.locating import in_pixels
from pencilml._scanning.pages import as_printed
from pencilml._storage.quiz import Scan, Sitting
from pencilml.generator.errors import PencilMLError


def place(
    book: Gradebook, scan: Scan, sitting: Sitting, page: int, turns: int = 0, who: str = ""
) -> int:
    """It is this page of that sitting's paper, after so many quarter turns clockwise.

    Every box is doubtful, and its crop is wide. Returns the number of the scan that replaces it.
    """
    if scan.kind not in ("unidentified", "foreign"):
        raise StaleError("this page has been identified. Look at it again.")
    printed = _printed_page(book, sitting, page)
    with Image.open(book.folder / picture_of(scan)) as image:
        turned = image.rotate(-90 * turns, expand=True).resize(in_pixels(printed.size))
    name = f"{scan.picture}-{sitting.number}-{page}-{turns % 4}"
    renamed = scan._replace(picture=name, replaces=scan.number)
    new, readings = as_printed(book, renamed, printed, Sheet(turned, ()), None, anchors=0)
    with sorting(book, who) as changes:
        changes.current({scan.number: scan.version})
        # It is known whose this page is, so it is none of a version's unnamed photocopies.
        number = changes.add(new._replace(is_unnamed=False), readings)
        changes.judge_scan(new._replace(number=number), "place", sitting)
    return number


def _printed_page(book: Gradebook, sitting: Sitting, page: int) -> PrintedPage:
    """Of the printing that their other pages are of, or else the latest on this paper."""
    with book.reading():
        scans, printed = book.store.scans.of(sitting.number), book.store.printouts.papers()
        printings = [(scan.printed_for, scan.printing) for scan in scans]
        if sheet := printed.get((sitting.number, "pdf")):
            printings.append((sitting.number, sheet.printing or ""))
        owner = printings and book.store.sittings.numbered(printings[0][0] or 0)
    pages = pages_of(book, owner, printings[0][1]) if owner else []
    if not pages:
        raise PencilMLError(f"{sitting.id} has no PDF with corner codes.")
    if not 1 <= page <= len(pages):
        raise PencilMLError(f"the paper of {sitting.id} has pages 1 to {len(pages)}.")
    return pages[page - 1]
