"""A student's sheet or solutions, as a paper to render."""

from collections.abc import Mapping
from dataclasses import replace

from pencilml._quiz.issued import Issued
from pencilml._quiz.spec import Quiz
from pencilml._tables import Student
from pencilml.render import Paper, PaperProblem


def paper_for(
    quiz: Quiz, student: Student, issued: Mapping[str, Issued], *, solutions: bool = False
) -> Paper:
    """Its problems are in the quiz's order, and their parts carry the quiz's points."""
    problems = []
    for number, spec in enumerate(quiz.problems, 1):
        problem = issued[spec.id]
        worth = zip(problem.view.questions, problem.points(spec.points), strict=True)
        view = replace(problem.view, questions=tuple(replace(q, marks=m) for q, m in worth))
        efforts = {key.id: key.marks for key in problem.keys}
        solution = problem.solution if solutions else None
        problems.append(PaperProblem(view, solution, number, efforts=efforts))
    return Paper(
        title=quiz.title,
        problems=tuple(problems),
        instructions="" if solutions else quiz.instructions,
        student_name=student.name,
        student_id=student.id,
        date=quiz.date,
        duration="" if solutions else quiz.duration,
        size=quiz.paper,
        answer_boxes=not solutions,
    )
