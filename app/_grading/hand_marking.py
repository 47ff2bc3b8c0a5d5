"""One person's mark for one part: rubric items, a score and a comment. Several may mark at once."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from pencilml._grading.confirming import StaleError
from pencilml._grading.decisions import MOST_REASON, judge
from pencilml._grading.marks_file import read_score
from pencilml._grading.model import quoted
from pencilml._grading.work import Part, Work, load_work
from pencilml._quiz import BuiltQuiz, Quiz
from pencilml._quiz.own import RubricItem
from pencilml._storage.quiz import Judgement, Sitting
from pencilml._tables import Cell
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line


class Mark(NamedTuple):
    """As it is typed. An empty one leaves the part to the marker, or pending."""

    items: Sequence[str] | None = None
    """The ids of the rubric items that apply, which may be none of them."""
    score: str = ""
    """In place of the items' sum."""
    comment: str = ""


def rubric_of(quiz: Quiz, work: Work, part: Part) -> tuple[RubricItem, ...]:
    written = quiz.problem(part[0]).written
    return written.rubric if written and work.key(part).is_written else ()


def mark_of(quiz: Quiz, work: Work, part: Part) -> Mark:
    if not (judgement := work.overrides.get(part)):
        return Mark()
    worth, score = work.worth(quiz, part), judgement.score
    typed = "" if score is None else f"{score * worth / (judgement.max or 1):.10g}"
    return Mark(judgement.rubric, typed, judgement.reason)


def version_of(quiz: Quiz, work: Work, part: Part) -> str:
    """Of all that a person sees of the answer and its mark. Undoing a change brings it back."""
    answer = work.answers.get(part)
    facts = work.draws[part[0]].number, work.worth(quiz, part), mark_of(quiz, work, part)
    return sha256(repr((facts, answer and (answer.text, answer.file))).encode()).hexdigest()[:16]


def mark_part(
    built: BuiltQuiz, sitting: Sitting, part: Part, mark: Mark, version: str, who: str
) -> tuple[Mark, Work]:
    """Returns the mark that it replaces, and the work as it is now."""
    with built.writing():
        quiz, work = built.quiz, load_work(built, sitting, problem=part[0])
        label = work.label_of(part)
        if not label:
            raise StaleError("this part is no longer on the student's paper.")
        old, new = work.overrides.get(part), _judgement(built, work, part, mark)
        # The same mark again is a save whose reply was lost.
        if new != old and version != version_of(quiz, work, part):
            by = f" Its mark is by {old.who}." if old and old.who else ""
            raise StaleError(f"this answer or its mark has changed since you opened it.{by}")
        judge(built, work, label, new, "mark", place=f"by {who}", who=who)
    others = {other: judged for other, judged in work.overrides.items() if other != part}
    return mark_of(quiz, work, part), work._replace(overrides=others | ({part: new} if new else {}))


def _judgement(built: BuiltQuiz, work: Work, part: Part, mark: Mark) -> Judgement | None:
    worth, typed = work.worth(built.quiz, part), mark.score.strip()
    known = [item.id for item in rubric_of(built.quiz, work, part)]
    if not set(mark.items or ()) <= set(known):
        raise StaleError("an item has just been taken out of the rubric.")
    if len(mark.comment) > MOST_REASON:
        raise PencilMLError(f"a comment holds at most {MOST_REASON:,} characters. Shorten it.")
    try:
        score = read_score(Cell(typed), worth) if typed else None
    except ValueError as fault:
        raise PencilMLError(f"{quoted(typed)} {fault}.") from None
    items = None if mark.items is None else tuple(sorted(set(mark.items)))
    new = Judgement(score, worth, one_line(mark.comment), work.typed(part), items)
    return new if new.is_scored or new.reason else None
