"""Review items that show only when students are seen together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from pencilml._grading.marks import Marked
from pencilml._grading.model import PartGrade, ReviewItem, counted, named_or_counted
from pencilml._grading.summary import Fit, Summary
from pencilml._grading.work import DASHES
from pencilml.grader import kind_named

_FEWEST_FOR_EMPTY_COLUMN = 10
_FEWEST_TO_JUDGE_A_FILE = 4
_MOST_FITTING_BY_LUCK = 0.25


def items(students: Sequence[Summary]) -> Iterator[ReviewItem]:
    graded = [student for student in students if not student.grade.is_missing]
    yield from _absent_columns(graded)
    yield from _absent_families(graded)
    yield from _other_quizzes([fit for student in graded for fit in student.fits])


def without_column(student: Marked) -> list[str] | None:
    work, parts = student.work, student.grade.parts
    if work.online or not any(part.typed for part in parts):
        return None
    return [label for label, part in work.labels.items() if part not in work.answers]


def _absent_columns(graded: Sequence[Summary]) -> Iterator[ReviewItem]:
    asked: defaultdict[str, list[str]] = defaultdict(list)
    without: defaultdict[str, list[str]] = defaultdict(list)
    for student in graded:
        if student.without_column is not None:
            for part in student.grade.parts:
                if not part.is_settled and part.status != "pending":
                    asked[part.label].append(part.typed)
                    if part.label in student.without_column:
                        without[part.label].append(student.grade.id)
    for label, typed in asked.items():
        if lacking := without[label]:
            whom = named_or_counted(lacking)
            message = f"No file had a column for {label}, so it scores 0 for {whom}."
        elif len(typed) >= _FEWEST_FOR_EMPTY_COLUMN and not any(typed):
            message = f"The column for {label} is empty, so it scores 0 for everyone."
        else:
            continue
        action = f'Grade the file that holds it, with --column {label}="HEADING" if need be.'
        one = lacking[0] if len(lacking) == 1 else ""
        yield ReviewItem("no-column", one, label, "", message, action, " ".join(lacking))


def _absent_families(graded: Sequence[Summary]) -> Iterator[ReviewItem]:
    for family, students in Counter(f for student in graded for f in student.without_steps).items():
        message = (
            f"The family {family} is not loaded, or no longer gives the stored keys. "
            f"So {counted(students, 'student')} could earn no follow-through marks in it."
        )
        action = "Name its folder with --families, or take its present keys with --new-keys."
        yield ReviewItem("no-family", "", "", "", message, action, message)


def fits(student: Marked) -> list[Fit]:
    """Choices are left out, since they fit by luck."""
    work = student.work
    by_file: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
    for part in student.grade.parts:
        if part.typed and part.typed not in DASHES and not part.is_settled:
            answer, key = work.answers[part.ids], work.key(part.ids)
            is_table = answer.source.way not in ("report", "scan", "online", "homework")
            if is_table and not (kind_named(key.kind).box.is_ticked or key.is_written):
                by_file[answer.source.path or answer.file, answer.file].append(_fits(part))
    return [Fit(*origin, sum(own), len(own)) for origin, own in by_file.items()]


def _fits(part: PartGrade) -> bool:
    has_marks = part.status in ("correct", "follow-through") and not part.undiagnosed
    return has_marks or part.mistake is not None


def _other_quizzes(every: Sequence[Fit]) -> Iterator[ReviewItem]:
    """A whole import that hardly fits, or else one file of it."""
    for path, own in _grouped(every, lambda fit: fit.imported).items():
        if whole := _other_quiz(path, own):
            yield whole
        else:
            files = _grouped(own, lambda fit: fit.file)
            yield from filter(None, map(_other_quiz, files, files.values()))


def _grouped(some: Sequence[Fit], name: Callable[[Fit], str]) -> dict[str, list[Fit]]:
    groups = defaultdict(list)
    for fit in some:
        groups[name(fit)].append(fit)
    return groups


def _other_quiz(place: str, some: Sequence[Fit]) -> ReviewItem | None:
    fitting, answers = sum(fit.fitting for fit in some), sum(fit.answers for fit in some)
    if answers < _FEWEST_TO_JUDGE_A_FILE or fitting > _MOST_FITTING_BY_LUCK * answers:
        return None
    message = (
        f"Only {fitting:,} of these {counted(answers, 'answer')} are right or show a known "
        "mistake. They may be for another quiz."
    )
    action = "If so, take the file back with 'pencilml grade --undo'."
    return ReviewItem("other-quiz", "", "", place, message, action, repr((place, answers)))
