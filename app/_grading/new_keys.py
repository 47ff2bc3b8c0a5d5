"""Take this release's keys, solutions and verdicts for the givens that were issued."""

from collections.abc import Iterator

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.model import counted
from pencilml._quiz.issued import thaw
from pencilml._storage.database import Frozen
from pencilml._storage.quiz import Draw
from pencilml.generator.errors import PencilMLError


def solve_again(book: Gradebook) -> None:
    with book.reading():
        draws = book.store.papers.draws()
    failures: dict[Draw, str] = {}
    corrected = list(
        _corrections(
            book,
            [
                draw
                for draw in draws
                if not (draw.codes or book.quiz.problem(draw.problem).question)
            ],
            failures,
        )
    )
    changed = sum(has_other_keys for _, _, has_other_keys in corrected)
    outcome = f"The keys of {counted(changed, 'issued problem')} changed."
    store = book.store
    with book.revising():
        for draw, solved, _ in corrected:
            store.papers.correct(draw.number, solved)
        store.papers.count_solving(draw.number for draw in draws if draw not in failures)
        if corrected:
            store.printouts.outdate_papers()
            store.printouts.outdate_feedback()
        store.results.record("new-keys", note=outcome)
    book.notes += [*{draw.problem: told for draw, told in failures.items()}.values(), outcome]


def _corrections(
    book: Gradebook, draws: list[Draw], failures: dict[Draw, str]
) -> Iterator[tuple[Draw, Frozen, bool]]:
    """Each draw that comes out otherwise now, and whether that goes for its keys."""
    for draw in draws:
        with book.reading():
            old = book.store.papers.frozen(draw.number)
        try:
            solved = thaw(old).solved_again(book.catalogue, book.quiz.problem(draw.problem))
        except PencilMLError as error:
            failures[draw] = f"{draw.problem} keeps its old keys where this fails: {error}"
            continue
        if (solved.keys, solved.solution) != (old.keys, old.solution):
            yield draw, solved, solved.keys != old.keys
