"""What building again may change in a folder whose papers may have been handed out."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from pencilml._quiz.built import BuiltQuiz
from pencilml._quiz.folder import MARKS, RESPONSES, holds_answers, holds_marks
from pencilml._quiz.spec import ProblemSpec, Quiz
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.generator.keys import Key
from pencilml.generator.writing import USUAL_TOLERANCE
from pencilml.grader import UnreadableError


def check_changes(
    built: BuiltQuiz, quiz: Quiz, path: Path, reissue: Collection[str], reword: Collection[str]
) -> None:
    """Refuse whatever would change an issued problem without being asked for by name."""
    _check_same_quiz(built, quiz, path)
    now = {spec.id: spec for spec in quiz.problems}
    known = [*now, *(spec.id for spec in built.quiz.problems)]
    for name in reissue:
        if name not in known:
            raise PencilMLError(f"there is no problem '{name}' to reissue. {suggest(name, known)}")
    rewordable = [old.id for old in built.quiz.problems if _is_rewording(old, now.get(old.id))]
    for name in reword:
        if name not in rewordable:
            raise PencilMLError(
                f"'{name}' cannot be reworded. That is for an issued problem that still asks the "
                "same, with its options in the same order. Otherwise use --reissue."
            )
    refused = {}
    for old in (old for old in built.quiz.problems if old.id not in reword):
        if old.id not in now:
            refused[old.id] = "is no longer in the file"
        elif changed := old.differences(now[old.id]):
            refused[old.id] = f"has changed its {' and '.join(changed)}"
    if unasked := [name for name in refused if name not in reissue]:
        faults = "; ".join(f"problem '{name}' {refused[name]}" for name in unasked)
        flags = " ".join(f'--reissue "{n}"' if " " in n else f"--reissue {n}" for n in unasked)
        hints = (
            f". If '{name}' still asks the same, --reword {name} keeps its answers and marks"
            for name in unasked
            if name in rewordable
        )
        raise PencilMLError(
            f"{path}: {faults}. {built.folder} holds sheets that were issued without this change, "
            "and students may have them, so nothing was changed. Undo the edit, choose another "
            f"--out for a different quiz, or replace those sheets by adding {flags}{''.join(hints)}"
        )
    if (moves := _moves(built.quiz, quiz)) and holds_answers(built):
        raise PencilMLError(
            f"{built.folder / RESPONSES} holds answers under the printed labels, but in {path} "
            f"{moves}. Keep the order and add new problems at the end, or move that workbook away."
        )
    if moves and holds_marks(built):
        raise PencilMLError(
            f"{built.folder / MARKS} holds marks under the printed labels, but in {path} "
            f"{moves}. Keep the order and add new problems at the end, or move that table away."
        )


def _is_rewording(old: ProblemSpec, new: ProblemSpec | None) -> bool:
    if not (old.question and new and new.question):
        return new is not None and not old.differences(new)
    return old.question.can_be_reworded_as(new.question)


def following(old: Quiz, new: Quiz, reissue: Collection[str], warn: Callable[[str], None]) -> Quiz:
    """The file's quiz, with what was settled when its questions were issued."""
    issued = {spec.id: spec for spec in old.problems if spec.id not in reissue}
    problems = tuple(spec.following(issued.get(spec.id, spec)) for spec in new.problems)
    for spec, written in zip(problems, new.problems, strict=True):
        if (
            spec.question
            and written.question
            and spec.question.select_all < written.question.select_all
        ):
            warn(
                f"'{spec.id}' was issued as a choice of one, so any of its right options earns "
                f"full marks. To ask for all of them, add --reissue {spec.id}"
            )
        if bool(spec.working) != bool(issued.get(spec.id, spec).working):
            warn(f"'{spec.id}' has gained or lost its part for working. Print every sheet again.")
    return replace(new, problems=problems)


def _check_same_quiz(built: BuiltQuiz, quiz: Quiz, path: Path) -> None:
    source = built.source
    if quiz.title != built.quiz.title and source.is_file() and not source.samefile(path):
        raise PencilMLError(
            f"{built.folder} holds another quiz, '{built.quiz.title}' from {source}. "
            "Choose another --out."
        )
    if quiz.secret not in (None, built.secret):
        raise PencilMLError(
            f"{path}: 'secret' is not the one that {built.folder} was built with, so every issued "
            "problem would change. Undo the edit, or choose another --out."
        )


def _moves(old: Quiz, new: Quiz) -> str:
    """The numbers that now stand for another problem, or for none."""
    numbers = {spec.id: number for number, spec in enumerate(new.problems, 1)}
    return ", ".join(
        f"problem {number} ({spec.id}) becomes {numbers[spec.id]}"
        for number, spec in enumerate(old.problems, 1)
        if numbers.get(spec.id, number) != number
    )


def withdraw(built: BuiltQuiz, problems: Collection[str], warn: Callable[[str], None]) -> None:
    if not problems:
        return
    store = built.store
    backup, answered = (
        store.back_up("before-reissue-{}.sqlite"),
        store.responses.problems_with_any(),
    )
    for problem in problems:
        store.papers.withdraw(problem)
        voided = sorted(ids for ids in store.judgements.voided() if ids[0] == problem)
        for ids in voided:
            store.judgements.set_voided(*ids, voided=False)
            store.results.record("unvoid", note=".".join(ids))
        warn(
            f"the old problem '{problem}' is withdrawn: print every sheet again. "
            + "Its stored answers no longer count, so grade again. " * (problem in answered)
            + "Nothing of it is voided any more. " * bool(voided)
            + f"The quiz as it was, with any answers, is kept in {backup}."
        )
    store.printouts.outdate_papers()


def adopt(built: BuiltQuiz, quiz: Quiz, path: Path, warn: Callable[[str], None]) -> None:
    """Make this the folder's quiz, saying what sheets printed earlier now get wrong."""
    old = built.quiz
    if moves := _moves(old, quiz):
        built.store.papers.add_order([spec.id for spec in old.problems])
        warn(
            f"the labels have moved: {moves}. Print every sheet again. If the earlier sheets were "
            "handed out, put the problems back in their order and build again before you grade."
        )
    issued = {spec.id: min(spec.tolerance or 1, USUAL_TOLERANCE) for spec in old.problems}
    for spec in quiz.problems:
        if spec.tolerance and spec.tolerance < issued.get(spec.id, 0):
            warn(
                f"the tolerance of '{spec.id}' is now tighter than its issued text asks for. "
                f"For sheets that state it, add --reissue {spec.id}"
            )
    notations = {spec.id: spec.notation for spec in old.problems}
    if renamed := [s for s in quiz.problems if notations.get(s.id, s.notation) != s.notation]:
        _check_readings(built, renamed, path)
        warn(
            "the notation has changed, and answers are read in the new one. Print every sheet "
            "again. If the earlier sheets were handed out, undo the edit and build again."
        )
    built.save_quiz(quiz, path.resolve())


def _check_readings(built: BuiltQuiz, renamed: Sequence[ProblemSpec], path: Path) -> None:
    """A new notation may make an answer readable, but not give it another meaning."""
    responses = built.store.responses
    real = [source for source in responses.counted_imports() if source.way != "trial"]
    for sitting in built.sittings if real else ():
        draws = built.draws(sitting)
        typed = {(r.draw, r.part): r.text for r in responses.of(sitting.number, real) if r.text}
        for spec in (spec for spec in renamed if spec.id in draws):
            for key in built.problem(draws[spec.id]).keys:
                text = "" if key.is_written else typed.get((draws[spec.id].number, key.id), "")
                before = text and _reading(key, text)
                if before and before != _reading(replace(key, notation=spec.notation), text):
                    raise PencilMLError(
                        f"{path}: the stored answer of {sitting.id} to {spec.id}.{key.id} is in "
                        "the notation that their sheet had, and the new one would misread it. "
                        f"Nothing was changed. Undo the edit, or add --reissue {spec.id}"
                    )


def _reading(key: Key, text: str) -> str | None:
    try:
        return key.preview(text)
    except UnreadableError:
        return None
