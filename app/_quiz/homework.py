"""What ties a student's answer file to the sheet that saved it. None of it tells of a key."""

import hmac
import json
from collections.abc import Mapping

from pencilml._quiz.built import labels_of, student_of
from pencilml._quiz.issued import Issued
from pencilml._quiz.spec import Quiz
from pencilml._storage.quiz import Sitting
from pencilml.render.paper import Homework


def homework_for(
    secret: str, quiz: Quiz, sitting: Sitting, issued: Mapping[str, Issued]
) -> Homework:
    """Sheets with these tokens are in students' hands, so the way they are made must not change.

    A token stands for what was asked. It outlasts new points, keys, labels and words, and a folder
    that is built again from the same secret, but not a reissue.
    """
    asked = {name: [problem.family, problem.givens] for name, problem in issued.items()}
    tokens = {
        label: _token(secret, sitting.paper.name, problem, asked[problem], part)
        for label, (problem, part) in labels_of(issued).items()
    }
    student = student_of(sitting)
    return Homework(
        quiz_token(secret), quiz.title, student.id, student.name, bool(sitting.person), tokens
    )


def quiz_token(secret: str) -> str:
    return _token(secret)


def _token(secret: str, *facts: object) -> str:
    message = json.dumps(["answer file", *facts], sort_keys=True).encode()
    return hmac.digest(secret.encode(), message, "sha256").hex()[:12]
