"""Pass every text of a problem through a change, and keep all else."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from pencilml.render.view import Solution, StudentView

if TYPE_CHECKING:
    from pencilml.render.figure import Figure


class Retexting(NamedTuple):
    markdown: Callable[[str], str]
    plain: Callable[[str], str]
    """For the words in figures."""

    def view(self, view: StudentView) -> StudentView:
        text = self.markdown
        questions = tuple(
            replace(
                question,
                prompt=text(question.prompt),
                hint=text(question.hint),
                options={label: text(caption) for label, caption in question.options.items()},
            )
            for question in view.questions
        )
        figures = self._figures(view.figures)
        return replace(view, statement=text(view.statement), questions=questions, figures=figures)

    def solution(self, solution: Solution) -> Solution:
        text = self.markdown
        parts = (
            replace(p, working=text(p.working), answer=text(p.answer), rubric=text(p.rubric))
            for p in solution.parts
        )
        return replace(solution, parts=tuple(parts), figures=self._figures(solution.figures))

    def _figures(self, figures: Mapping[str, "Figure"]) -> dict[str, "Figure"]:
        return {
            name: replace(
                figure,
                alt=self.plain(figure.alt),
                texts=tuple(each._replace(text=self.plain(each.text)) for each in figure.texts),
            )
            for name, figure in figures.items()
        }
