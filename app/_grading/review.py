"""The review list: every way that marks may have been lost or won without good reason."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pencilml._grading.copied_answers import CopyFinder
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.ledger import PROVISIONAL
from pencilml._grading.model import Grade, PartGrade, ReviewItem, counted, out_of, quoted
from pencilml._quiz import labels_of
from pencilml.generator.keys import Key
from pencilml.generator.mistakes import any_match
from pencilml.grader import UnreadableError

KINDS = (
    "unread",
    "no-column",
    "no-family",
    "renumbered",
    "unknown-student",
    "unknown-question",
    "unfinished",
    "attempts",
    "duplicate",
    "other-version",
    "no-such-part",
    "kept-answer",
    "overridden",
    "date",
    "unreadable",
    "layout",
    "missing-student",
    "half-marks",
)
"""In the list's order: first what can cost the most marks."""

_FEWEST_FOR_EMPTY_COLUMN = 10
_RETYPE = "Retype it and grade the file again, or use 'pencilml override'."


def review_list(book: Gradebook, grades: Sequence[Grade]) -> list[ReviewItem]:
    """Dismissed items are still in it."""
    graded = [grade for grade in grades if not grade.is_missing]
    items = [
        *(ReviewItem(*notice[1:]) for notice in book.ledger.notices.values()),
        *(_missing(grade) for grade in grades if grade.is_missing),
        *(item for grade in graded for item in _doubtful_answers(book, grade)),
        *_absent_columns(book, graded),
        *_absent_families(book),
        *_other_versions(book, graded),
        *_renumbered(book, graded),
    ]
    return sorted(items, key=lambda item: KINDS.index(item.kind))


def _missing(grade: Grade) -> ReviewItem:
    message = f"There are no answers from {quoted(grade.name or grade.id)}, and so no grade."
    action = "Grade their answers when they come, or override a part with 0 to give a zero."
    return ReviewItem("missing-student", grade.id, "", "", message, action)


def _doubtful_answers(book: Gradebook, grade: Grade) -> Iterator[ReviewItem]:
    for part in grade.parts:
        is_doubtful = part.status == "invalid" or part.undiagnosed or part.mistake == "layout"
        if part.is_settled or not is_doubtful:
            continue
        answer = book.ledger.answers[grade.id, part.problem, part.part]
        if part.undiagnosed:
            kind, action = (
                "half-marks",
                "Look at the working. 'pencilml override' changes the mark.",
            )
            message = (
                f"The answer {quoted(part.typed)} follows from an error that no known mistake "
                f"explains, and earned {out_of(part.score, part.max)}."
            )
        else:
            cause = "layout" if part.mistake else "unreadable"
            kind, action = "date" if answer.flag in ("date", "time") else cause, _RETYPE
            message = f"The answer {quoted(part.typed)} earned nothing. {part.feedback}"
        yield ReviewItem(kind, grade.id, part.label, answer.place, message, action, part.typed)


def _absent_columns(book: Gradebook, grades: Sequence[Grade]) -> Iterator[ReviewItem]:
    asked: defaultdict[str, list[tuple[str, PartGrade]]] = defaultdict(list)
    for grade in grades:
        if any(part.typed for part in grade.parts):
            for part in grade.parts:
                if not part.is_settled:
                    asked[part.label].append((grade.id, part))
    for label, parts in asked.items():
        lacking = [who for who, p in parts if (who, p.problem, p.part) not in book.ledger.answers]
        if lacking:
            whom = ", ".join(lacking) if len(lacking) <= 5 else counted(len(lacking), "student")
            message = f"No file had a column for {label}, so it scores 0 for {whom}."
        elif len(parts) >= _FEWEST_FOR_EMPTY_COLUMN and not any(p.typed for _, p in parts):
            message = f"The column for {label} is empty, so it scores 0 for everyone."
        else:
            continue
        action = f'Grade the file that holds it, with --column {label}="HEADING" if need be.'
        student = lacking[0] if len(lacking) == 1 else ""
        yield ReviewItem("no-column", student, label, "", message, action, " ".join(lacking))


def _absent_families(book: Gradebook) -> Iterator[ReviewItem]:
    students: defaultdict[str, set[str]] = defaultdict(set)
    for (student, problem, _), verdict in book.ledger.verdicts.items():
        if verdict.basis == PROVISIONAL and problem in book.issued[student]:
            students[book.issued[student][problem].family].add(student)
    for family, ids in students.items():
        message = (
            f"The family {family} is not loaded, or no longer gives the stored keys. "
            f"So {counted(len(ids), 'student')} could earn no follow-through marks in it."
        )
        action = "Name its folder with --families, or take its present keys with --new-keys."
        yield ReviewItem("no-family", "", "", "", message, action, message)


def _other_versions(book: Gradebook, grades: Sequence[Grade]) -> Iterator[ReviewItem]:
    if any(layout.slots for layout in book.layouts.values()):
        return  # Where each part has a version of its own, there is no sheet to mistake.
    copies = CopyFinder(book.issued)
    for grade in grades:
        for other, parts in copies.find(grade):
            if all(part.is_settled for part in parts):
                continue
            place = book.ledger.answers[grade.id, parts[0].problem, parts[0].part].place
            label = " ".join(part.label for part in parts)
            message = f"These answers are wrong for this sheet, but right for that of {other}."
            action = "Check whose sheet was used, and whether rows or ids were swapped."
            about = repr([part.typed for part in parts])
            yield ReviewItem("other-version", grade.id, label, place, message, action, about)


def _renumbered(book: Gradebook, grades: Sequence[Grade]) -> Iterator[ReviewItem]:
    """Answers written on a sheet that was printed before a build moved the problems."""
    for order in book.store.earlier_orders():
        for grade in grades:
            issued, typed = book.issued[grade.id], {p.label: p.typed for p in grade.parts}
            keys = {(name, key.id): key for name in issued for key in issued[name].keys}
            then = labels_of(issued, order).items()
            right = sum(_is_right(keys[part], typed.get(label, "")) for label, part in then)
            if right > 1 + sum(part.status == "correct" for part in grade.parts):
                message = f"The answers fit an earlier order of the problems: {', '.join(order)}."
                action = "Build with that order again, then grade the responses with --replace."
                yield ReviewItem("renumbered", grade.id, "", "", message, action, message)


def _is_right(key: Key, typed: str) -> bool:
    try:
        return bool(typed) and any_match(key.grader, [key.read_answer(typed)], key.values)
    except UnreadableError:
        return False
