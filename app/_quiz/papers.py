"""A student's sheet or solutions, as a paper to render."""

from collections.abc import Mapping
from dataclasses import replace

from pencilml._quiz.built import student_of
from pencilml._quiz.by_part import by_id
from pencilml._quiz.issued import Issued
from pencilml._quiz.spec import ProblemSpec, Quiz
from pencilml._quiz.wording import translation
from pencilml._storage.quiz import Sitting
from pencilml.render import Paper, PaperProblem
from pencilml.render.loose_markdown import tidied
from pencilml.render.phrases import Phrases


def paper_for(
    quiz: Quiz, sitting: Sitting, issued: Mapping[str, Issued], *, solutions: bool = False
) -> Paper:
    """Its problems are in the quiz's order, and their parts carry the quiz's points."""
    phrases, student = Phrases(dict(quiz.phrases)), student_of(sitting)
    numbered = enumerate(quiz.problems, 1)
    paper = Paper(
        title=quiz.title,
        subtitle=quiz.subtitle,
        version=_version(sitting, phrases),
        problems=tuple(_problem(quiz, spec, n, issued[spec.id], solutions) for n, spec in numbered),
        student_name=student.name,
        student_id=student.id if sitting.person else "",
        date=quiz.date,
        size=quiz.paper,
        phrases=phrases,
    )
    if solutions:
        return paper
    return replace(
        paper,
        instructions=tidied(quiz.instructions).markdown,
        formula_sheet=tidied(quiz.formula_sheet).markdown,
        duration=quiz.duration,
        answer_boxes=True,
        has_cover=quiz.cover,
        room=quiz.room,
    )


def _problem(
    quiz: Quiz, spec: ProblemSpec, number: int, issued: Issued, solved: bool
) -> PaperProblem:
    worth = zip(issued.view.questions, issued.points(quiz.worth(spec)), strict=True)
    questions = tuple(replace(question, marks=marks) for question, marks in worth)
    title = issued.view.title * quiz.titles if spec.title is None else spec.title
    view = replace(issued.view, title=title, questions=questions)
    efforts = {key.id: key.marks for key in issued.keys}
    generated = [key.id for key in issued.keys if not key.is_written]
    if isinstance(spec.room, int | float):
        rooms = dict.fromkeys(generated, spec.room)
    else:
        rooms = by_id(spec.room or {}, generated) or {}
    solution = issued.solution if solved else None
    if own_words := translation(quiz.phrases, quiz.words):
        view = replace(own_words.view(view), title=own_words.plain(title))
        solution = solution and own_words.solution(solution)
    return PaperProblem(view, solution, number, efforts=efforts, rooms=rooms)


def _version(sitting: Sitting, phrases: Phrases) -> str:
    if sitting.paper.kind == "make-up":
        return phrases.text("make_up")
    return phrases.text("version", version=sitting.paper.version) if sitting.paper.version else ""
