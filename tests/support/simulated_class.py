"""A class that answers the papers of a built quiz by hand."""

from pathlib import Path

from pencilml._quiz import BuiltQuiz, open_built
from pencilml._quiz.printed_pages import pages_of
from support.simulated_scans import Pen, printed_page

STRIKES = ("line", "lines", "slant", "cross", "scribble")


def right_answers(folder):
    """Each page as `(student, page, boxes)`, where a box is `(label, entry, kind, rect, text)`.

    Formulas, labels and written parts are left empty.
    """
    with open_built(Path(folder), print) as store:
        built, printed = BuiltQuiz(Path(folder), store), store.printouts.papers()
        for sitting in built.sittings:
            issued = built.issued(sitting)
            for page in pages_of(built, sitting, printed[sitting.number, "pdf"].printing):
                boxes = [(*box[:4], _right(box, issued[box.problem])) for box in page.boxes]
                yield sitting.id, page.page, boxes


def _right(box, issued):
    key = next(key for key in issued.keys if key.id == box.part)
    if box.kind == "tick":
        return "x" * (box.option in key.texts[0].split(", "))
    if box.kind != "number":
        return ""
    value = key.grader.in_gaps(key.values[0])[box.entry - 1] + 0.0
    text = f"{value:.4g}"
    return f"{value:.7f}".rstrip("0").rstrip(".") if "e" in text else text


def filled_page(folder, student, page, boxes, rng, half=0, strikes=0.0):
    """The page at 300 dpi, and the `(label, entry)` of boxes in which something is struck out."""
    image, struck = printed_page(Path(folder, "students", f"{student}.pdf"), page), set()
    pen, point = Pen(image, rng, half), "," if rng.random() < 0.1 else "."
    for label, entry, kind, rect, text in boxes:
        is_struck = rng.random() < strikes
        if kind == "tick" and (text or is_struck):
            pen.tick(rect, rng.choice(["tick", "cross"] if text else ["filled", "scribble"]))
            struck |= {(label, entry)} if not text else set()
        elif kind == "number" and is_struck:
            x, y, width, height = rect
            old = str(rng.choice([rng.integers(10), rng.integers(1, 99) / 10]))
            pen.strike(pen.write(old, (x, y, 0.42 * width, height)), rng.choice(STRIKES))
            if text:
                pen.write(text, (x + 0.36 * width, y, 0.64 * width, height))
            struck.add((label, entry))
        elif kind == "number" and text:
            pen.write(text.replace(".", point), rect)
    return image, struck
