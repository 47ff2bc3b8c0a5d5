"""From stored answers to grades: verdicts first, then points, overrides and voided parts."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import product
from typing import Any, NamedTuple

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.ledger import PROVISIONAL, Answer, Score, Verdict
from pencilml._grading.model import Grade, PartGrade, out_of, tidy
from pencilml._quiz import ProblemSpec
from pencilml._tables import Student

_CONVERSIONS = {
    "date": "A spreadsheet turned this answer into a date.",
    "time": "A spreadsheet turned this answer into a time.",
    "error": "A spreadsheet left an error in place of this answer.",
    "formula": "This is a spreadsheet's formula, saved without its value.",
}
_DASHES = ("-", "–", "—")
"""A cell that says outright that the part was not answered."""
_BLANK = Verdict("", "blank", 0, None, None, "", False)


class Change(NamedTuple):
    """A grade that differs from the last run's. None is no grade."""

    grade: Grade
    before: Score | None
    parts: list[tuple[str, Score, Score]]
    """Labels with their old and new scores."""

    @property
    def old(self) -> str:
        return out_of(*self.before) if self.before else "no grade"

    @property
    def new(self) -> str:
        return out_of(self.grade.score, self.grade.max)

    @property
    def details(self) -> str:
        return ", ".join(f"{label} {out_of(*a)} → {out_of(*b)}" for label, a, b in self.parts)

    def to_dict(self) -> dict[str, Any]:
        score, most = self.grade.score, self.grade.max
        return {
            "id": self.grade.id,
            "before": self.before and self.before._asdict(),
            "after": None if score is None else Score(score, most)._asdict(),
            "labels": [label for label, _, _ in self.parts],
        }


def grade_students(book: Gradebook, students: Sequence[Student]) -> list[Grade]:
    """Problem by problem, which is quicker than student by student."""
    labels = {s.id: {part: label for label, part in book.labels[s.id].items()} for s in students}
    parts: dict[str, list[PartGrade]] = {student.id: [] for student in students}
    for spec, student in product(book.quiz.problems, parts):
        parts[student] += _parts(book, student, spec, labels[student])
    return [Grade(student.id, student.name, tuple(parts[student.id])) for student in students]


def _parts(
    book: Gradebook, student: str, spec: ProblemSpec, labels: Mapping[tuple[str, str], str]
) -> Iterator[PartGrade]:
    ledger, issued = book.ledger, book.issued[student][spec.id]
    found = ((key.id, ledger.answers.get((student, spec.id, key.id))) for key in issued.keys)
    answers = {name: answer for name, answer in found if answer and answer.text}
    verdicts = _verdicts(book, student, spec, answers) if answers else {}
    if not answers:
        for key in issued.keys:
            ledger.verdicts.pop((student, spec.id, key.id), None)
    for key, points in zip(issued.keys, issued.points(spec.points), strict=True):
        verdict = verdicts.get(key.id, _BLANK)
        override = ledger.overrides.get((student, spec.id, key.id))
        voided = (spec.id, key.id) in ledger.voids
        worth = 0 if voided else points
        share = override.score / override.max if override else verdict.share
        yield PartGrade(
            problem=spec.id,
            part=key.id,
            label=labels[spec.id, key.id],
            family=issued.family,
            status=verdict.status,
            score=tidy(share * worth),
            max=worth,
            typed=answers[key.id].text if key.id in answers else "",
            read_as=verdict.read_as,
            mistake=verdict.mistake,
            feedback=verdict.feedback,
            undiagnosed=bool(verdict.undiagnosed),
            voided=voided,
            override=override.reason if override else None,
        )


def _verdicts(
    book: Gradebook, student: str, spec: ProblemSpec, answers: Mapping[str, Answer]
) -> dict[str, Verdict]:
    """The stored verdicts while their basis stands, so that an upgrade changes no grade."""
    issued, stored, shares = book.issued[student][spec.id], book.ledger.verdicts, book.quiz.shares
    # Every stored verdict would be marked again if this recipe changed.
    cells = [[name, answer.text, answer.flag] for name, answer in answers.items()]
    facts = json.dumps([cells, spec.tolerance, shares.diagnosed, shares.undiagnosed])
    basis = sha256(facts.encode()).hexdigest()[:16]
    slots = {key.id: (student, spec.id, key.id) for key in issued.keys}
    if any(stored.get(slot, _BLANK).basis != basis for slot in slots.values()):
        typed = {name: a.text for name, a in answers.items() if not (a.flag or a.text in _DASHES)}
        issued = replace(issued)  # A copy, so that thousands of graphs are not kept.
        marks = issued.mark(typed, shares, spec.tolerance).parts
        if any(m.status == "incorrect" for m in marks) and not issued.has_its_steps:
            basis = PROVISIONAL
        for mark in marks:
            told = mark.read_as, mark.mistake, mark.feedback, mark.undiagnosed
            verdict = Verdict(basis, mark.status, mark.score / mark.max, *told)
            if mark.id in answers and (flag := answers[mark.id].flag):
                verdict = verdict._replace(status="invalid", feedback=_CONVERSIONS[flag])
            stored[slots[mark.id]] = verdict
    return {name: stored[slot] for name, slot in slots.items()}


def record_changes(book: Gradebook, grades: list[Grade]) -> list[Change]:
    """Make these the last grades, and say how they differ from the ones before."""
    scores, changes = book.ledger.scores, []
    earlier: defaultdict[str, dict[tuple[str, str], Score]] = defaultdict(dict)
    for (student, problem, name), score in scores.items():
        earlier[student][problem, name] = score
    scores.clear()
    for grade in grades:
        old, parts = earlier[grade.id], () if grade.is_missing else grade.parts
        new = {(part.problem, part.part): Score(part.score, part.max) for part in parts}
        scores.update({(grade.id, *name): score for name, score in new.items()})
        if new == old:
            continue
        pairs = zip(parts, new.items(), strict=True)
        moved = [(p.label, old[n], now) for p, (n, now) in pairs if old.get(n, now) != now]
        total = Score(*(tidy(sum(c)) for c in zip(*old.values(), strict=True))) if old else None
        changes.append(change := Change(grade, total, moved))
        book.ledger.record("grade", grade.id, "", change.old, change.new, change.details)
    return changes
