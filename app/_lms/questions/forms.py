"""Choose the form that each part of a problem is asked in."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from pencilml._lms.questions.choices import listed_choice, listed_selection, made_choice
from pencilml._lms.questions.entries import number_form
from pencilml._lms.questions.model import Box, Form
from pencilml._lms.questions.wrong import wrong_values
from pencilml.generator.graph import Graph
from pencilml.generator.keys import Key
from pencilml.grader import BoxType
from pencilml.render.view import StudentView

ESSAY = Form("Write your answer below.", (Box(is_essay=True),), template="")


def forms_for(
    keys: Sequence[Key], view: StudentView, graph: Graph | None, secret: str, turn: int
) -> list[Form]:
    """Over consecutive turns with one secret, the right option takes every position in turn.

    A question from the quiz file has no graph.
    """
    wrong = wrong_values(graph, keys) if graph else {key.id: [] for key in keys}
    forms = []
    for key, question in zip(keys, view.questions, strict=True):
        rng = Random(f"{secret}/{key.id}/{turn}")
        if key.is_written:
            forms.append(ESSAY)
        elif key.grader.box is BoxType.TICKS:
            forms.append(listed_selection(key, question.options))
        elif key.grader.box is BoxType.TICK:
            forms.append(listed_choice(key, question.options, wrong[key.id]))
        elif key.grader.gaps(key.values):
            forms.append(number_form(key, wrong[key.id], rng))
        else:
            assert graph
            position = Random(f"{secret}/{key.id}").randrange(840) + turn
            form = made_choice(key, question.options, graph, wrong[key.id], rng, position)
            cautions = ["is a choice, so it can be guessed or worked backwards"]
            if linked := _linked(key, keys, graph):
                cautions.append(f"has options that can hint at {', '.join(linked)}")
            forms.append(replace(form, cautions=tuple(cautions)))
    return forms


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
