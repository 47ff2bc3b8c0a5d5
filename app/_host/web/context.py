"""What the routes share."""

from typing import Any

from flask import abort, current_app, redirect, render_template, url_for
from werkzeug import Response

from pencilml._host.host import Host, HostedQuiz
from pencilml._host.standing import Visit


def host() -> Host:
    found: Host = current_app.extensions["pencilml"]
    return found


def quiz_named(name: str) -> HostedQuiz:
    return host().quizzes.get(name) or abort(404)


def visit_to(quiz: HostedQuiz, student: str) -> Visit:
    return Visit(student, host().clock(), quiz.is_open_anyway)


def page(name: str, /, **values: Any) -> str:
    return render_template(f"{name}.html.j2", **values)


def see(endpoint: str, /, **values: Any) -> Response:
    return redirect(url_for(endpoint, **values), 303)
