"""Where each named mistake shows in one problem, and what it gives there."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pencilml.generator.family import Mistake
from pencilml.generator.graph import Graph, Part
from pencilml.generator.keys import SAME
from pencilml.generator.values import options_of
from pencilml.grader import Kind


class Symptom(NamedTuple):
    """A mistake at its own part: the first one whose value it changes."""

    mistake: Mistake
    part: str
    values: tuple[Any, ...]


def any_match(
    kind: Kind[Any], answers: Iterable[Any], keys: Sequence[Any], slack: float = 1.0
) -> bool:
    for answer in answers:
        for key in keys:
            if kind.matches(answer, key, slack):
                return True
    return False


def symptoms(
    graph: Graph, parts: Mapping[str, Part], right: Mapping[str, Sequence[Any]]
) -> list[Symptom]:
    """The mistakes that apply to these givens and parts."""
    return [found for m in graph.mistakes if (found := symptom(m, graph, parts, right))]


def symptom(
    mistake: Mistake, graph: Graph, parts: Mapping[str, Part], right: Mapping[str, Sequence[Any]]
) -> Symptom | None:
    for name, result in graph.changes([mistake]):
        values = options_of(result) if name in parts else ()
        if values and not any_match(parts[name].kind, values, right[name], SAME):
            return Symptom(mistake, name, values)
    return None
