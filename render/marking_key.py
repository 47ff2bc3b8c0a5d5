"""The answers of many papers, a page for each, to mark by hand from."""

from collections.abc import Sequence

from pencilml.render.outline import Figures, Outline, Part, Section, worth
from pencilml.render.paper import Paper
from pencilml.render.source import one_line


def key_outline(papers: Sequence[Paper]) -> Outline:
    """Of papers of one quiz, with their solutions."""
    first, title = papers[0], one_line(papers[0].title)
    sections = tuple(_page(paper)._replace(starts_page=at > 0) for at, paper in enumerate(papers))
    banner = first.phrases.text("marking_key")
    return Outline(title, (), title, banner, sections, first.size, first.phrases, is_compact=True)


def _page(paper: Paper) -> Section:
    parts = []
    figures: Figures = {}
    for problem in paper.problems:
        assert problem.solution
        view, solution = problem.view, problem.solution
        for letter, question, worked in zip(
            view.letters, view.questions, solution.parts, strict=True
        ):
            # A written part has no short answer. Problems may give their figures the same names.
            answer = worked.answer or "\n\n".join(filter(None, [worked.working, worked.rubric]))
            answer = (answer or question.prompt).replace("](figure:", f"](figure:{problem.number}-")
            parts.append(Part(f"{problem.number}{letter}", f"{round(question.marks, 2):g}", answer))
        own = {**view.figures, **solution.figures}
        figures = {**figures, **{f"{problem.number}-{name}": own[name] for name in own}}
    names = paper.student_name, paper.student_id, paper.version
    heading = " · ".join(filter(None, map(one_line, names)))
    marks = paper.phrases.marks(sum(map(worth, paper.problems)))
    return Section(heading, marks, "", tuple(parts), figures, figures)
