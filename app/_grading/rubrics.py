"""Change a rubric while marking. Marks name its items, so every score follows at once."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from pencilml._grading.confirming import StaleError
from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import counted, quoted
from pencilml._grading.settings import differences
from pencilml._quiz import ProblemSpec
from pencilml._quiz.own import OwnQuestion, RubricItem, item_id
from pencilml._quiz.own_issued import written_part
from pencilml._quiz.own_reading import QUESTION_KEYS
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line


class TypedItem(NamedTuple):
    id: str
    """Empty for a new one."""
    points: str
    text: str


def rubric_version(rubric: Sequence[RubricItem]) -> str:
    return sha256(repr(list(rubric)).encode()).hexdigest()[:16]


def set_rubric(
    book: Gradebook, problem: str, typed: Sequence[TypedItem], version: str, who: str
) -> None:
    """An item without points or text is left out. One that some mark names cannot be."""
    old = book.quiz
    spec = old.problem(problem)
    assert spec.written
    rubric = tuple(_read([item for item in typed if (item.points + item.text).strip()]))
    if rubric == spec.written.rubric:
        return
    if version != rubric_version(spec.written.rubric):
        raise StaleError("somebody has just changed this rubric.")
    problems = (_with(each, rubric) if each is spec else each for each in old.problems)
    new = replace(old, problems=tuple(problems))
    with book.revising():
        _check_unused(book, spec, spec.written, {item.id for item in rubric})
        book.save_quiz(new, book.source)
        for name, before, after in differences(old, new):
            book.store.results.record("setting", "", "", before, after, f"{name} (by {who})")


def as_toml(rubric: Sequence[RubricItem]) -> str:
    lines = (
        f"    {{ points = {item.points:g}, text = {json.dumps(item.text, ensure_ascii=False)} }},"
        for item in rubric
    )
    return "\n".join(["rubric = [", *lines, "]"])


def _read(typed: Sequence[TypedItem]) -> Iterator[RubricItem]:
    tables = [
        {"points": points.replace("−", "-").strip().removeprefix("+"), "text": one_line(text)}
        for _, points, text in typed
    ]
    for number, table in enumerate(tables, 1):
        if not all(table.values()):
            raise PencilMLError(f"item {number} needs both points and a text. Or empty both.")
    try:
        read = QUESTION_KEYS["rubric"](tables)
    except ValueError as error:
        raise PencilMLError(f"the rubric: {str(error).rstrip('.')}.") from None
    taken = {item.id for item in typed}
    for (id, _, _), item in zip(typed, read, strict=True):
        # Unlike the id of any item that the quiz file may gain.
        fresh = item_id(f"desk {item.text}")
        while fresh in taken:
            fresh = item_id(fresh)
        taken.add(fresh)
        yield replace(item, id=id or fresh)


def _with(spec: ProblemSpec, rubric: tuple[RubricItem, ...]) -> ProblemSpec:
    if spec.working:
        return replace(spec, working=spec.working.edited_at_desk(rubric))
    return replace(spec, question=spec.question and spec.question.edited_at_desk(rubric))


def _check_unused(book: Gradebook, spec: ProblemSpec, own: OwnQuestion, kept: set[str]) -> None:
    answers = book.store.worklists.written_answers(spec.id, written_part(spec))
    for item in (item for item in own.rubric if item.id not in kept):
        if uses := sum(item.id in answer.items for answer in answers):
            raise PencilMLError(
                f"{quoted(item.text)} applies to {counted(uses, 'answer')}, so it cannot be "
                "removed. Give it 0 points, or take it off those answers first."
            )
