"""Find whether one slip, in a step that nobody asked for, explains several wrong answers."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, count
from typing import Any

from pencilml.generator.graph import Graph
from pencilml.generator.keys import Key
from pencilml.generator.mistakes import any_match
from pencilml.generator.own_work import numbers_in
from pencilml.generator.values import leaves, map_leaves, options_of

_MOST_NUMBERS = 24
"""In a step that is searched. It bounds the work on large givens."""
_SECANT_STEPS = 12
_SLACK = 2
"""Tolerances, since the slip is worked back from an answer that was rounded."""


def one_slip_explains(graph: Graph, keys: Mapping[str, Key], wrong: Mapping[str, Any]) -> bool:
    """The slip is fitted to one wrong number, so only the other wrong numbers can confirm it."""
    if len(numbers_in(list(wrong.values()))) < 2:
        return False
    steps = [node.step for node in graph.nodes if node.id in wrong]
    behind_all = frozenset.intersection(*(frozenset(step.upstream) for step in steps))
    within = {name for step in steps for name in (step.name, *step.upstream)}
    for node in graph.nodes:
        if node.id in keys or node.step.name not in behind_all or node.id not in graph.floats:
            continue
        numbers = leaves(options_of(graph.floats[node.id])[0])
        for position, right in enumerate(numbers if len(numbers) <= _MOST_NUMBERS else ()):
            results = partial(_results, graph, within, node.id, position)
            fits = (
                _candidates(right, results, keys[name], wrong[name]) for name in list(wrong)[:2]
            )
            for slipped in chain.from_iterable(fits):
                found = results(slipped)
                if all(
                    any_match(keys[name].grader, [typed], options_of(found.get(name)), _SLACK)
                    for name, typed in wrong.items()
                ):
                    return True
    return False


def _results(
    graph: Graph, within: Collection[str], node: str, position: int, number: float
) -> dict[str, Any]:
    """The steps that change when this number stands at one place in a node's value."""
    places = count()
    value = options_of(graph.floats[node])[0]
    slipped = map_leaves(lambda leaf: number if next(places) == position else leaf, value)
    return dict(graph.changes(answers={node: slipped}, within=within))


def _candidates(
    right: Any, results: Callable[[float], dict[str, Any]], key: Key, answer: Any
) -> Iterator[float]:
    """A count that is off by one, or the real number that gives the answer's worst entry."""
    if type(right) is int:
        yield from (right - 1, right + 1)
    if type(right) is not float:
        return

    def errors(value: Any) -> list[float]:
        # A direction or a boundary is the same answer at any scale.
        pair = (numbers_in(key.grader.standard(either)) for either in (value, answer))
        return [one - other for one, other in zip(*pair, strict=True)]

    with suppress(ArithmeticError, LookupError, ValueError):  # This number cannot be the slip.
        at_first = errors(key.values[0])
        worst = max(range(len(at_first)), key=lambda place: abs(at_first[place]))
        last, last_error, number = right, at_first[worst], 1.05 * right or 0.05
        for _ in range(_SECANT_STEPS):
            error = errors(options_of(results(number)[key.id])[0])[worst]
            if abs(error) <= 1e-4 * abs(at_first[worst]):
                break
            slope = (error - last_error) / (number - last)
            last, last_error, number = number, error, number - error / slope
        yield number
