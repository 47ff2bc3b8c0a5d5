"""The parts that the desk works through, in printed order, and how an address names one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from flask import abort, request, url_for

from pencilml._desk.routing import Desk
from pencilml._grading.work import Part
from pencilml._quiz.own_issued import written_part
from pencilml.generator.keys import Key
from pencilml.grader import MadeOf

_FIGURES = 4


class Question(NamedTuple):
    part: Part
    label: str
    answers: int
    waiting: int
    doubtful: int = 0


def scanned_questions(desk: Desk) -> list[Question]:
    found = {q[:2]: Question(q[:2], *q[2:]) for q in desk.store.worklists.scanned_questions()}
    return [found[part] for part in _scanned_in_order(desk) if part in found]


def scanned_after(desk: Desk, part: Part) -> Iterator[Part]:
    """The later parts that may have readings to confirm."""
    parts = _scanned_in_order(desk)
    later = parts[parts.index(part) + 1 :] if part in parts else parts
    return (each for each in later if desk.store.worklists.may_wait(*each))


def _scanned_in_order(desk: Desk) -> list[Part]:
    order = {spec.id: at for at, spec in enumerate(desk.book.quiz.problems)}
    labels, voided = desk.store.worklists.scanned_labels(), desk.store.judgements.voided()
    parts = (part for part in labels if part[0] in order and part not in voided)
    return sorted(parts, key=lambda part: (order[part[0]], len(labels[part]), labels[part], part))


def written_questions(desk: Desk) -> list[Question]:
    questions, voided = [], desk.store.judgements.voided()
    for number, spec in enumerate(desk.book.quiz.problems, 1):
        if spec.written and (part := (spec.id, written_part(spec))) not in voided:
            answers = desk.store.worklists.written_answers(*part)
            waiting = sum(not answer.is_marked for answer in answers)
            questions.append(
                Question(part, f"{number}{spec.letters(1)[-1]}", len(answers), waiting)
            )
    return questions


def address(screen: str, part: Part, **values: Any) -> str:
    """In the query, since an id may hold any character."""
    return url_for(f"desk.{screen}", problem=part[0], part=part[1], **values)


def asked_part(desk: Desk) -> Part:
    problem, part = request.args["problem"], request.args["part"]
    if not any(spec.id == problem for spec in desk.book.quiz.problems):
        abort(404)
    return problem, part


def way_back() -> str | None:
    """The screen of this desk that sent the person here."""
    back = request.args.get("back", "")
    is_own = back.startswith(url_for("desk.home")) and back[1:2] not in ("/", "\\")
    return back if is_own and back.isprintable() else None


def key_in_decimals(key: Key) -> str:
    """As papers ask for it."""
    if key.grader.made_of is MadeOf.NUMBERS:
        return key.grader.write(key.values[0], _FIGURES)
    return key.shown
