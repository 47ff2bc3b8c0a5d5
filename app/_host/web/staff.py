"""The staff's routes: the class, one student, extensions and results."""

from collections import Counter
from typing import cast, get_args

from flask import Blueprint, abort, request
from werkzeug import Response

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.marks import mark_students
from pencilml._grading.model import Grade
from pencilml._host import managing, views
from pencilml._host.host import HostedQuiz
from pencilml._host.register import Register, register_of
from pencilml._host.standing import Standing, Visit, standing_of
from pencilml._host.web import papers
from pencilml._host.web.context import host, page, quiz_named, see, visit_to
from pencilml._host.web.sessions import signed_in
from pencilml._host.wording import status_of
from pencilml._quiz import student_of
from pencilml._quiz.online import whole_number
from pencilml._storage.host import Account
from pencilml._storage.quiz.timeline import Release
from pencilml.generator.errors import PencilMLError

ROWS = 50
_AT_ONCE = 10
"""Students to mark in one job, so that the class does not wait for a page of the staff's."""

routes = Blueprint("staff", __name__, url_prefix="/staff")


def _register(quiz: HostedQuiz) -> Register:
    return quiz.clerk.do(register_of, host().clock(), quiz.is_open_anyway)


def _student(number: int) -> Account:
    account = host().accounts.store.account(number) if number < 2**31 else None
    return account if account and account.role == "student" else abort(404)


def _reader(number: int) -> papers.Reader:
    return papers.Reader(_student(number), is_staff=True)


def _grades(book: Gradebook, standings: list[Standing]) -> list[Grade]:
    return [marked.grade for marked in mark_students(book, [own.sitting for own in standings])]


@routes.get("")
def home() -> str:
    registers = {name: _register(quiz) for name, quiz in host().quizzes.items()}
    counts = {name: Counter(map(status_of, own.standings)) for name, own in registers.items()}
    return page("staff", registers=registers, counts=counts)


@routes.get("/quizzes/<name>")
def register(name: str) -> str:
    quiz, status = quiz_named(name), request.args.get("status", "")
    register, find = _register(quiz), request.args.get("find", "").strip()
    found = [
        own
        for own in register.standings
        if status in ("", status_of(own))
        if find.casefold()
        in " ".join([own.sitting.id, *(own.sitting.person or ())[1:3]]).casefold()
    ]
    start = max(request.args.get("start", 0, type=int), 0)
    listed = found[start : start + ROWS]
    batches = (listed[at : at + _AT_ONCE] for at in range(0, len(listed), _AT_ONCE))
    grades = [grade for batch in batches for grade in quiz.clerk.do(_grades, batch)]
    students = (student_of(own.sitting) for own in listed)
    host().follow_renames()
    accounts = host().accounts.store.put("student", {own.id: own.name for own in students})
    return page(
        "register",
        name=name,
        register=register,
        counts=Counter(map(status_of, register.standings)),
        rows=list(zip(accounts, listed, grades, strict=True)),
        search={"status": status, "find": find, "start": start, "found": len(found), "rows": ROWS},
    )


@routes.post("/quizzes/<name>/results")
def release(name: str) -> Response:
    if (choice := request.form["choice"]) not in get_args(Release):
        abort(400)
    decision = cast(Release, choice), host().clock(), signed_in().name
    quiz_named(name).clerk.do(managing.set_release, *decision)
    return see(".register", name=name)


@routes.get("/quizzes/<name>/students/<int:student>")
def student(name: str, student: int) -> str:
    def facts(book: Gradebook, visit: Visit) -> dict[str, object]:
        standing = standing_of(book, visit)
        return {
            "title": book.quiz.title,
            "zone": book.zone,
            "standing": standing,
            "grade": _grades(book, [standing])[0],
            "timeline": book.store.timeline.of(standing.sitting.number),
        }

    quiz, account = quiz_named(name), _student(student)
    told = quiz.clerk.do(facts, visit_to(quiz, account.id))
    return page("student", name=name, student=account, **told)


@routes.post("/quizzes/<name>/students/<int:student>/<any(extend, reopen):action>")
def give_time(name: str, student: int, action: str) -> Response:
    quiz, job = quiz_named(name), managing.extend if action == "extend" else managing.reopen
    visit = visit_to(quiz, _student(student).id)
    quiz.clerk.do(job, visit, request.form.to_dict(), signed_in().name)
    return see(".student", name=name, student=student)


@routes.post("/quizzes/<name>/students/<int:student>/extra-time")
def extra_time(name: str, student: int) -> Response:
    """For the whole course."""
    account = _student(student)
    try:
        percent = whole_number(request.form["percent"].strip().removesuffix("%") or 0, 0, 400)
    except ValueError as fault:
        raise PencilMLError(f"the percentage {fault}. Nothing was changed.") from None
    host().accounts.store.set_extra_time(account, percent)
    for quiz in host().quizzes.values():
        if quiz.clerk.do(views.line_of, visit := visit_to(quiz, account.id)):
            quiz.clerk.do(managing.give_extra_time, visit, percent)
    return see(".student", name=name, student=student)


@routes.get("/students/<int:student>")
def their_home(student: int) -> str:
    return papers.home_page(_reader(student))


@routes.get("/students/<int:student>/quizzes/<name>")
def their_paper(student: int, name: str) -> str:
    """Looking at it starts no clock, and shows the student nothing."""
    reader, quiz = _reader(student), quiz_named(name)
    view = quiz.clerk.do(views.paper_view, visit_to(quiz, reader.student.id))
    return papers.paper_page(reader, quiz, view)


@routes.get("/students/<int:student>/quizzes/<name>/pictures/<file>")
def their_picture(student: int, name: str, file: str) -> Response:
    return papers.picture(_reader(student), quiz_named(name), file)
