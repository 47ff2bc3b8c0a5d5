"""What a run of grading keeps of each student, once their paper and responses are let go."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import astuple
from functools import lru_cache
from typing import Any, NamedTuple

from pencilml._grading.model import Grade, PartGrade, ReviewItem
from pencilml._quiz import student_of
from pencilml._quiz.own import RubricItem
from pencilml._storage.quiz import Sitting, Verdict

_TEXTS = ("problem", "part", "label", "family", "status", "typed", "read_as", "mistake", "feedback")
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=astuple)
# A class shares one copy of each text and number that recurs.
_DECODER = json.JSONDecoder(parse_float=lru_cache(1024)(float))
_shared = lru_cache(8192)(lambda text: text)


class Fit(NamedTuple):
    """Of one student's answers from one file, how many are right or show a known mistake."""

    imported: str
    """The file or folder that was named."""
    file: str
    fitting: int
    answers: int


class Timed(NamedTuple):
    """An answer from a row with a timestamp."""

    label: str
    file: str
    place: str
    timestamp: str
    read_at: float
    deadline: float


class Summary(NamedTuple):
    sitting: Sitting
    grade: Grade
    items: Sequence[ReviewItem]
    """Those that need no other student's answers. The next fields are for those that do."""
    fits: Sequence[Fit]
    timed: Sequence[Timed]
    without_column: Sequence[str] | None
    """Labels. None unless their answers came from files."""
    without_steps: Sequence[str]
    """The families that were not there to give follow-through marks."""
    unconfirmed: Sequence[str]
    """The labels of scanned answers that wait for a person."""
    has_only_marks: bool
    pictures: Sequence[str]
    """Of their answers, within the quiz's folder."""
    digest: str
    """Of what their feedback sheet says."""
    cells: str
    """A digest by which an import knows their row again."""

    def packed(self) -> bytes:
        columns = list(zip(*self.grade.parts, strict=True))
        return zlib.compress(_ENCODER.encode([columns, *self[2:]]).encode(), level=1)


def unpacked(sitting: Sitting, content: bytes) -> Summary:
    columns, items, fits, timed, *rest = _DECODER.decode(zlib.decompress(content).decode())
    student = student_of(sitting)
    return Summary(
        sitting,
        Grade(student.id, student.name, _parts(columns)),
        [ReviewItem(*map(_shared, item)) for item in items],
        [Fit._make([*map(_shared, fit[:2]), *fit[2:]]) for fit in fits],
        [Timed._make([*map(_shared, each[:4]), *each[4:]]) for each in timed],
        *rest,
    )


def _parts(columns: Sequence[Any]) -> tuple[PartGrade, ...]:
    by_name = dict(zip(PartGrade._fields, columns, strict=True))
    by_name |= {name: map(_shared, by_name[name]) for name in _TEXTS}
    by_name |= {
        "rubric": [tuple(RubricItem(*i) for i in own) if own else () for own in by_name["rubric"]],
        "chosen": map(tuple, by_name["chosen"]),
        "last_try": [verdict and Verdict(*verdict) for verdict in by_name["last_try"]],
    }
    return tuple(map(PartGrade._make, zip(*by_name.values(), strict=True)))
