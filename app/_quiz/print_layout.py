"""Where every box is in the print file, as `scan --layout` reports it."""

from collections.abc import Iterator
from typing import Any

from pencilml._quiz.built import BuiltQuiz
from pencilml._quiz.printed_pages import PrintedPage, pages_of
from pencilml._quiz.printing import print_files
from pencilml.generator.errors import PencilMLError


def print_layout(built: BuiltQuiz) -> dict[str, Any]:
    with built.reading():
        return {"schema": 1, "pages": list(_pages(built))}


def _pages(built: BuiltQuiz) -> Iterator[dict[str, Any]]:
    printed = built.store.printouts.papers()
    for path, sittings in print_files("pdf", built.sittings).items():
        before = 0
        for sitting in sittings:
            sheet = printed.get((sitting.number, "pdf"))
            if not (sheet and sheet.printing):
                needs = "--format pdf" + " and codes = true in the quiz file" * (
                    not built.quiz.has_codes
                )
                raise PencilMLError(
                    f"{built.folder} has no PDF with corner codes for {sitting.id}. "
                    f"Build again with {needs}, and print that."
                )
            pages = pages_of(built, sitting, sheet.printing)
            yield from (_described(page, path.name, before + page.page) for page in pages)
            before += len(pages) + len(pages) % 2  # Each paper starts on a new sheet.


def _described(page: PrintedPage, file: str, print_page: int) -> dict[str, Any]:
    return {
        "student": page.sitting.id,
        "page": page.page,
        "print_page": print_page,
        "print_file": file,
        "boxes": [
            {"label": box.label, "entry": box.entry, "kind": box.kind, "rect": box.rect}
            for box in page.boxes
        ],
        "fields": page.fields,
        "codes": page.codes,
    }
