"""A mock exam's answers before they are marked. Of two for one part, the one typed later holds."""

from collections.abc import Sequence

from pencilml._catalogue import Catalogue
from pencilml._practice import mock
from pencilml._practice.problem_state import ProblemState
from pencilml._quiz.reading import storable
from pencilml._storage.practice import NotFoundError, Records
from pencilml.grader import MAX_LENGTH
from pencilml.render.form import fields
from pencilml.render.form.delivery import Sent

TOO_LATE = "The exam was over when this was typed."
_UNKNOWN = "This history has no such exam. It may have been reset."
_TICK = 0.001


def save(db: Records, state: ProblemState, part: str, typed: str, now: float) -> bool:
    """An answer that is typed now. False if the exam is over."""
    state.key(part)
    if state.mode != "mock" or state.finished or now >= state.session["deadline"]:
        return False
    _store(db, state, part, typed, max(now, state.draft(part).at + _TICK))
    return True


def receive(
    db: Records, answers: Sequence[Sent], now: float, catalogue: Catalogue
) -> list[tuple[int, str] | str]:
    """For each answer from a browser, its problem and part, or else why it is refused.

    Nothing is at stake in practice, so the browser is believed about when an answer was typed. One
    that was in time counts however late it comes, and its problem is then marked again.
    """
    receipts: list[tuple[int, str] | str] = []
    to_mark: dict[int, float] = {}
    for sent in answers:
        try:
            state, part = _find(db, sent.slot, catalogue)
        except NotFoundError:
            receipts.append(_UNKNOWN)
            continue
        problem, ended = state.row["id"], state.session["ended"]
        if sent.at > state.draft(part).at:
            if min(sent.at, now) >= (state.session["deadline"] if ended is None else ended):
                receipts.append(TOO_LATE)
                continue
            typed = fields.to_answer(state.parts[part].question, sent.texts)
            _store(db, state, part, typed, sent.at)
            if ended is not None:
                to_mark[problem] = ended
        receipts.append((problem, part))
    for problem, ended in to_mark.items():
        mock.mark_problem(db, problem, ended, catalogue)
    return receipts


def _find(db: Records, slot: str, catalogue: Catalogue) -> tuple[ProblemState, str]:
    number = slot.partition(" ")[0]
    if number.isdecimal() and len(number) < 20:
        state = ProblemState(db, int(number), catalogue)
        for part in state.parts:
            if state.mode == "mock" and state.slot(part) == slot:
                return state, part
    raise NotFoundError(slot)


def _store(db: Records, state: ProblemState, part: str, typed: str, at: float) -> None:
    most = fields.MOST_WRITTEN if state.key(part).is_written else MAX_LENGTH
    db.save_draft(state.row["id"], part, storable(typed, most), at)
