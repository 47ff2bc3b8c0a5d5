"""Choose the form that each part of a problem is asked in."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from pencilml._lms.questions.choices import listed_choice, made_choice
from pencilml._lms.questions.entries import number_form, pivots
from pencilml._lms.questions.model import Form
from pencilml._lms.questions.wrong import wrong_values
from pencilml.generator.graph import Graph
from pencilml.generator.keys import Key
from pencilml.render.view import StudentView


def forms_for(
    keys: Sequence[Key], view: StudentView, graph: Graph, secret: str, turn: int
) -> list[Form]:
    """Over consecutive turns with one secret, the right option takes every position in turn."""
    wrong = wrong_values(graph, keys)
    forms = []
    for key, question in zip(keys, view.questions, strict=True):
        rng = Random(f"{secret}/{key.id}/{turn}")
        if key.kind == "choice":
            forms.append(listed_choice(key, question.options, wrong[key.id]))
        elif _fits_boxes(key):
            forms.append(number_form(key, wrong[key.id], rng))
        else:
            position = Random(f"{secret}/{key.id}").randrange(840) + turn
            form = made_choice(key, question.options, graph, wrong[key.id], rng, position)
            cautions = ["is a choice, so it can be guessed or worked backwards"]
            if linked := _linked(key, keys, graph):
                cautions.append(f"has options that can hint at {', '.join(linked)}")
            forms.append(replace(form, cautions=tuple(cautions)))
    return forms


def _fits_boxes(key: Key) -> bool:
    if key.kind == "set":
        # No box can say "none", and a choice only for empty sets would say it for the student.
        sizes = set(map(len, key.values))
        return len(sizes) == 1 and min(sizes) > 1
    if key.kind == "direction":
        return bool(pivots(key))
    return key.kind in ("number", "integer", "vector", "matrix")


def _linked(key: Key, keys: Sequence[Key], graph: Graph) -> list[str]:
    """The other parts that this one is worked out from, or that are worked out from it."""
    steps = {node.id: node.step for node in graph.nodes}
    own = steps[key.id]
    return [
        other.id
        for other in keys
        if other is not key
        and (steps[other.id].name in own.upstream or own.name in steps[other.id].upstream)
    ]
