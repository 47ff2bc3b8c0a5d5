"""A student's routes. None names a student: each is about whoever is signed in."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, abort, get_template_attribute, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from pencilml._grading.gradebook import Gradebook
from pencilml._host import answering, photos, practising, views
from pencilml._host.standing import Standing, Visit
from pencilml._host.web import limits, papers
from pencilml._host.web.context import host, page, quiz_named, see, visit_to
from pencilml._host.web.display import clock_of
from pencilml._host.web.sessions import STUDENTS, signed_in
from pencilml._quiz.reading import reading_of, storable
from pencilml.render.form import delivery, fields

MOST_PAPER_BYTES = 1_000_000
"""A form spells a character in up to nine bytes."""
_AROUND_A_PHOTO = 10_000

routes = Blueprint(STUDENTS, __name__)


def _do(name: str, job: Callable[..., Any], *arguments: Any) -> Any:
    quiz = quiz_named(name)
    return quiz.clerk.do(job, visit_to(quiz, signed_in().id), *arguments)


def _reader() -> papers.Reader:
    return papers.Reader(signed_in(), is_staff=False)


@routes.get("/quizzes")
def home() -> str:
    return papers.home_page(_reader())


@routes.get("/quizzes/<name>")
def paper(name: str) -> str:
    return papers.paper_page(_reader(), quiz_named(name), _do(name, _open))


def _open(book: Gradebook, visit: Visit) -> views.PaperView:
    answering.note_opening(book, visit)
    return views.paper_view(book, visit)


@routes.post("/quizzes/<name>/start")
def start(name: str) -> Response:
    _do(name, answering.start, signed_in().extra_time)
    return see(".paper", name=name)


@routes.post("/quizzes/<name>/outbox")
def receive(name: str) -> dict[str, Any]:
    """The contract is in render/form/static/outbox.js."""
    standing, receipts = _do(name, answering.receive, _sent())
    return {"answers": receipts, "clock": clock_of(standing, host().clock())}


@routes.post("/quizzes/<name>/check")
def check(name: str) -> dict[str, Any]:
    """It is sent one answer, as the outbox is."""
    if len(answers := _sent()) != 1:
        abort(400, "One answer is checked at a time.")
    return _changed(name, answers[0].slot, answering.check, answers[0])


def _sent() -> list[delivery.Sent]:
    try:
        return delivery.read_sent(request.get_json())
    except ValueError as fault:
        abort(400, f"That was not carried out: {fault}.")


@routes.post("/quizzes/<name>")
@limits.takes(MOST_PAPER_BYTES)
def submit(name: str) -> ResponseReturnValue:
    """The whole paper, from a page with no script."""
    form = request.form
    typed = {
        slot: answering.Typed(form.getlist(f"answer-{slot}"), form.get(field, 0.0, type=float))
        for field in form
        if (slot := field.removeprefix("seen-")) != field
    }
    _do(name, answering.save_form, typed)
    if "hand-in" in form:
        return hand_in(name)
    slot = form.get("check", "")
    if slot and (note := _do(name, answering.check_saved, slot)):
        return papers.paper_page(_reader(), quiz_named(name), _do(name, _open), note)
    return see(".paper", name=name, _anchor=f"part-{slot}" if slot else None)


@routes.post("/quizzes/<name>/hand-in")
def hand_in(name: str) -> Response:
    _do(name, answering.hand_in)
    return see(".paper", name=name)


@routes.post("/quizzes/<name>/seal")
def seal(name: str) -> Response:
    _do(name, answering.seal)
    return see(".paper", name=name)


@routes.post("/quizzes/<name>/photos")
@limits.takes(photos.MOST_PHOTO_BYTES + _AROUND_A_PHOTO)
def add_photo(name: str) -> dict[str, Any]:
    quiz, slot = quiz_named(name), request.form["slot"]
    visit = visit_to(quiz, signed_in().id)  # It has arrived, however long it takes to shrink.
    quiz.clerk.do(answering.photos_after, visit, slot, "", True)
    jpeg = photos.as_jpeg(request.files["photo"].stream)
    photos.keep(quiz.folder, jpeg)
    quiz.clerk.do(answering.set_photo, visit, slot, photos.name_of(jpeg), True)
    return _changed(name, slot, lambda *_: None)


@routes.post("/quizzes/<name>/photos/remove")
def remove_photo(name: str) -> dict[str, Any]:
    slot = request.form["slot"]
    return _changed(name, slot, answering.set_photo, slot, request.form["file"], False)


def _changed(name: str, slot: str, job: Callable[..., Any], *more: Any) -> dict[str, Any]:
    """Do a job, and tell the page's script how that part's problem stands now."""

    def with_news(book: Gradebook, visit: Visit) -> tuple[Any, Standing, list[views.PartView]]:
        return job(book, visit, *more), *views.parts_beside(book, visit, slot)

    reply, standing, parts = _do(name, with_news)
    news, reader = get_template_attribute("_parts.html.j2", "news"), _reader()
    told = {
        part.slot: {"news": news(part, reader, name), "isOpen": part.is_open, "score": part.score}
        for part in parts
    }
    return {"note": "", **(reply or {}), "parts": told, "clock": clock_of(standing, host().clock())}


@routes.get("/quizzes/<name>/pictures/<file>")
def picture(name: str, file: str) -> Response:
    return papers.picture(_reader(), quiz_named(name), file)


@routes.post("/quizzes/<name>/regrade")
def regrade(name: str) -> Response:
    label = request.form["label"]
    _do(name, answering.ask_for_regrade, label, request.form["text"])
    return see(".paper", name=name, _anchor=f"part-{label}")


@routes.route("/quizzes/<name>/practice/<int:number>/<int(max=9999):turn>", methods=["GET", "POST"])
def practice(name: str, number: int, turn: int) -> str:
    account = signed_in()
    limits.count(limits.DRAWS, str(account.number))
    model = _do(name, practising.model_of, number)
    taken = {givens for quiz in host().quizzes for givens in _do(quiz, practising.own_givens)}
    seed = host().accounts.signed("practice", account.number, name, turn)
    issued = practising.fresh_problem(model, quiz_named(name).catalogue, seed, taken)
    texts = {key.id: request.form.getlist(f"answer-{key.id}") for key in issued.keys}
    typed = {q.id: storable(fields.to_answer(q, texts[q.id])) for q in issued.view.questions}
    quiz, spec, _ = model
    marking = issued.mark(typed, quiz.shares, spec.tolerance, partial_credit=quiz.credits_entries)
    readings = [
        reading_of(key, question, typed[key.id])
        for key, question in zip(issued.keys, issued.view.questions, strict=True)
    ]
    problem = {"view": issued.view, "solution": issued.solution, "marks": marking.parts}
    place = {"name": name, "title": quiz.title, "number": number, "turn": turn}
    return page("practice", typed=typed, readings=readings, **problem, **place)
