"""What grading comes to: each student's grade, and what a person should look at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from pencilml._quiz.own import RubricItem
from pencilml._storage.quiz import Verdict
from pencilml.generator.marking import Status
from pencilml.render.source import one_line


class PartGrade(NamedTuple):
    problem: str
    part: str
    label: str
    family: str
    status: Status
    """The marker's verdict, which neither an override nor voiding changes.

    A written or unread part has none, and is "pending" until a person has "marked" it.
    """
    score: float
    max: float
    typed: str = ""
    read_as: str | None = None
    mistake: str | None = None
    feedback: str = ""
    undiagnosed: bool = False
    voided: bool = False
    override: str | None = None
    """The reason, if the score was set by hand."""
    entries: str = ""
    """The end of the feedback, which names this student's wrong entries."""
    comment: str = ""
    """What a person said, with or without a score."""
    rubric: tuple[RubricItem, ...] = ()
    """The items that a person found to apply."""
    chosen: tuple[int, ...] = ()
    """Of an own question's options, counted from 0 in the quiz file's order."""
    offered: int = 0
    """A checksum of a choice's options, whatever their letters. It tells drawn questions apart."""
    is_unread: bool = False
    """Whether the paper was scanned, but this answer is unconfirmed or its page is missing."""
    late: float = 0
    """The marks that lateness cost, which `score` is without."""
    last_try: Verdict | None = None
    """Online, the verdict on a later answer that earned less than this one."""

    @property
    def is_pending(self) -> bool:
        return self.status == "pending" and self.max > 0

    @property
    def diagnosis(self) -> str:
        return self.feedback.removesuffix(self.entries)

    @property
    def id(self) -> str:
        return f"{self.problem}.{self.part}"

    @property
    def ids(self) -> tuple[str, str]:
        return self.problem, self.part

    @property
    def is_settled(self) -> bool:
        """Whether the instructor has decided the score, so that the verdict no longer matters."""
        return self.voided or self.override is not None


@dataclass(frozen=True)
class Grade:
    id: str
    name: str
    parts: tuple[PartGrade, ...]

    @cached_property
    def is_missing(self) -> bool:
        return not any(
            part.typed or part.is_unread or part.override is not None for part in self.parts
        )

    @cached_property
    def score(self) -> float | None:
        return None if self.is_missing else tidy(sum(part.score for part in self.parts))

    @cached_property
    def max(self) -> float:
        return tidy(sum(part.max for part in self.parts))

    @cached_property
    def pending(self) -> list[str]:
        """The labels of the parts that wait for a person. Until then the score is provisional."""
        return [] if self.is_missing else [part.label for part in self.parts if part.is_pending]

    @property
    def was_provisional(self) -> bool:
        return any(part.status == "marked" for part in self.parts)

    def score_of(self, part: PartGrade) -> float | None:
        return None if self.is_missing else part.score

    def to_dict(self) -> dict[str, Any]:
        parts = [
            {
                "id": part.id,
                "label": part.label,
                "status": part.status,
                "score": self.score_of(part),
                "max": part.max,
                "answer": part.typed,
                "read_as": part.read_as,
                "mistake": part.mistake,
                "feedback": part.feedback,
                "voided": part.voided,
                "override": part.override,
                "comment": part.comment or None,
                "late": part.late,
            }
            for part in self.parts
        ]
        who = {"id": self.id, "name": self.name}
        return {
            **who,
            "score": self.score,
            "max": self.max,
            "pending": self.pending,
            "parts": parts,
        }


class ReviewItem(NamedTuple):
    """Something that may have cost or earned marks wrongly. Empty fields do not apply."""

    kind: str
    student: str
    label: str
    place: str
    message: str
    action: str
    about: str = ""
    """What was typed. A dismissed item comes back when this changes."""

    @property
    def id(self) -> str:
        facts = "\0".join((self.kind, self.student, self.label, self.about))
        return sha256(facts.encode()).hexdigest()[:8]

    def to_dict(self) -> dict[str, str | None]:
        return {name: getattr(self, name) or None for name in REVIEW_FIELDS}


REVIEW_FIELDS = ("id", "kind", "student", "label", "place", "message", "action")


def tidy(marks: float) -> float:
    """Without the dust that sharing points out among parts leaves."""
    return round(marks, 6)


def marks_text(marks: float) -> str:
    return f"{marks:.2f}".rstrip("0").rstrip(".")


def out_of(score: float | None, most: float, pending: float = 0) -> str:
    if score is None:
        return "no grade"
    return f"{marks_text(score)}/{marks_text(most)}" + f" with {pending:g} pending" * bool(pending)


def named_or_counted(students: Sequence[str]) -> str:
    return ", ".join(students) if len(students) <= 5 else counted(len(students), "student")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(text: str, most: int = 60) -> str:
    """A user's text inside a message: one short line that a terminal cannot take for commands."""
    line = one_line(text)
    return f"'{line}'" if len(line) <= most else f"'{line[:most]}…'"
