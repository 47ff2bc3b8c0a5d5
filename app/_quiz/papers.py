"""A student's sheet or solutions, as a paper to render."""

from collections.abc import Mapping
from dataclasses import replace

from pencilml._quiz.built import student_of
from pencilml._quiz.issued import Issued
from pencilml._quiz.spec import Quiz
from pencilml._storage.quiz import Sitting
from pencilml.render import Paper, PaperProblem


def paper_for(
    quiz: Quiz, sitting: Sitting, issued: Mapping[str, Issued], *, solutions: bool = False
) -> Paper:
    """Its problems are in the quiz's order, and their parts carry the quiz's points."""
    problems = []
    for number, spec in enumerate(quiz.problems, 1):
        problem = issued[spec.id]
        worth = zip(problem.view.questions, problem.points(quiz.worth(spec)), strict=True)
        view = replace(problem.view, questions=tuple(replace(q, marks=m) for q, m in worth))
        efforts = {key.id: key.marks for key in problem.keys}
        solution = problem.solution if solutions else None
        problems.append(PaperProblem(view, solution, number, efforts=efforts))
    student = student_of(sitting)
    return Paper(
        title=quiz.title,
        subtitle=_subtitle(sitting),
        problems=tuple(problems),
        instructions="" if solutions else quiz.instructions,
        student_name=student.name,
        student_id=student.id,
        date=quiz.date,
        duration="" if solutions else quiz.duration,
        size=quiz.paper,
        answer_boxes=not solutions,
    )


def _subtitle(sitting: Sitting) -> str:
    """Which paper it is, where the student's id does not tell."""
    if sitting.paper.kind == "make-up":
        return "Make-up paper"
    return f"Paper {sitting.paper.version}" if sitting.person and sitting.paper.version else ""
