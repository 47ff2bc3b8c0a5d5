"""The pages and forms of a session and its problems. `exams` has the forms of a mock exam."""

from typing import Any

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from pencilml._practice.views import PartView, ProblemView, SessionView
from pencilml._quiz.reading import Reading, how_read
from pencilml._web.context import context, see
from pencilml.render.form import fields

routes = Blueprint("working", __name__)


@routes.post("/sessions")
def start() -> Response:
    tutor, exams = context()
    targets = request.form.getlist("target")
    match request.form.get("mode"):
        case "adaptive" | "chosen":
            started = tutor.start(targets, level=request.form.get("level") or None)
        case "diagnostic":
            started = tutor.start_diagnostic()
        case "retry":
            started = tutor.start_retry()
        case "mock" if targets and targets[0] in exams:
            started = tutor.start_mock(exams[targets[0]].source)
        case _:
            abort(400, "There is no such kind of practice.")
    return _onward(started)


@routes.get("/sessions/<int:number>")
def session(number: int) -> str:
    tutor = context().tutor
    session = tutor.session(number)
    if session.mode == "mock" and not session.finished:
        problems = [tutor.problem(line.id) for line in session.problems]
        readings = {problem.id: _readings(problem) for problem in problems}
        answers = {"problems": problems, "readings": readings, "blanks": tutor.unanswered(number)}
        return render_template("review.html.j2", session=session, **answers)
    return render_template("results.html.j2", session=session, advice=tutor.progress().advice)


@routes.post("/sessions/<int:number>/continue")
def resume(number: int) -> Response:
    return _onward(context().tutor.session(number))


@routes.get("/problems/<int:number>")
def problem(number: int) -> str:
    tutor = context().tutor
    problem = tutor.problem(number)
    page = "exam.html.j2" if problem.mode == "mock" and not problem.finished else "problem.html.j2"
    session = tutor.session(problem.session)
    return render_template(page, problem=problem, session=session, readings=_readings(problem))


@routes.post("/problems/<int:number>/next")
def move_on(number: int) -> Response:
    tutor = context().tutor
    if following := tutor.move_on(number):
        return see(".problem", number=following.id)
    return _onward(tutor.session(tutor.problem(number).session))


@routes.post("/problems/<int:number>/drop")
def drop(number: int) -> Response:
    context().tutor.leave(number)
    return see("overview.home")


@routes.post("/problems/<int:number>/parts/<name>")
def act(number: int, name: str) -> Response:
    tutor = context().tutor
    helps = {"hint": tutor.hint, "reveal": tutor.reveal, "skip": tutor.skip}
    if (action := request.form.get("action")) in helps:
        helps[action](number, name)
    else:
        step = max(request.form.get("step", 0, type=int), 0)
        tutor.answer(number, name, typed_in(_part(number, name)), step)
    return see(".problem", number=number)


@routes.post("/problems/<int:number>/parts/<name>/typing")
def typing(number: int, name: str) -> dict[str, Any]:
    """How the fields would be read. With `save`, a mock exam also keeps them."""
    tutor, typed = context().tutor, typed_in(_part(number, name))
    saved = "save" in request.form and tutor.save(number, name, typed)
    reading = tutor.read_as(number, name, typed)
    read = {"read_as": reading.read_as, "error": reading.error}
    return {**read, "typed": typed, "saved": saved, "note": how_read(reading)}


@routes.post("/problems/<int:number>/parts/<name>/pasting")
def pasting(number: int, name: str) -> dict[str, Any]:
    return {"boxes": fields.spread(_part(number, name), request.form["text"])}


def _onward(session: SessionView) -> Response:
    tutor = context().tutor
    if session.mode == "mock" and not session.finished:
        problems = (tutor.problem(line.id) for line in session.problems)
        following = next((p for p in problems if not all(part.draft for part in p.parts)), None)
    else:
        following = tutor.next_problem(session.id)
    if following is None:
        return see(".session", number=session.id)
    return see(".problem", number=following.id)


def _part(number: int, name: str) -> PartView:
    parts = context().tutor.problem(number).parts
    return next((part for part in parts if part.id == name), None) or abort(404)


def typed_in(part: PartView) -> str:
    return fields.to_answer(part, request.form.getlist(f"answer-{part.id}"))


def _readings(problem: ProblemView) -> dict[str, Reading]:
    """Of a mock exam's saved answers."""
    return {
        part.id: context().tutor.read_as(problem.id, part.id, part.draft)
        if part.draft
        else Reading()
        for part in problem.parts
    }
