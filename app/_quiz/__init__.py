"""Quizzes: the quiz file, the problems issued to each student, and the folder that holds them."""

from pencilml._quiz.issued import Issued
from pencilml._quiz.papers import paper_for
from pencilml._quiz.quiz_file import QuizFile, read_quiz
from pencilml._quiz.spec import ProblemSpec, Quiz
from pencilml._quiz.store import Labels, Store, labels_of, open_store

__all__ = [
    "Issued",
    "Labels",
    "ProblemSpec",
    "Quiz",
    "QuizFile",
    "Store",
    "labels_of",
    "open_store",
    "paper_for",
    "read_quiz",
]
