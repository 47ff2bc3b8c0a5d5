"""What the routes share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from flask import current_app, redirect, url_for
from werkzeug import Response

from pencilml._practice import Tutor, example_quizzes
from pencilml._quiz import Quiz, QuizFile, read_quiz


class Exam(NamedTuple):
    source: str | QuizFile | Path
    """For `Tutor.start_mock`."""
    quiz: Quiz


class Context(NamedTuple):
    tutor: Tutor
    exams: Mapping[str, Exam]
    """By the name that a form sends, so that no request can name a file."""


def exams_from(quizzes: Sequence[Path | QuizFile]) -> dict[str, Exam]:
    """A path is read again for each exam, so that edits to its file count."""
    own = {
        f"own-{number}": Exam(
            source, (read_quiz(source) if isinstance(source, Path) else source).quiz
        )
        for number, source in enumerate(quizzes, 1)
    }
    examples = sorted(example_quizzes().items(), key=lambda named: named[1].title.casefold())
    return own | {name: Exam(name, quiz) for name, quiz in examples}


def context() -> Context:
    shared: Context = current_app.extensions["pencilml"]
    return shared


def see(page: str, **values: Any) -> Response:
    return redirect(url_for(page, **values), 303)
