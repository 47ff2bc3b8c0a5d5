"""What a mock exam's pages send: its answers, and at last the exam itself."""

from typing import Any

from flask import Blueprint, abort, request
from werkzeug import Response

from pencilml._quiz.reading import how_read
from pencilml._web.context import context, see
from pencilml._web.working import typed_in
from pencilml.render.form import delivery, fields

routes = Blueprint("exams", __name__)


@routes.post("/outbox")
def receive() -> dict[str, Any]:
    """The contract is in render/form/static/outbox.js."""
    try:
        answers = delivery.read_sent(request.get_json())
    except ValueError as fault:
        abort(400, f"That was not carried out: {fault}.")
    receipts = zip(answers, context().tutor.receive(answers), strict=True)
    replies = [
        sent.refused(receipt) if isinstance(receipt, str) else _held(*receipt)
        for sent, receipt in receipts
    ]
    return {"answers": replies}


def _held(problem: int, name: str) -> dict[str, Any]:
    tutor = context().tutor
    part = tutor.problem(problem).part(name)
    reading = tutor.read_as(problem, name, part.draft)
    texts = fields.to_fields(part, part.draft, reading.labels)
    return delivery.held(part.slot, texts, part.draft_at, how_read(reading), bool(reading.error))


@routes.post("/problems/<int:number>/answers")
def save(number: int) -> Response:
    """From a page with no script. A field left as it was shown must not undo a newer answer."""
    tutor = context().tutor
    problem = tutor.problem(number)
    for part in problem.parts:
        typed = typed_in(part)
        is_changed = typed != request.form.get(f"was-{part.id}")
        if is_changed and not tutor.save(number, part.id, typed):
            return see("working.session", number=problem.session, late=1)
    if following := request.form.get("go", type=int):
        return see("working.problem", number=following)
    return see("working.session", number=problem.session)


@routes.post("/sessions/<int:number>/hand-in")
def hand_in(number: int) -> Response:
    """With `ask`, an exam that has blanks is not handed in, and its page asks first."""
    tutor = context().tutor
    if "ask" in request.form and tutor.unanswered(number):
        return see("working.session", number=number, confirm=1)
    tutor.hand_in(number)
    return see("working.session", number=number)
