"""Review items about the parts that people mark."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pencilml._grading.marks import Marked
from pencilml._grading.model import ReviewItem, named_or_counted
from pencilml._grading.summary import Summary


def items(students: Sequence[Summary]) -> Iterator[ReviewItem]:
    waiting = defaultdict(list)
    for student in students:
        for part in student.grade.parts if student.grade.pending else ():
            if part.label in student.grade.pending and not part.is_unread:
                waiting[part.label].append(student.grade.id)
    for label, ids in waiting.items():
        message = f"{label} is not marked yet, so it scores 0 for {named_or_counted(ids)}."
        action = "Mark it at 'pencilml desk', or fill in instructor/marks.csv for 'grade --marks'."
        yield _about(ids, "pending", label, message, action)
    if ids := [student.grade.id for student in students if student.has_only_marks]:
        message = f"There are marks but no answers for {named_or_counted(ids)}, so the rest is 0."
        yield _about(ids, "marks-only", "", message, "Grade their answers.")


def _about(ids: Sequence[str], kind: str, label: str, message: str, action: str) -> ReviewItem:
    one = ids[0] if len(ids) == 1 else ""
    return ReviewItem(kind, one, label, "", message, action, " ".join(ids))


def has_only_marks(student: Marked) -> bool:
    parts = student.grade.parts
    return (
        any(judgement.file for judgement in student.work.overrides.values())
        and not any(part.typed for part in parts)
        and any(part.status == "blank" and not part.is_settled for part in parts)
    )
