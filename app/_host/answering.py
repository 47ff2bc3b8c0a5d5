"""What a student does with their paper. Each function is one job for a quiz's clerk."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.requests import file_request
from pencilml._grading.rounds import CLEARED
from pencilml._grading.work import load_work
from pencilml._host.boxes import Box, Held, boxes_of, problem_at
from pencilml._host.managing import give_extra_time
from pencilml._host.photos import MOST_PHOTOS
from pencilml._host.standing import Standing, Visit, standing_of
from pencilml._quiz.reading import how_read, storable
from pencilml._storage.quiz import Act, Milestone
from pencilml.generator.errors import PencilMLError
from pencilml.grader import MAX_LENGTH, UnreadableError, is_blank
from pencilml.render.form import delivery, fields
from pencilml.render.form.delivery import Sent

OVER = "The quiz was over when this reached the server."
NOT_OPEN = "This quiz is not open to you now."
_GONE = "This part is no longer on your paper. Reload the page."
MOST_SLOTS = 1000
_TICK = 0.001


class Typed(NamedTuple):
    """A part's boxes as a form without a script sends them."""

    texts: Sequence[str]
    seen: float
    """The stamp of the answer that its page came with."""


class _Paper:
    def __init__(self, book: Gradebook, visit: Visit) -> None:
        self._book, self.now, self.standing = book, visit.now, standing_of(book, visit)
        self._boxes: dict[str, Box] = {}

    def box(self, slot: str) -> Box | None:
        """As it was before this job. Only its own problem is loaded."""
        book, sitting = self._book, self.standing.sitting
        if slot not in self._boxes and (problem := problem_at(book, sitting, slot)):
            work = load_work(book, sitting, problem=problem)
            self._boxes |= {box.slot: box for box in boxes_of(work)}
        return self._boxes.get(slot)

    def open_box(self, slot: str) -> Box:
        if self.standing.phase != "working":
            raise PencilMLError(NOT_OPEN)
        if not (box := self.box(slot)):
            raise PencilMLError(_GONE)
        if why := box.why_closed(self.now, self.now):
            raise PencilMLError(why)
        return box

    def store(self, box: Box, text: str, act: Act, stamp: float) -> None:
        responses = self._book.store.responses
        responses.add(responses.online_import(), [box.response(text, act, stamp, self.now)])

    def stamp_for(self, box: Box) -> float:
        return max(self.now, box.stamp + _TICK)

    def receive(self, sent: Sent) -> dict[str, Any]:
        if not (box := self.box(sent.slot)):
            return sent.refused(_GONE)
        if sent.at <= box.stamp:
            return _receipt(box, box.held())
        text, schedule = _text_of(box, sent.texts), self.standing.schedule
        if not (self.standing.is_online and schedule.takes(sent.at, self.now)):
            was_in_time = schedule.started and schedule.started <= sent.at <= schedule.ends
            if was_in_time and not box.was_refused(sent.at):
                self.store(box, text, "refused", sent.at)
            return sent.refused(OVER + " The staff can see it." * bool(was_in_time))
        if why := box.why_closed(sent.at, self.now):
            return sent.refused(why)
        self.store(box, text, "save", sent.at)
        return _receipt(box, Held(sent.texts, sent.at, box.reading(text)))


def _text_of(box: Box, texts: Sequence[str]) -> str:
    most = fields.MOST_WRITTEN if box.key.is_written else MAX_LENGTH
    typed = fields.to_answer(box.question, [storable(text, most) for text in texts[:1000]])
    return CLEARED if is_blank(typed) else storable(typed, most)


def _receipt(box: Box, held: Held) -> dict[str, Any]:
    texts, at, reading = held
    return delivery.held(box.slot, texts, at, how_read(reading), bool(reading.error))


def receive(
    book: Gradebook, visit: Visit, answers: Sequence[Sent]
) -> tuple[Standing, list[dict[str, Any]]]:
    """From an outbox, which also sends none to learn the time."""
    if not answers:
        return standing_of(book, visit), []
    paper = _Paper(book, visit)
    if len(answers) > MOST_SLOTS:
        raise PencilMLError(f"that is past the limit of {MOST_SLOTS:,} answers at once.")
    latest = {sent.slot: sent for sent in sorted(answers, key=lambda sent: sent.at)}
    return paper.standing, list(map(paper.receive, latest.values()))


def save_form(book: Gradebook, visit: Visit, typed: Mapping[str, Typed]) -> None:
    """Boxes that were left as they were shown must not undo a newer answer from elsewhere."""
    paper = _Paper(book, visit)
    for slot, (texts, seen) in typed.items():
        if not (box := paper.box(slot)):
            raise PencilMLError(_GONE)
        text = _text_of(box, texts)
        if text not in (box.text, _text_of(box, box.held(box.text_at(seen)).texts)):
            paper.store(paper.open_box(slot), text, "save", paper.stamp_for(box))


def check(book: Gradebook, visit: Visit, sent: Sent) -> dict[str, Any]:
    """Save an answer and spend a try on it. Where none is spent, a `note` says why."""
    paper = _Paper(book, visit)
    if not paper.standing.shows_verdicts:
        raise PencilMLError("this quiz gives its verdicts after it closes.")
    if not (box := paper.box(sent.slot)):
        raise PencilMLError(_GONE)
    text = _text_of(box, sent.texts)
    note = "" if box.was_just_checked(text) else _why_unchecked(book, paper, box, sent, text)
    if note or box.was_just_checked(text):
        return {"answers": [paper.receive(sent)], "note": note}
    paper.store(box, text, "try", sent.at)
    return {"answers": [_receipt(box, Held(sent.texts, sent.at, box.reading(text)))], "note": ""}


def check_saved(book: Gradebook, visit: Visit, slot: str) -> str:
    if not (box := _Paper(book, visit).box(slot)):
        raise PencilMLError(_GONE)
    return str(check(book, visit, Sent(slot, box.held().texts, box.stamp))["note"])


def _why_unchecked(book: Gradebook, paper: _Paper, box: Box, sent: Sent, text: str) -> str:
    if paper.standing.phase != "working":
        return NOT_OPEN
    if box.key.is_written:
        return "This part is marked by a person."
    if sent.at < box.stamp:
        return "This answer was changed on another page. Look at it, and check again."
    if why := box.why_closed(sent.at, paper.now):
        return why
    why = _why_unreadable(book, box, text)
    return why and f"{why} That cost no try."


def _why_unreadable(book: Gradebook, box: Box, text: str) -> str:
    if text == CLEARED:
        return "There is no answer to check."
    # First without the key, so that no free try can tell what is right.
    if error := box.reading(text).error:
        return error
    try:
        box.key.with_tolerance(book.quiz.problem(box.part[0]).tolerance).read_answer(text)
    except UnreadableError as reason:
        return str(reason)
    return ""


def photos_after(book: Gradebook, visit: Visit, slot: str, name: str, is_added: bool) -> list[str]:
    """It stores nothing, so it can refuse a photo before its file is kept."""
    box = _Paper(book, visit).open_box(slot)
    if not box.key.is_written:
        raise PencilMLError("only a written part takes a photo.")
    names = [own for own in box.photos if own != name] + [name] * is_added
    if len(names) > MOST_PHOTOS:
        raise PencilMLError(f"a part takes at most {MOST_PHOTOS} photos. Remove one first.")
    return names


def set_photo(book: Gradebook, visit: Visit, slot: str, name: str, is_added: bool) -> None:
    names, paper = photos_after(book, visit, slot, name, is_added), _Paper(book, visit)
    if set(names) != set((box := paper.open_box(slot)).photos):
        paper.store(box, " ".join(names), "photos", visit.now)


def start(book: Gradebook, visit: Visit, extra_time: int) -> None:
    """`extra_time` is what the student has on every time limit, in percent."""
    standing = standing_of(book, visit)
    if standing.phase == "ready":
        book.store.responses.online_import()  # This ends any trial with the keys.
        book.store.timeline.add(standing.sitting.number, Milestone("start", visit.now))
        give_extra_time(book, visit, extra_time)


def hand_in(book: Gradebook, visit: Visit) -> None:
    standing = standing_of(book, visit)
    if standing.phase == "working":
        book.store.timeline.add(standing.sitting.number, Milestone("hand-in", visit.now))


def seal(book: Gradebook, visit: Visit) -> None:
    standing = standing_of(book, visit)
    if standing.can_seal:
        book.store.timeline.add(standing.sitting.number, Milestone("seal", visit.now))


def note_opening(book: Gradebook, visit: Visit) -> None:
    """The student has asked for their paper. Only a time limit needs their word to start."""
    standing = standing_of(book, visit)
    if standing.phase == "ready" and standing.schedule.limit == math.inf:
        start(book, visit, 0)
    elif standing.shows_results and not standing.schedule.saw_solutions:
        book.store.timeline.add(standing.sitting.number, Milestone("solutions", visit.now))


def ask_for_regrade(book: Gradebook, visit: Visit, label: str, text: str) -> None:
    standing = standing_of(book, visit)
    if not standing.shows_results:
        raise PencilMLError("a regrade can be asked for once the results are out.")
    file_request(book, standing.sitting, label, text, visit.student)
