"""Find answers that are wrong for a student's own numbers but right for somebody else's.

Comparing everyone with everyone is quadratic. Instead each part's keys are sorted by one number,
a wrong answer looks up the few keys near it, and only the best candidates are checked in full.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pencilml._grading.model import PartGrade
from pencilml._quiz import Issued
from pencilml.generator.keys import Key
from pencilml.generator.mistakes import any_match
from pencilml.generator.values import leaves
from pencilml.grader import BoxType, UnreadableError

Name = tuple[str, str, str]
"""A problem's id, its family and a part's id."""

_NEAR = 0.006
"""Covers rounding to three significant figures."""
_MOST_NEIGHBOURS = 200
"""A key that more students than this share tells nothing about whose it is."""
_MOST_CANDIDATES = 5
_LEAST_CHANCE = 0.01
_FALSE_ALARMS = 0.001


class Copy(NamedTuple):
    other: str
    parts: list[PartGrade]
    """The wrong answers that are right for the other student."""


class _Typed(NamedTuple):
    part: PartGrade
    name: Name
    value: Any
    neighbours: Sequence[str]
    """The students whose key may be this wrong answer."""


class _Index:
    """Every student's keys for one part, in order of size."""

    def __init__(self, keys: Mapping[str, Key | None]) -> None:
        entries = sorted(
            (_size(value), student) for student, key in keys.items() if key for value in key.values
        )
        self.sizes = [size for size, _ in entries]
        self.students = [student for _, student in entries]

    def near(self, value: Any) -> list[str]:
        size = _size(value)
        low, high = (bisect(self.sizes, size * (1 + step)) for step in (-_NEAR, _NEAR))
        return self.students[low:high] if high - low <= _MOST_NEIGHBOURS else []


class CopyFinder:
    def __init__(self, issued: Mapping[str, Mapping[str, Issued]]) -> None:
        self._issued = issued
        self._indexes: dict[Name, _Index] = {}

    def find(self, sheet: str, parts: Sequence[PartGrade]) -> Iterator[Copy]:
        """A match over the whole paper, or else one for each problem that has a match."""
        if not any(map(_is_unexplained, parts)):
            return
        answers = []
        for part in parts:
            # A stored verdict may come from a release that read more than this one does.
            with suppress(UnreadableError):
                answers += [self._read(sheet, part)] if part.read_as is not None else []
        if whole := self._match(sheet, answers):
            yield whole
            return
        for problem in dict.fromkeys(answer.part.problem for answer in answers):
            if found := self._match(sheet, [a for a in answers if a.part.problem == problem]):
                yield found

    def _key(self, student: str, name: Name) -> Key | None:
        problem, family, part = name
        issued = self._issued[student][problem]
        if issued.family == family:
            for key in issued.keys:
                if key.id == part:
                    return key
        return None

    def _read(self, sheet: str, part: PartGrade) -> _Typed:
        name = part.problem, part.family, part.part
        key = self._key(sheet, name)
        assert key
        value = key.read_answer(part.typed)
        if (
            part.status == "correct"
            or key.grader.box is not BoxType.NUMBER
            or key.grader.any_multiple
        ):
            return _Typed(part, name, value, ())
        if name not in self._indexes:
            self._indexes[name] = _Index({who: self._key(who, name) for who in self._issued})
        return _Typed(part, name, value, self._indexes[name].near(value))

    def _match(self, sheet: str, answers: Sequence[_Typed]) -> Copy | None:
        votes = Counter(other for answer in answers for other in answer.neighbours)
        for other, hits in votes.most_common(_MOST_CANDIDATES):
            if hits < min(2, sum(bool(answer.neighbours) for answer in answers)):
                break
            wrong = [a for a in answers if a.part.status != "correct" and self._fits(a, other)]
            if (
                other != sheet
                and len(wrong) >= 2
                and any(_is_unexplained(answer.part) for answer in wrong)
                and self._chance_matches(wrong) <= _FALSE_ALARMS
                and sum(self._fits(answer, other) for answer in answers) >= 0.75 * len(answers)
            ):
                return Copy(other, [answer.part for answer in wrong])
        return None

    def _fits(self, answer: _Typed, other: str) -> bool:
        key = self._key(other, answer.name)
        return key is not None and any_match(key.grader, [answer.value], key.values)

    def _chance_matches(self, wrong: Sequence[_Typed]) -> float:
        """How many students' keys these answers would fit by luck, were the parts independent."""
        return len(self._issued) * _LEAST_CHANCE ** len(wrong)


def _is_unexplained(part: PartGrade) -> bool:
    return part.undiagnosed or (part.status == "incorrect" and part.mistake is None)


def _size(value: Any) -> float:
    """One number for a whole answer. The uneven weights keep [1, 2] apart from [2, 1]."""
    return float(sum(abs(entry) * 2.3 ** (place % 9) for place, entry in enumerate(leaves(value))))
