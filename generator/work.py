"""How much work a draw is, so that students who get different draws can be given the same."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from pencilml.generator.problem import Problem
from pencilml.generator.values import leaves

MOST_RATIO = 1.25
"""Of the largest count to the smallest, among draws that take the same work."""
FREE_DIFFERENCE = 2
"""Two numbers more are no more work, even in a problem that has few."""


class Work(NamedTuple):
    numbers: int
    """In the givens."""
    entries: int
    """In the answers. A formula is one, as is a selection, and a boundary has one for each term."""
    parts: tuple[str, ...]


def work_of(problem: Problem) -> Work:
    given = leaves(tuple(vars(problem.graph.given).values()))
    return Work(
        numbers=sum(type(leaf) in (int, Fraction) for leaf in given),
        entries=sum(
            1 if k.grader.box.is_ticked else len(leaves(k.values[0])) for k in problem.keys
        ),
        parts=tuple(key.id for key in problem.keys),
    )


def unequal_work(problems: Sequence[Problem]) -> Iterator[str]:
    """Each way in which these draws of one family and level differ in work."""
    works = [(problem.seed, work_of(problem)) for problem in problems]
    for measure, noun in (("numbers", "given numbers"), ("entries", "entries to answer")):
        counts = {getattr(work, measure): seed for seed, work in works}
        least, most = min(counts), max(counts)
        if most > max(MOST_RATIO * least, least + FREE_DIFFERENCE):
            yield f"seed {counts[least]} has {least} {noun}, and seed {counts[most]} has {most}"
    asked = [work.parts for _, work in works]
    every = dict.fromkeys(part for parts in asked for part in parts)
    if occasional := [part for part in every if not all(part in parts for parts in asked)]:
        yield f"only some draws ask for {', '.join(occasional)}"
