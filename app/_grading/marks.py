"""From a student's answers to their grade: verdicts, then points, overrides and voided parts."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from hashlib import sha256
from itertools import product
from typing import NamedTuple
from zlib import crc32

from pencilml._grading import conversions
from pencilml._grading.model import Grade, PartGrade, tidy
from pencilml._grading.rounds import Round
from pencilml._grading.work import DASHES, Part, Work, load_work
from pencilml._quiz import BuiltQuiz, Issued, ProblemSpec, Quiz
from pencilml._quiz.own import RubricItem
from pencilml._storage.quiz import Judgement, Response, Sitting, Verdict
from pencilml._storage.quiz.results import Verdicts
from pencilml.generator.keys import Key
from pencilml.generator.marking import PartMark
from pencilml.render.form import fields

_BLANK = Verdict("blank", 0, None, None, "", False)


class Marked(NamedTuple):
    work: Work
    grade: Grade
    without_steps: Set[str]
    """The families that were not there to give follow-through marks."""


class _Best(NamedTuple):
    """Of one part's answers, the one that earns most."""

    answer: Response | None = None
    verdict: Verdict = _BLANK
    on_time: float = 0
    """The greatest share that was earned by the due time."""
    last: Verdict | None = None
    """If a later answer earned less."""

    def after(self, answer: Response, verdict: Verdict, *, is_late: bool) -> "_Best":
        on_time = self.on_time if is_late else max(self.on_time, verdict.share)
        if verdict.share < self.verdict.share:
            return self._replace(on_time=on_time, last=verdict)
        return _Best(answer, verdict, on_time)


def mark_students(
    built: BuiltQuiz,
    sittings: Sequence[Sitting],
    narrowed: Callable[[Work], Work] = lambda work: work,
    problem: str | None = None,
) -> list[Marked]:
    """Nothing of the rest of the class is read. New verdicts are stored.

    `narrowed` can leave out what a student may not learn of yet. With a `problem`, the grade has
    only its parts.
    """
    store = built.store
    with built.reading():
        voided, sources = store.judgements.voided(), store.responses.counted_imports()
        works = [narrowed(load_work(built, sitting, sources, problem)) for sitting in sittings]
        markers = [_Marker(w, store.results.verdicts(w.sitting.number), voided) for w in works]
    # Problem by problem, which is quicker than student by student.
    specs = [spec for spec in built.quiz.problems if problem in (None, spec.id)]
    for spec, marker in product(specs, markers):
        marker.mark(built.quiz, spec)
    if any(marker.new for marker in markers):
        with built.writing():
            for sitting, marker in zip(sittings, markers, strict=True):
                store.results.add_verdicts(sitting.number, marker.new)
    return [marker.marked() for marker in markers]


class _Marker:
    def __init__(self, work: Work, stored: Verdicts, voided: Set[Part]) -> None:
        self._work, self._stored, self._voided = work, stored, voided
        self._labels = {part: label for label, part in work.labels.items()}
        self._parts: list[PartGrade] = []
        self._without_steps: set[str] = set()
        self.new: Verdicts = {}

    def marked(self) -> Marked:
        student = self._work.student
        grade = Grade(student.id, student.name, tuple(self._parts))
        return Marked(self._work, grade, self._without_steps)

    def mark(self, quiz: Quiz, spec: ProblemSpec) -> None:
        work, best = self._work, defaultdict[str, _Best](_Best)
        keys = [key for key in work.issued[spec.id].keys if not key.is_written]
        found = ((key.id, work.answers.get((spec.id, key.id))) for key in keys)
        # What came another way after a part's online answers stands over them all.
        fixed = {name: given for name, given in found if given and given.text and not given.act}
        for moment in work.rounds.get(spec.id) or [Round({})]:
            merged = {**moment.answers, **fixed}
            answers = {key.id: merged[key.id] for key in keys if key.id in merged}
            verdicts = self._verdicts(quiz, spec, answers) if answers else {}
            for key in keys:
                if answer := answers.get(key.id):
                    verdict = _doubted(verdicts[key.id], key, answer)
                    is_late = moment.is_late and key.id not in fixed
                    best[key.id] = best[key.id].after(answer, verdict, is_late=is_late)
        self._parts += self._scored(quiz, spec, best)

    def _scored(
        self, quiz: Quiz, spec: ProblemSpec, bests: Mapping[str, _Best]
    ) -> Iterator[PartGrade]:
        issued = self._work.issued[spec.id]
        for key, points in zip(issued.keys, issued.points(quiz.worth(spec)), strict=True):
            part = spec.id, key.id
            best = bests[key.id]
            answer = self._work.answers.get(part) if key.is_written else best.answer
            judgement, voided = self._work.overrides.get(part), part in self._voided
            override = judgement if judgement and judgement.is_scored else None
            is_unread = not key.is_written and self._work.is_unread(part)
            if key.is_written or is_unread:
                verdict = _BLANK._replace(status="marked" if override else "pending")
            else:
                verdict = best.verdict
            typed = answer.text if answer else ""
            if verdict.status == "invalid":
                typed, verdict = _in_its_boxes(issued, key, typed, verdict)
            worth, items = 0 if voided else points, _items(override, spec)
            share = _share(override, items, points) if override else verdict.share
            if key.is_written:
                gained_late = share * self._work.was_written_late(part)
            else:
                gained_late = 0 if override else share - best.on_time
            late = gained_late * (1 - self._work.schedule.rules.late_share)
            yield PartGrade(
                problem=spec.id,
                part=key.id,
                label=self._labels[part],
                family=issued.family,
                status=verdict.status,
                score=tidy((share - late) * worth),
                max=worth,
                typed=typed,
                read_as=verdict.read_as,
                mistake=verdict.mistake,
                feedback=verdict.feedback,
                undiagnosed=bool(verdict.undiagnosed),
                entries=verdict.entries,
                voided=voided,
                override=override.reason if override else None,
                comment=judgement.reason if judgement else "",
                rubric=items,
                is_unread=is_unread,
                late=tidy(late * worth),
                last_try=best.last,
                chosen=issued.chosen(verdict.read_as),
                offered=_offered(key),
            )

    def _verdicts(
        self, quiz: Quiz, spec: ProblemSpec, answers: Mapping[str, Response]
    ) -> dict[str, Verdict]:
        """The stored verdicts while their basis stands, so that an upgrade changes no grade."""
        draw = self._work.draws[spec.id]
        marked = draw.number, _basis(quiz, spec, answers, draw.solved_again)
        if known := self._stored.get(marked) or self.new.get(marked):
            return known
        typed = {
            name: answer.text
            for name, answer in answers.items()
            if not (conversions.lost(answer) or answer.text in DASHES)
        }
        issued = replace(self._work.issued[spec.id])  # A copy, so that its graph is not kept.
        marking = issued.mark(
            typed, quiz.shares, spec.tolerance, partial_credit=quiz.credits_entries
        )
        verdicts = {mark.id: _verdict(mark) for mark in marking.parts}
        if any(v.status == "incorrect" for v in verdicts.values()) and not issued.has_its_steps:
            self._without_steps.add(issued.family)
        else:
            self.new[marked] = verdicts
        return verdicts


def score_by_hand(quiz: Quiz, work: Work, part: Part) -> float | None:
    judgement, worth = work.overrides.get(part), work.worth(quiz, part)
    if not (judgement and judgement.is_scored):
        return None
    return tidy(worth * _share(judgement, _items(judgement, quiz.problem(part[0])), worth))


def _items(judgement: Judgement | None, spec: ProblemSpec) -> tuple[RubricItem, ...]:
    if not (judgement and judgement.rubric and spec.written):
        return ()
    return tuple(item for item in spec.written.rubric if item.id in judgement.rubric)


def _share(judgement: Judgement, items: Sequence[RubricItem], points: float) -> float:
    """Rubric items count as the rubric is now. A score keeps its proportion."""
    if judgement.score is not None:
        return judgement.score / (judgement.max or 1)
    return min(max(sum(item.points for item in items) / (points or 1), 0), 1)


def _verdict(mark: PartMark) -> Verdict:
    told = mark.read_as, mark.mistake, mark.feedback, mark.undiagnosed, mark.where
    return Verdict(mark.status, mark.score / mark.max, *told)


def _basis(quiz: Quiz, spec: ProblemSpec, answers: Mapping[str, Response], solvings: int) -> str:
    """Every stored verdict would be marked again if this recipe changed."""
    cells = [[name, answer.text, answer.flag] for name, answer in answers.items()]
    facts: list[object] = [cells, spec.tolerance, quiz.shares.diagnosed, quiz.shares.undiagnosed]
    facts += filter(None, [solvings, quiz.credits_entries and "by entry", spec.notation])
    if spec.question:
        facts += [spec.question.correct, spec.question.options]
    return sha256(json.dumps(facts).encode()).hexdigest()[:16]


def _offered(key: Key) -> int:
    named = key.options.get("aliases", {}).items()
    texts = sorted(names[0].removeprefix(f"{label}. ") for label, names in named if names)
    return crc32("\n".join(texts).encode())


def _in_its_boxes(issued: Issued, key: Key, typed: str, verdict: Verdict) -> tuple[str, Verdict]:
    """Boxes that make no answer are stored in a form that is not for people to read."""
    if not fields.is_unfinished(typed):
        return typed, verdict
    question = issued.view.questions[issued.keys.index(key)]
    feedback = fields.fault(question, typed) or verdict.feedback
    return key.as_typed(fields.shown(question, typed)), verdict._replace(feedback=feedback)


def _doubted(verdict: Verdict, key: Key, answer: Response) -> Verdict:
    """What a spreadsheet converted is not the student's mistake."""
    if verdict.share == 0 and (conversion := conversions.conversion_of(key, answer)):
        return Verdict("invalid", 0, None, None, conversion.feedback, False)
    return verdict
