"""Quizzes: the quiz file, the problems on each paper, and the folder that holds them."""

from pencilml._quiz.built import BuiltQuiz, Labels, labels_of, open_built, student_of
from pencilml._quiz.issued import Issued
from pencilml._quiz.papers import paper_for
from pencilml._quiz.quiz_file import QuizFile, read_quiz
from pencilml._quiz.spec import ProblemSpec, Quiz

__all__ = [
    "BuiltQuiz",
    "Issued",
    "Labels",
    "ProblemSpec",
    "Quiz",
    "QuizFile",
    "labels_of",
    "open_built",
    "paper_for",
    "read_quiz",
    "student_of",
]
