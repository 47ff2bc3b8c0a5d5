"""What a part comes to by each way that a student may have reached it."""

from collections.abc import Hashable
from copy import copy
from functools import cached_property
from itertools import cycle
from typing import Any

from pencilml.generator.family import Mistake
from pencilml.generator.graph import Graph, Node
from pencilml.generator.values import map_leaves, options_of

Answers = dict[str, Any]
Route = tuple[list[Mistake], Answers]
"""A way that a student may have come to a part: the mistakes made, the earlier answers used."""


class Router:
    """Routes that differ only in what cannot reach the part are worked out once."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.nodes = {node.id: node for node in graph.nodes if node.id in graph.floats}
        self._known: dict[Hashable, tuple[Any, ...]] = {}

    def values(self, part: str, mistakes: list[Mistake], answers: Answers) -> tuple[Any, ...]:
        """Empty if the route leads nowhere, or changes nothing that the part rests on."""
        steps = self._steps_behind(self.nodes[part], mistakes, answers)
        # An answer stands in for its step, whatever mistake was made there.
        made = tuple([m for m in mistakes if m.step in steps and m.step not in answers])
        used = [name for name in answers if self.nodes[name].step.name in steps]
        if not made and all(answers[name] == self._graph.floats[name] for name in used):
            return ()
        # Some answers cannot be hashed. The marker keeps them all, so their ids stay distinct.
        route = part, made, frozenset([(name, id(answers[name])) for name in used])
        if route not in self._known:
            changes = self._graph.changes(made, answers, within=steps)
            self._known[route] = options_of(next((v for name, v in changes if name == part), None))
        return self._known[route]

    def values_elsewhere(
        self, part: str, mistakes: list[Mistake], answers: Answers
    ) -> tuple[Any, ...]:
        """What the same route gives if the givens' real numbers are all somewhat different."""
        steps = self._steps_behind(self.nodes[part], mistakes, answers)
        changes = self._graph.changes(mistakes, answers, within=steps, given=self._other_givens)
        return options_of(next((v for name, v in changes if name == part), None))

    @cached_property
    def _other_givens(self) -> Any:
        # The factors differ, so that ratios change too, and keep a probability below 1.
        factors = cycle([0.9, 0.6, 0.8, 0.5, 0.7])
        given = copy(self._graph.float_given)
        vars(given).update(
            map_leaves(
                lambda leaf: leaf * next(factors) if type(leaf) is float else leaf, vars(given)
            )
        )
        return given

    def _steps_behind(self, part: Node, mistakes: list[Mistake], answers: Answers) -> set[str]:
        """The steps whose values the part takes on this route. Nothing behind an answer counts."""
        steps = {part.step.name}
        for name, step in reversed(self._graph.family.steps.items()):
            if name in steps and name not in answers:
                steps.update(step.calculation.needs)
                for mistake in mistakes:
                    if mistake.step == name:
                        steps.update(mistake.calculation.needs)
        return steps
