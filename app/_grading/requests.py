"""Regrade requests. One is open, and on the review list, until somebody replies."""

from collections.abc import Iterator, Sequence

from pencilml._grading.confirming import StaleError
from pencilml._grading.decisions import MOST_REASON, find_part
from pencilml._grading.model import ReviewItem, quoted
from pencilml._quiz import BuiltQuiz, labels_of
from pencilml._storage.quiz import RegradeRequest, Sitting
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line


def file_request(built: BuiltQuiz, sitting: Sitting, name: str, text: str, who: str) -> int:
    """`name` is a label on the student's sheet, or PROBLEM.PART. Returns the request's number.

    A part has one open request at most, and the same one sent twice is stored once.
    """
    store = built.store
    if not (text := _checked(text, "request")):
        raise PencilMLError("say what should be looked at again, and why.")
    with built.writing():
        label, part = find_part([labels_of(built.issued(sitting))], name)
        for old in store.requests.of(sitting.number):
            if (old.problem, old.part) == part and old.reply is None:
                if old.text == text:
                    return old.number
                raise PencilMLError(f"{label} already has a request, which waits for its reply.")
        store.results.record("request", sitting.id, label, note=text)
        return store.requests.add(sitting.number, *part, text, who)


def answer_request(built: BuiltQuiz, number: int, reply: str, seen: str, who: str) -> None:
    """`seen` is the reply that the person saw, if any. An empty reply opens the request again."""
    store, reply = built.store, _checked(reply, "reply")
    with built.writing():
        request = store.requests.numbered(number)
        sitting = request and store.sittings.numbered(request.sitting)
        if not (request and sitting):
            raise PencilMLError("there is no such request.")
        if reply == (request.reply or ""):
            return
        if seen != (request.reply or ""):
            raise StaleError(f"{request.replied_by} has just replied to this request.")
        store.judgements.reply(sitting.number, number, reply or None, who)
        note = f"{reply or 'removed'} (by {who})"
        store.results.record("reply", sitting.id, label_of(built, sitting, request), note=note)


def label_of(built: BuiltQuiz, sitting: Sitting, request: RegradeRequest) -> str:
    """Empty if the part has been withdrawn since."""
    labels = {part: label for label, part in labels_of(built.issued(sitting)).items()}
    return labels.get((request.problem, request.part), "")


def open_requests(built: BuiltQuiz, graded: Sequence[Sitting]) -> Iterator[ReviewItem]:
    with built.reading():
        requests = built.store.requests.open()
    sittings = {sitting.number: sitting for sitting in graded}
    for request in requests:
        if sitting := sittings.get(request.sitting):
            message = f"A regrade request has no reply: {quoted(request.text, 200)}"
            about = sitting.id, label_of(built, sitting, request), ""
            action = "Reply at 'pencilml desk'."
            yield ReviewItem("regrade-request", *about, message, action, str(request.number))


def _checked(text: str, what: str) -> str:
    if len(text) > MOST_REASON:
        raise PencilMLError(f"a {what} holds at most {MOST_REASON:,} characters. Shorten it.")
    return one_line(text).strip()
