"""Classical item analysis: how hard each part was, and whom it told apart."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import correlation, fmean
from string import ascii_lowercase
from typing import NamedTuple

from pencilml._grading.model import Grade, PartGrade
from pencilml._quiz import ProblemSpec
from pencilml.generator.marks import is_option_letter

GROUP_SHARE = 0.27
"""The strong and the weak group each hold this share of the class (Kelley's choice)."""
FEWEST_TO_COMPARE = 5
_FEWEST_IN_GROUP = 3

Question = tuple[str, str, str | int]
"""A problem and family, with a part's id or else the options that it offers."""


class Attempt(NamedTuple):
    part: PartGrade
    share: float
    """Of this part's marks."""
    rest: float
    """The student's share of the marks for all other parts."""


class Item(NamedTuple):
    """One part of the quiz. The shares run from 0 to 1, and None is undefined."""

    example: PartGrade
    labels: str
    """All that it was printed under. Draws of one family can differ in their parts."""
    statuses: Counter[str]
    difficulty: float | None = None
    """The mean share of the marks: the higher, the easier."""
    discrimination: float | None = None
    """Pearson's correlation of the part with the rest of the paper."""
    strong: float | None = None
    weak: float | None = None
    alarm: bool = False

    @property
    def students(self) -> int:
        return self.statuses.total()


class Common(NamedTuple):
    """A mistake at one part, and how many of those who had the part made it."""

    example: PartGrade
    labels: str
    students: int
    share: float


class Options(NamedTuple):
    label: str
    problem: str
    rows: list[tuple[str, bool, int]]
    """Each option's text, whether it is right, and how many students chose it."""


def analyse(grades: Iterable[Grade]) -> list[Item]:
    """Every part's statistics, over the students who have a grade. Pending parts are in none."""
    attempts: defaultdict[tuple[str, str, str], list[Attempt]] = defaultdict(list)
    for grade in grades:
        if grade.score is None:
            continue
        most = marked_so_far(grade)
        for part in grade.parts:
            share = _share(part.score, part.max)
            rest = _share(grade.score - part.score, most - part.max)
            attempts[part.problem, part.family, part.part].append(Attempt(part, share, rest))
    items = map(_item, attempts.values())
    return sorted(items, key=lambda item: _printed_order(item.example))


def marked_so_far(grade: Grade) -> float:
    """The most that it could be, without its pending parts."""
    return sum(part.max for part in grade.parts if not part.is_pending)


def option_counts(problems: Iterable[ProblemSpec], grades: Sequence[Grade]) -> list[Options]:
    """By what each option says, since its letter differs from paper to paper."""
    found = []
    for number, spec in enumerate(problems, 1):
        if (own := spec.question) and own.options:
            parts = (part for grade in grades for part in grade.parts if part.problem == spec.id)
            counts = Counter(at for part in parts for at in part.chosen)
            rows = [(text, at in own.correct, counts[at]) for at, text in enumerate(own.options)]
            found.append(Options(str(number), spec.id, rows))
    return found


def _printed_order(part: PartGrade) -> tuple[int, str, int, str]:
    return int(part.label.rstrip(ascii_lowercase)), part.family, len(part.label), part.label


def _labelled(parts: Iterable[PartGrade]) -> tuple[PartGrade, str]:
    """The one that is printed first, and the labels of them all."""
    by_label = sorted({part.label: part for part in parts}.values(), key=_printed_order)
    return by_label[0], ", ".join(part.label for part in by_label)


def commonest_mistakes(grades: Iterable[Grade]) -> list[Common]:
    asked: Counter[Question] = Counter()
    made: defaultdict[tuple[Question, str], list[PartGrade]] = defaultdict(list)
    for part in (part for grade in grades if not grade.is_missing for part in grade.parts):
        by_place = part.problem, part.family, part.part
        by_options = part.problem, part.family, part.offered
        asked.update((by_place, by_options))
        if part.mistake and is_option_letter(part.mistake):
            made[by_options, part.diagnosis].append(part)
        elif part.mistake:
            made[by_place, part.mistake].append(part)
    found = [
        Common(*_labelled(same), len(same), len(same) / asked[question])
        for (question, _), same in made.items()
    ]
    return sorted(found, key=lambda common: (-common.students, _printed_order(common.example)))


def pooled(grades: Iterable[Grade]) -> set[str]:
    """The problems that are of one family for some students and of another for others."""
    drawn = {(part.problem, part.family) for grade in grades for part in grade.parts}
    return {problem for problem, n in Counter(problem for problem, _ in drawn).items() if n > 1}


def _share(score: float, most: float) -> float:
    # Rounded, so that equal totals reached by different sums are equal.
    return round(score / most, 6) if most > 1e-5 else 0.0


def _item(attempts: Sequence[Attempt]) -> Item:
    example, labels = _labelled(attempt.part for attempt in attempts)
    item = Item(example, labels, Counter(attempt.part.status for attempt in attempts))
    attempts = [attempt for attempt in attempts if not attempt.part.is_pending]
    if not (example.max and attempts):
        return item
    shares, rests = [a.share for a in attempts], [a.rest for a in attempts]
    item = item._replace(difficulty=fmean(shares))
    if len(attempts) < FEWEST_TO_COMPARE:
        return item
    varies = len(set(shares)) > 1 and len(set(rests)) > 1
    discrimination = correlation(shares, rests) if varies else None
    # Students who tie at a group's edge all belong to it, so the roster's order cannot matter.
    size, ranked = max(_FEWEST_IN_GROUP, round(GROUP_SHARE * len(attempts))), sorted(rests)
    strong = fmean(a.share for a in attempts if a.rest >= ranked[-size])
    weak = fmean(a.share for a in attempts if a.rest <= ranked[size - 1])
    fails_the_strong = strong < 0.5 and fmean(ranked[-size:]) - strong >= 0.3
    is_backwards = (discrimination or 0) < -2 / math.sqrt(len(attempts)) and weak - strong >= 0.2
    alarm = fails_the_strong or is_backwards
    return item._replace(discrimination=discrimination, strong=strong, weak=weak, alarm=alarm)
