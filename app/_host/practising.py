"""More practice on a quiz's problem: other numbers, marked at once, and never stored."""

from collections.abc import Container
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pencilml._catalogue import Catalogue
from pencilml._grading.gradebook import Gradebook
from pencilml._host.standing import NoPaperError, Visit, standing_of
from pencilml._quiz import Issued, ProblemSpec, Quiz
from pencilml._quiz.drawing import Recipe, draw
from pencilml._quiz.notation import keys_in
from pencilml._storage.database import to_json
from pencilml.generator.errors import PencilMLError


class Model(NamedTuple):
    """What a practice problem is to be like."""

    quiz: Quiz
    spec: ProblemSpec
    family: str


def model_of(book: Gradebook, visit: Visit, number: int) -> Model:
    standing, problems = standing_of(book, visit), book.quiz.problems
    if not standing.shows_results:
        raise PencilMLError("more practice comes with the results.")
    if not 1 <= number <= len(problems) or problems[number - 1].question:
        raise NoPaperError("this quiz has no such problem to practise.")
    spec = problems[number - 1].without_working()
    return Model(book.quiz, spec, book.issued(standing.sitting)[spec.id].family)


def own_givens(book: Gradebook, visit: Visit) -> set[str]:
    try:
        issued = book.issued(standing_of(book, visit).sitting)
    except NoPaperError:
        return set()
    return {to_json(problem.givens) for problem in issued.values()}


def fresh_problem(model: Model, catalogue: Catalogue, seed: str, taken: Container[str]) -> Issued:
    """Never one of the `taken` givens, whose solution may be a secret of another quiz."""
    frozen = draw(
        seed, "", model.family, Recipe(replace(model.spec, givens=None), catalogue), taken
    )
    if frozen.givens in taken:
        raise PencilMLError("no other numbers turned up for this problem. Try again.")
    keys, load = keys_in(frozen.keys, model.spec.notation), partial(getattr, frozen)
    return Issued.from_columns(*frozen[:4], keys, load=load, catalogue=catalogue)
