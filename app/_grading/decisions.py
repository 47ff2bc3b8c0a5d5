"""What an instructor decides by hand: overrides, voided parts and dismissed review items."""

from collections.abc import Iterable, Sequence

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.ledger import Override
from pencilml._grading.model import ReviewItem, marks_text, out_of, quoted
from pencilml._quiz import Labels
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.render.source import one_line


def find_student(students: Sequence[Student], name: str) -> str:
    """The id of the student with this id or e-mail address."""
    if any(student.id == name for student in students):
        return name
    wanted = name.strip().casefold()
    found = [s.id for s in students if wanted and wanted in (s.id.casefold(), s.email.casefold())]
    if len(found) != 1:
        raise PencilMLError(
            f"no single student has the id or e-mail {quoted(name)}. "
            "The ids are in instructor/keys.csv."
        )
    return found[0]


def _find_part(sheets: Iterable[Labels], name: str) -> tuple[str, tuple[str, str]]:
    """The label and the ids of the part that a label or PROBLEM.PART names on these sheets."""
    every = dict.fromkeys(entry for labels in sheets for entry in labels.items())
    wanted = name.strip().casefold()
    found = {part: label for label, part in every if wanted in (label, ".".join(part).casefold())}
    if not found:
        known = (".".join(part) if "." in name else label for label, part in every)
        raise PencilMLError(f"there is no part {quoted(name)}. {suggest(name, known)}")
    if len(found) > 1:
        raise PencilMLError(
            f"{wanted} is not the same part on every sheet. "
            f"Name one of: {', '.join(map('.'.join, found))}."
        )
    ((part, label),) = found.items()
    return label, part


def set_override(book: Gradebook, who: str, name: str, score: float, reason: str) -> None:
    student = find_student(book.students, who)
    label, (problem, part) = _find_part([book.labels[student]], name)
    issued = book.issued[student][problem]
    total = next(spec.points for spec in book.quiz.problems if spec.id == problem)
    worth = issued.points(total)[[key.id for key in issued.keys].index(part)]
    if (problem, part) in book.ledger.voids or not worth:
        raise PencilMLError(f"{label} is voided or has no points, so it cannot be given a score")
    if not 0 <= score <= worth:
        raise PencilMLError(f"the score for {label} must be from 0 to {marks_text(worth)}")
    old = book.ledger.overrides.get((student, problem, part))
    new = book.ledger.overrides[student, problem, part] = Override(score, worth, one_line(reason))
    _settle(book, student, label)
    if new != old:
        before = out_of(old.score, old.max) if old else ""
        book.ledger.record("override", student, label, before, out_of(score, worth), new.reason)


def remove_override(book: Gradebook, who: str, name: str) -> None:
    student = find_student(book.students, who)
    label, part = _find_part([book.labels[student]], name)
    if not (old := book.ledger.overrides.pop((student, *part), None)):
        raise PencilMLError(f"{student} has no override for {label}")
    _settle(book, student, label)
    book.ledger.record("override", student, label, out_of(old.score, old.max), note="removed")


def _settle(book: Gradebook, student: str, label: str) -> None:
    """An override that has been looked at again needs no more review."""
    for key, notice in list(book.ledger.notices.items()):
        if (notice.kind, notice.student, notice.label) == ("overridden", student, label):
            del book.ledger.notices[key]


def set_voided(book: Gradebook, name: str, voided: bool) -> None:
    label, part = _find_part((book.labels[student.id] for student in book.students), name)
    if (part in book.ledger.voids) == voided:
        book.notes.append(f"{label} is {'already' if voided else 'not'} voided.")
        return
    if voided:
        book.ledger.voids[part] = ()
    else:
        del book.ledger.voids[part]
    book.ledger.record("void" if voided else "unvoid", label=label, note=".".join(part))


def dismiss(book: Gradebook, review: Sequence[ReviewItem], names: Iterable[str]) -> None:
    """Each name is an item's id, or a kind, which stands for today's items of that kind."""
    for name in names:
        found = [item for item in review if name.strip().lower() in (item.id, item.kind)]
        if not found:
            raise PencilMLError(
                f"nothing on the review list has the id or kind {quoted(name)}. "
                "The list is in instructor/review.csv."
            )
        for item in found:
            book.ledger.dismissed[item.id,] = ()
            book.ledger.record("dismiss", item.student, item.label, note=item.message)
