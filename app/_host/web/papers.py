"""The pages that a student sees of themselves, and that staff can see of them."""

from typing import Any

from flask import abort, send_file, url_for
from werkzeug import Response

from pencilml._host import views
from pencilml._host.host import HostedQuiz
from pencilml._host.views import PaperView
from pencilml._host.web.context import host, page, visit_to
from pencilml._storage.host import Account


class Reader:
    """Whose pages these are, and the addresses that lead to more of them."""

    def __init__(self, student: Account, *, is_staff: bool) -> None:
        self.student, self.is_staff = student, is_staff

    def url(self, page: str, **values: Any) -> str:
        if self.is_staff:
            return url_for(f"staff.their_{page}", student=self.student.number, **values)
        return url_for(f"student.{page}", **values)


def home_page(reader: Reader) -> str:
    lines = {
        name: line
        for name, quiz in host().quizzes.items()
        if (line := quiz.clerk.do(views.line_of, visit_to(quiz, reader.student.id)))
    }
    return page("home", reader=reader, lines=lines)


def paper_page(reader: Reader, quiz: HostedQuiz, view: PaperView, note: str = "") -> str:
    outbox = host().accounts.signed("outbox", reader.student.number, quiz.name, view.identity)
    name = "results" if view.standing.shows_results else "paper"
    values = {"view": view._replace(identity=""), "outbox": outbox[:12], "note": note}
    return page(name, reader=reader, name=quiz.name, now=host().clock(), **values)


def picture(reader: Reader, quiz: HostedQuiz, file: str) -> Response:
    path = quiz.clerk.do(views.own_picture, visit_to(quiz, reader.student.id), file)
    if not (path and (quiz.folder / path).is_file()):
        abort(404)
    response = send_file((quiz.folder / path).absolute(), "image/jpeg")
    response.headers["Cache-Control"] = "private, no-store"
    return response
