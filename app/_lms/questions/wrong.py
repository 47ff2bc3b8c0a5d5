"""What each named mistake gives at its own part, and at the parts that it is carried into."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pencilml.generator.family import Mistake
from pencilml.generator.graph import Graph
from pencilml.generator.keys import Key
from pencilml.generator.mistakes import any_match, symptoms
from pencilml.generator.values import options_of


class Wrong(NamedTuple):
    value: Any
    mistake: Mistake
    feedback: str
    is_carried: bool


def wrong_values(graph: Graph, keys: Sequence[Key]) -> dict[str, list[Wrong]]:
    """By part, its own mistakes first. None of the values would be marked right."""
    by_id = {key.id: key for key in keys}
    parts = {name: part for name, part in graph.parts(graph.floats).items() if name in by_id}
    right = {key.id: key.values for key in keys}
    homes = {symptom.mistake: symptom.part for symptom in symptoms(graph, parts, right)}
    found: dict[str, list[Wrong]] = {key.id: [] for key in keys}
    for mistake, home in homes.items():
        feedback = mistake.feedback_for(graph.given)
        for name, result in graph.changes([mistake]):
            for value in options_of(result) if name in by_id else ():
                if not any_match(by_id[name].grader, [value], right[name]):
                    found[name].append(Wrong(value, mistake, feedback, name != home))
    return {name: sorted(values, key=lambda w: w.is_carried) for name, values in found.items()}
