"""Review items that show only when students are seen together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pencilml._grading.conversions import is_right
from pencilml._grading.marks import Marked
from pencilml._grading.model import PartGrade, ReviewItem, counted, named_or_counted
from pencilml._grading.review.copied_answers import CopyFinder
from pencilml._grading.work import DASHES
from pencilml._quiz import BuiltQuiz, labels_of
from pencilml._storage.quiz import Response, Sitting

_FEWEST_FOR_EMPTY_COLUMN = 10
_FEWEST_TO_JUDGE_A_FILE = 4
_MOST_FITTING_BY_LUCK = 0.25


class _Answered(NamedTuple):
    response: Response
    fits: bool


def items(built: BuiltQuiz, marked: Sequence[Marked]) -> Iterator[ReviewItem]:
    graded = [student for student in marked if not student.grade.is_missing]
    yield from _absent_columns(graded)
    yield from _absent_families(graded)
    yield from _other_quizzes(graded)
    # Where each part has a version of its own, there is no sheet to mistake.
    if not any(layout.slots for layout, _ in built.exported.values()):
        issued = {_sheet_name(student.work.sitting): student.work.issued for student in marked}
        others = (*built.sittings, *built.ended("replaced"))
        issued |= {name: built.issued(s) for s in others if (name := _sheet_name(s)) not in issued}
        yield from _other_versions(CopyFinder(issued), graded)
    for order in built.store.papers.earlier_orders():
        yield from _renumbered(order, graded)


def _sheet_name(sitting: Sitting) -> str:
    return sitting.paper.version or (sitting.file if sitting.ended else sitting.id)


def _absent_columns(graded: Sequence[Marked]) -> Iterator[ReviewItem]:
    asked: defaultdict[str, list[tuple[Marked, PartGrade]]] = defaultdict(list)
    for student in graded:
        if any(part.typed for part in student.grade.parts) and not student.work.online:
            for part in student.grade.parts:
                if not part.is_settled and part.status != "pending":
                    asked[part.label].append((student, part))
    for label, parts in asked.items():
        lacking = [who.grade.id for who, part in parts if part.ids not in who.work.answers]
        if lacking:
            whom = named_or_counted(lacking)
            message = f"No file had a column for {label}, so it scores 0 for {whom}."
        elif len(parts) >= _FEWEST_FOR_EMPTY_COLUMN and not any(p.typed for _, p in parts):
            message = f"The column for {label} is empty, so it scores 0 for everyone."
        else:
            continue
        action = f'Grade the file that holds it, with --column {label}="HEADING" if need be.'
        one = lacking[0] if len(lacking) == 1 else ""
        yield ReviewItem("no-column", one, label, "", message, action, " ".join(lacking))


def _absent_families(graded: Sequence[Marked]) -> Iterator[ReviewItem]:
    for family, students in Counter(f for student in graded for f in student.without_steps).items():
        message = (
            f"The family {family} is not loaded, or no longer gives the stored keys. "
            f"So {counted(students, 'student')} could earn no follow-through marks in it."
        )
        action = "Name its folder with --families, or take its present keys with --new-keys."
        yield ReviewItem("no-family", "", "", "", message, action, message)


def _other_quizzes(graded: Sequence[Marked]) -> Iterator[ReviewItem]:
    """A whole import that hardly fits, or else one file of it. Choices fit by luck."""
    answers = [
        _Answered(work.answers[part.ids], _fits(part))
        for work, grade, _, _ in graded
        for part in grade.parts
        if part.typed and part.typed not in DASHES and not part.is_settled
        if work.answers[part.ids].source.way not in ("report", "scan", "online", "homework")
        if not (work.key(part.ids).grader.box.is_ticked or work.key(part.ids).is_written)
    ]
    for path, own in _grouped(answers, lambda response: response.source.path or response.file):
        files = _grouped(own, lambda response: response.file)
        for place, some in [(path, own)] if _hardly_fit(own) else files:
            if _hardly_fit(some):
                message = (
                    f"Only {sum(answer.fits for answer in some):,} of these "
                    f"{counted(len(some), 'answer')} are right or show a known mistake. They may "
                    "be for another quiz."
                )
                action = "If so, take the file back with 'pencilml grade --undo'."
                about = repr((place, len(some)))
                yield ReviewItem("other-quiz", "", "", place, message, action, about)


def _fits(part: PartGrade) -> bool:
    has_marks = part.status in ("correct", "follow-through") and not part.undiagnosed
    return has_marks or part.mistake is not None


def _grouped(
    answers: Sequence[_Answered], name: Callable[[Response], str]
) -> list[tuple[str, list[_Answered]]]:
    groups = defaultdict(list)
    for answer in answers:
        groups[name(answer.response)].append(answer)
    return list(groups.items())


def _hardly_fit(answers: Sequence[_Answered]) -> bool:
    fitting = sum(answer.fits for answer in answers)
    return len(answers) >= _FEWEST_TO_JUDGE_A_FILE and fitting <= _MOST_FITTING_BY_LUCK * len(
        answers
    )


def _other_versions(copies: CopyFinder, graded: Sequence[Marked]) -> Iterator[ReviewItem]:
    for work, grade, _, _ in graded:
        for other, parts in copies.find(_sheet_name(work.sitting), grade.parts):
            if all(part.is_settled for part in parts):
                continue
            place = work.answers[parts[0].ids].place
            label = " ".join(part.label for part in parts)
            message = f"These answers are wrong for this sheet, but right for that of {other}."
            action = "Check whose sheet was used, and whether rows or ids were swapped."
            about = repr([part.typed for part in parts])
            yield ReviewItem("other-version", grade.id, label, place, message, action, about)


def _renumbered(order: Sequence[str], graded: Sequence[Marked]) -> Iterator[ReviewItem]:
    """Answers written on a sheet that was printed before a build moved the problems."""
    for work, grade, _, _ in graded:
        typed, then = {p.label: p.typed for p in grade.parts}, labels_of(work.issued, order)
        right = sum(is_right(work.key(part), typed.get(label, "")) for label, part in then.items())
        if right > 1 + sum(part.status == "correct" for part in grade.parts):
            message = f"The answers fit an earlier order of the problems: {', '.join(order)}."
            action = "Build with that order again, then grade the responses with --replace."
            yield ReviewItem("renumbered", grade.id, "", "", message, action, message)
