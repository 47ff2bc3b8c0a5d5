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
    return any(kind.matches(answer, key, slack) for answer in answers for key in keys)


def symptoms(
    graph: Graph, parts: Mapping[str, Part], right: Mapping[str, Sequence[Any]]
) -> list[Symptom]:
    """The mistakes that apply to these givens and parts."""
    found = []
    for mistake in graph.family.mistakes:
        trace = graph.vary([mistake])
        for name, part in parts.items():
            if name not in trace or trace[name] is graph.floats[name]:
                continue
            values = options_of(trace[name])
            if not any_match(part.kind, values, right[name], SAME):
                found.append(Symptom(mistake, name, values))
                break
    return found
