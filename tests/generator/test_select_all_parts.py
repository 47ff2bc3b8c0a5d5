"""A family with a select-all part, through the vet, the marker and a platform's forms."""

import pytest

from pencilml._catalogue import INSTALLED
from pencilml._lms.questions.forms import forms_for
from pencilml.generator.audit import audit

CODE = """
from dataclasses import dataclass
from typing import Annotated
from pencilml.generator import Family, Real, ask, fields

@dataclass(frozen=True)
class Givens:
    x: Annotated[Real, fields.number(), "The input."]

family = Family(Givens)
EDGES = {"D": 40, "C": 30, "B": 20, "A": 10}

@family.draw
def draw(rng, level):
    return Givens(x=rng.number(2, 15))

@family.part(ask.number())
def triple(given):
    return 3 * given.x

@triple.mistake("You doubled it.")
def doubled(given):
    return 2 * given.x

@family.part(ask.selection(ask.lettered(["$10$", "$20$", "$30$", "$40$"])), marks=2)
def below(triple):
    return tuple(label for label, edge in EDGES.items() if edge + 0.5 < triple)

@below.mistake("Those are above it.")
def above(triple):
    return tuple(label for label, edge in EDGES.items() if edge + 0.5 > triple)
"""
TEXT = '+++\ntitle = "Edges"\nminutes = 1\nlevels = ["standard"]\n+++\n'
TEXT += "# statement\nTake $x = << given.x >>$.\n"
TEXT += "".join(
    f"# {section} {part}\nSome words.\n"
    for part in ("triple", "below")
    for section in ("prompt", "hint", "solution")
)


@pytest.fixture(scope="module")
def blueprint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("families")
    (folder / "edges.py").write_text(CODE)
    (folder / "edges.md.j2").write_text(TEXT)
    return INSTALLED.including(folder).load("edges")


def test_the_vet_keeps_only_draws_with_a_right_and_a_wrong_option(blueprint):
    report = audit(blueprint, "standard", 15)
    assert report.faults == []
    assert any("both a right and a wrong option" in rule for rule in report.rejections)


@pytest.mark.parametrize(
    ("triple", "below", "status", "score", "mistake"),
    [
        ("33", "cab", "correct", 2, None),
        ("33", "A, B", "incorrect", 4 / 3, None),
        ("33", "D", "incorrect", 0, "above"),
        ("22", "A, B", "follow-through", 2, None),
    ],
)
def test_marking(blueprint, triple, below, status, score, mistake):
    part = blueprint.solve({"x": 11}).mark({"triple": triple, "below": below}).parts[1]
    assert (part.status, part.score, part.mistake) == (status, pytest.approx(score), mistake)


def test_its_texts_and_its_form_on_a_platform(blueprint):
    problem = blueprint.solve({"x": 11})
    part = problem.to_dict(solution=True)["parts"][1]
    assert part["key"] == problem.solution.parts[1].answer == "A, B, C"
    assert "Select all that apply" in part["prompt"]
    (box,) = forms_for(problem.keys, problem.view, problem.graph, "secret", 0)[1].boxes
    assert box.takes_several and [option.is_right for option in box.options] == [1, 1, 1, 0]
