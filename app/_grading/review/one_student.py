"""Review items that one student's work shows by itself."""

from collections.abc import Iterator

from pencilml._grading import conversions
from pencilml._grading.marks import Marked
from pencilml._grading.model import Grade, ReviewItem, out_of, quoted
from pencilml._grading.trials import is_key_text
from pencilml._grading.work import DASHES, Part, Work
from pencilml.grader import UnreadableError

_RETYPE = "Retype it and grade the file again, or use 'pencilml override'."
_LOOK_AGAIN = "Look at it again at 'pencilml desk', or use 'pencilml override'."


def items(student: Marked) -> Iterator[ReviewItem]:
    work, grade = student.work, student.grade
    if grade.is_missing:
        message = f"There are no answers from {quoted(grade.name or grade.id)}, and so no grade."
        action = "Grade their answers when they come, or override a part with 0 to give a zero."
        yield ReviewItem("missing-student", grade.id, "", "", message, action)
        return
    is_used = work.scanned.pages or any(a.source.way != "trial" for a in work.answers.values())
    if work.sitting.is_unused_spare and is_used:
        message = "This spare has answers, but no student."
        action = f"Say whose it is with 'pencilml assign DIR STUDENT {grade.id}'."
        yield ReviewItem("spare", grade.id, "", "", message, action)
    yield from _doubtful_answers(work, grade)
    yield from _overridden(work)
    yield from _replaced(work, grade)
    yield from _same_as_key(work)


def _doubtful_answers(work: Work, grade: Grade) -> Iterator[ReviewItem]:
    for part in grade.parts:
        is_doubtful = part.status == "invalid" or part.undiagnosed or part.mistake == "layout"
        if part.is_settled or not is_doubtful:
            continue
        answer = work.answers[part.ids]
        if part.undiagnosed:
            kind, action = (
                "half-marks",
                "Look at the working. 'pencilml override' changes the mark.",
            )
            message = (
                f"The answer {quoted(part.typed)} follows from an error that no known mistake "
                f"explains, and earned {out_of(part.score, part.max)}."
            )
        else:
            conversion = conversions.conversion_of(work.key(part.ids), answer)
            cause = "layout" if part.mistake else "unreadable"
            kind = conversion.kind if conversion else cause
            action = _LOOK_AGAIN if answer.source.way in ("scan", "online") else _RETYPE
            message = f"The answer {quoted(part.typed)} earned nothing. {part.feedback}"
        yield ReviewItem(kind, grade.id, part.label, answer.place, message, action, part.typed)


def _overridden(work: Work) -> Iterator[ReviewItem]:
    for label, part in work.labels.items() if work.overrides else ():
        override, typed = work.overrides.get(part), work.typed(part)
        # Writing that was marked on paper may be typed in afterwards.
        if not (
            override and override.is_scored and (override.seen or not work.key(part).is_written)
        ):
            continue
        if typed and typed != override.seen:
            score = "rubric" if override.score is None else out_of(override.score, override.max)
            message = (
                f"The answer {quoted(typed)} came after the override of {score}, which still sets "
                "the score."
            )
            action = "Remove it with 'pencilml override --undo', or set it again."
            place = work.answers[part].place
            yield ReviewItem("overridden", work.sitting.id, label, place, message, action, typed)


def _replaced(work: Work, grade: Grade) -> Iterator[ReviewItem]:
    parts = [p for p in grade.parts if not p.is_settled and _was_lost(work, p.ids)]
    if not parts:
        return
    both = "; ".join(
        f"{p.label} was {quoted(work.replaced[p.ids].text)} and is {quoted(p.typed)}" for p in parts
    )
    before = "; ".join(dict.fromkeys(work.replaced[part.ids].place for part in parts))
    now = "; ".join(
        dict.fromkeys(work.answers[p.ids].place for p in parts if p.ids in work.answers)
    )
    message = f"Later answers replaced those from {before}: {both}."
    action = "If the earlier ones should count, take the file back with 'pencilml grade --undo'."
    label = " ".join(part.label for part in parts)
    about = repr([(work.replaced[part.ids].text, part.typed) for part in parts])
    yield ReviewItem("replaced", grade.id, label, now, message, action, about)


def _was_lost(work: Work, part: Part) -> bool:
    """Retyping a cell that could not be read is what the review list asked for."""
    old, new = work.replaced.get(part), work.answers.get(part)
    if old is None or old.text in DASHES:
        return False
    if new is None or (new.file, new.draw) != (old.file, old.draw):
        return True
    key = work.key(part)
    try:
        key.read_answer(old.text)
    except UnreadableError:
        return False
    return conversions.is_right(key, old.text) or not conversions.conversion_of(key, old)


def _same_as_key(work: Work) -> Iterator[ReviewItem]:
    """A platform's boxes are written out as the keys are, so only a table can tell."""
    parts = [part for part in work.labels.values() if not work.key(part).is_written]
    if all(work.key(part).grader.box.is_ticked for part in parts):
        return  # A right tick can only be the key's own text.
    if all(is_key_text(work.key(part), work.typed(part)) for part in parts):
        answers = [work.answers[part] for part in parts]
        if all(answer.source.way == "table" for answer in answers):
            message = "Every answer is the key's own text, as in a copy of keys.csv."
            action = "If they are left from a trial, grade the real responses with --replace."
            yield ReviewItem("same-as-key", work.sitting.id, "", answers[0].place, message, action)
