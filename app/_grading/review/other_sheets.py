"""Review items about answers that seem to have been written for another sheet."""

from collections.abc import Iterable, Iterator, Sequence

from pencilml._grading.conversions import is_right
from pencilml._grading.marks import Marked
from pencilml._grading.model import ReviewItem
from pencilml._grading.review.copied_answers import CopyFinder
from pencilml._quiz import labels_of


def other_versions(copies: CopyFinder, student: Marked) -> Iterator[ReviewItem]:
    work, grade = student.work, student.grade
    for other, parts in copies.find(work, grade.parts):
        if all(part.is_settled for part in parts):
            continue
        place = work.answers[parts[0].ids].place
        label = " ".join(part.label for part in parts)
        message = f"These answers are wrong for this sheet, but right for that of {other}."
        action = "Check whose sheet was used, and whether rows or ids were swapped."
        about = repr([part.typed for part in parts])
        yield ReviewItem("other-version", grade.id, label, place, message, action, about)


def renumbered(orders: Iterable[Sequence[str]], student: Marked) -> Iterator[ReviewItem]:
    """Answers written on a sheet that was printed before a build moved the problems."""
    work, grade = student.work, student.grade
    for order in orders:
        typed, then = {p.label: p.typed for p in grade.parts}, labels_of(work.issued, order)
        right = sum(is_right(work.key(part), typed.get(label, "")) for label, part in then.items())
        if right > 1 + sum(part.status == "correct" for part in grade.parts):
            message = f"The answers fit an earlier order of the problems: {', '.join(order)}."
            action = "Build with that order again, then grade the responses with --replace."
            yield ReviewItem("renumbered", grade.id, "", "", message, action, message)
