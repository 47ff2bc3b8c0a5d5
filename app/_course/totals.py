"""A group's score is the mean of its quizzes' percentages. The total is their weighted mean."""

from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import Any, Literal, NamedTuple

from pencilml._course.course_file import Course, Group
from pencilml._course.results import Results
from pencilml._grading.model import marks_text, tidy
from pencilml._tables import Student
from pencilml._tables.matching import Matcher
from pencilml.generator.errors import PencilMLError


class Entry(NamedTuple):
    """One quiz in one student's total."""

    quiz: str
    status: Literal["graded", "pending", "missing", "excused", "not-held"]
    percent: float | None
    """None if it does not count."""
    dropped: bool = False

    @property
    def text(self) -> str:
        number = self.status in ("graded", "pending") and marks_text(self.percent or 0)
        words = [self.status.replace("-", " ")] * (self.status != "graded")
        said = ", ".join(words + ["dropped"] * self.dropped)
        return f"{number} ({said})" if number and said else number or said


class Total(NamedTuple):
    student: Student
    score: float | None
    """In percent. None if nothing counts."""
    groups: dict[str, float | None]
    entries: list[Entry]
    max: float = 100
    was_provisional: bool = True
    """Any quiz may have been pending when the totals were last written."""

    @property
    def pending(self) -> list[str]:
        return self.having("pending")

    def having(self, status: str) -> list[str]:
        return [entry.quiz for entry in self.entries if entry.status == status]

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.student.id,
            "name": self.student.name,
            "total": self.score,
            "groups": self.groups,
            "quizzes": [entry._asdict() for entry in self.entries],
            "missing": self.having("missing"),
            "pending": self.pending,
        }


def totals(course: Course, students: Sequence[Student], results: Results) -> list[Total]:
    excused = _excused(course, students)
    return [_total(course, student, results, excused.get(student.id, ())) for student in students]


def _excused(course: Course, students: Sequence[Student]) -> dict[str, list[str]]:
    matcher, excused = Matcher(students), dict[str, list[str]]()
    for name, quizzes in course.excused.items():
        if len(found := matcher.by_id(name)) != 1:
            raise PencilMLError(
                f"{course.path}, [excused]: no single student has the id or e-mail '{name[:60]}'. "
                "Write their id."
            )
        excused.setdefault(next(iter(found)).id, []).extend(quizzes)
    return excused


def _total(course: Course, student: Student, results: Results, excused: Collection[str]) -> Total:
    entries, scores = [], dict[str, float | None]()
    for group in course.groups:
        own = _with_lowest_dropped(list(_entries(group, student, results, excused)), group.drop)
        counted = [e.percent for e in own if e.percent is not None and not e.dropped]
        scores[group.name] = fmean(counted) if counted else None
        entries += own
    weighed = [
        (s, g.weight) for g in course.groups if g.weight and (s := scores[g.name]) is not None
    ]
    total = tidy(fmean(*zip(*weighed, strict=True))) if weighed else None
    return Total(student, total, {name: s and tidy(s) for name, s in scores.items()}, entries)


def _entries(
    group: Group, student: Student, results: Results, excused: Collection[str]
) -> Iterator[Entry]:
    for quiz in group.quizzes:
        if quiz in excused:
            yield Entry(quiz, "excused", None)
        elif result := results[quiz].get(student.id):
            yield Entry(quiz, "pending" if result.is_pending else "graded", tidy(result.percent))
        else:
            yield Entry(quiz, "missing", 0) if results[quiz] else Entry(quiz, "not-held", None)


def _with_lowest_dropped(entries: list[Entry], drop: int) -> list[Entry]:
    """One always stays, however many are excused or not yet held."""
    counted = sorted((e for e in entries if e.percent is not None), key=lambda e: e.percent or 0)
    lowest = counted[:-1][:drop]
    return [entry._replace(dropped=entry in lowest) for entry in entries]


def table(course: Course, every: Sequence[Total]) -> list[list[str]]:
    rows = [
        [
            "id",
            "name",
            "total",
            *(g.name for g in course.groups),
            *course.folders,
            "missing",
            "pending",
        ]
    ]
    for total in every:
        numbers = (
            "" if n is None else marks_text(n) for n in (total.score, *total.groups.values())
        )
        states = (", ".join(total.having(status)) for status in ("missing", "pending"))
        rows.append(
            [
                total.student.id,
                total.student.name,
                *numbers,
                *(e.text for e in total.entries),
                *states,
            ]
        )
    return rows
