"""Scanned pages put straight into the store of `out`, with no images."""

import json
from pathlib import Path
from uuid import uuid4

from pencilml._catalogue import INSTALLED
from pencilml._grading.confirming import Confirmation, sorting
from pencilml._grading.gradebook import open_gradebook
from pencilml._grading.scanned import scanned_paper
from pencilml._grading.work import load_work
from pencilml._storage.quiz import Reading, Scan
from support.commands import run


def gradebook():
    return open_gradebook(Path("out"), INSTALLED)


def add_page(book, student, texts, page=1, pages=1):
    """`texts` has a list for each label. A text that ends in ? is doubtful."""
    work = load_work(book, book.store.sittings.find(student))
    readings = []
    for label, own in texts.items():
        problem, part = work.labels[label]
        question = next(q for q in work.issued[problem].view.questions if q.id == part)
        kind = "written" if work.key((problem, part)).is_written else "number"
        kind = "tick" if question.boxes.type.is_ticked else kind
        for entry, text in enumerate(own, 1):
            state = "doubtful" if text.endswith("?") else "sure" if text else "blank"
            option = list(question.options)[entry - 1] if kind == "tick" else None
            box = label, problem, work.draws[problem].number, part, entry, len(own), kind, option
            readings.append(Reading(*box, text.rstrip("?"), state))
    digest, sitting = uuid4().hex, work.sitting
    printed = sitting.number, "PRINTING", page, pages, not sitting.person
    with sorting(book) as changes:
        scan = Scan("/scans/stack.pdf", digest, 1, digest, "page", "", digest, *printed)
        return changes.add(scan, readings)


def as_read(book, student, *labels):
    """Confirmations that change nothing."""
    paper = scanned_paper(book, book.store.sittings.find(student).number)
    readings = (reading for part in paper.parts.values() for reading in part.readings)
    return [Confirmation(r.number, r.version, r.text) for r in readings if r.label in labels]


def graded(options=""):
    """Each student's parts by label, and the review list."""
    result = json.loads(run(f"grade out --json {options}").stdout)
    students = {s["id"]: {part["label"]: part for part in s["parts"]} for s in result["students"]}
    return students, result["review"]
