"""A kind that only its own module knows is vetted, printed, typed in boxes and exported."""

import sys
from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from pencilml._lms.questions.forms import forms_for
from pencilml._practice.wording import form_of
from pencilml.generator import Family, ask
from pencilml.grader import kinds
from pencilml.grader.kinds.vector import Vector
from pencilml.render.form import fields
from pencilml.render.outline import outline
from pencilml.render.paper import Paper, PaperProblem
from support.toy import Pair, blueprint


@dataclass(frozen=True, kw_only=True)
class Counts(Vector):
    name = "counts"
    is_exact = True
    how_to_type = "whole numbers in order"
    how_to_fill = "Give a whole number in each box."

    def matches(self, answer, key, slack=1.0):
        return answer == key


@pytest.fixture
def problem(monkeypatch, tmp_path):
    monkeypatch.setattr(kinds, "NAMES", (*kinds.NAMES, "counts"))
    monkeypatch.setitem(sys.modules, f"{kinds.__name__}.counts", SimpleNamespace(Counts=Counts))
    family = Family(Pair)
    family.draw(lambda rng, level: Pair(300, 500))

    @family.part(ask.Ask("counts"))
    def both(given):
        return round(given.a + given.b), round(given.b - given.a)

    @both.mistake("You swapped them.")
    def swapped(given):
        return given.b - given.a, given.a + given.b

    @both.mistake("Subtract the other way.")
    def backwards(given):
        return given.a + given.b, given.a - given.b

    return blueprint(family, tmp_path).draw(0)


def test_it_has_a_key_and_a_solution(problem):
    (part,) = problem.to_dict(solution=True)["parts"]
    assert (part["kind"], part["key"], part["value"]) == ("counts", "[800, 200]", [800, 200])
    assert problem.solution.parts[0].answer == r"$(800,\ 200)$"


def test_it_has_a_box_for_each_number_on_paper_and_on_a_page(problem):
    paper = Paper("Toy", problems=(PaperProblem(problem.view),), answer_boxes=True)
    assert outline(paper).sections[0].parts[0].box.columns == 2
    (question,) = problem.view.questions
    assert form_of(question) == "Type whole numbers in order."
    typed = [fields.to_answer(question, boxes) for boxes in (["800", "200"], ["801", "200"])]
    assert [problem.mark({"both": text}).parts[0].status for text in typed] == [
        "correct",
        "incorrect",
    ]


def test_a_learning_platform_asks_for_each_number_exactly(problem):
    (form,) = forms_for(problem.keys, problem.view, problem.graph, "secret", 0)
    assert (form.instruction, form.template) == ("Give a whole number in each box.", "[#, #]")
    assert [box.right for box in form.boxes] == [((800, 0, ""),), ((200, 0, ""),)]
