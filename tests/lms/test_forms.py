"""How single parts are asked, and hard cases for the writers."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pencilml
from pencilml._lms.questions.canvas import canvas_zip
from pencilml._lms.questions.entries import magnified, number_form
from pencilml._lms.questions.forms import forms_for
from pencilml._lms.questions.model import Asked, Box, Form, Group, Item, Option, Window
from pencilml._lms.questions.moodle import moodle_xml
from pencilml._lms.questions.wrong import Wrong
from pencilml.generator.keys import Key
from pencilml.grader.kinds.boxes import fill
from pencilml.render import to_html, to_text
from support import lms

AWKWARD = r"Use $\frac{a}{b} < \{1\}$ & $x~y$, not #3 ~ {2:NM:=1} \<b\>."


def form_of(kind, *texts, wrong=(), seed=0, **options):
    mistakes = [Wrong(value, None, feedback, False) for value, feedback in wrong]
    return number_form(Key("part", kind, options, texts, 1), mistakes, Random(seed))


def imported(tmp_path, platform, *boxes):
    item = Item(
        "PML-X", "<name>", "Text.", (Asked("a", "Ask.", Form("Do.", boxes), 1),), {}, "", {}
    )
    groups, path = [Group("1. a/b", 1, (item,))], tmp_path / "file"
    if platform == "moodle":
        path.write_bytes(moodle_xml("Quiz 1/2 <i>", groups))
        return lms.import_moodle(path)
    path.write_bytes(canvas_zip("Quiz \0 & co", "<b>", groups))
    return lms.import_canvas(path)


def test_tex_and_marks_of_the_gap_syntax_survive_in_moodle(tmp_path):
    options = (
        Option("A", r"$\{\frac{1}{2}\} < \#$", "", True),
        Option("B", "no", "", False, AWKWARD),
    )
    number = Box(right=(Window(1, 0.01),), wrong=(Window(2, 0.02, AWKWARD),))
    ((name, (question,)),) = imported(tmp_path, "moodle", number, Box(options=options)).items()
    assert name == "top/Quiz 1//2 &lt;i&gt;/1. a//b"
    expected = to_html(AWKWARD, {}, "tex")[3:-4].replace("{2:NM", "&#123;2:NM")
    assert question.boxes[1].mark("(B) no") == (0, expected)
    assert lms.plain(question.boxes[0].mark("2")[1]) == to_text(AWKWARD, 100)
    assert question.boxes[1].right == r"(A) \(\{\frac{1}{2}\} < \#\)"


def test_canvas_gets_no_window_for_a_mistake(tmp_path):
    box = Box(right=(Window(1, 0.01), Window(-1, 0.01)), wrong=(Window(2, 0.02, "Doubled."),))
    ((question,),) = imported(tmp_path, "canvas", box).values()
    assert [question.boxes[0].mark(x)[0] for x in ("1.01", "-0.99", "2", "1.011")] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("kind", "text", "options", "tolerances"),
    [
        ("vector", "[0, -50, 2]", {}, [0.5, 0.5, 0.02]),
        ("vector", "[0.00437, 0.99563]", {"decimals": 3}, [0.00037, 0.0099563]),
        ("vector", "[0.00437, 0.5]", {"decimals": 3, "tolerance": 0.001}, [0.00000437, 0.0005]),
        ("number", "0", {}, [1e-9]),
        ("number", "172.6", {"absolute": 0.05}, [0.05]),
        ("integer", "1200", {}, [0]),
        ("set", "{30, 2}", {}, [0.02, 0.3]),
    ],
)
def test_tolerances_follow_the_graders_rules(kind, text, options, tolerances):
    boxes = form_of(kind, text, **options).boxes
    assert [box.right[0].tolerance for box in boxes] == pytest.approx(tolerances)


def test_a_mistake_is_named_only_by_an_entry_that_tells():
    wrong = [((1.0, 5.0, 7.0), "one"), ((1.015, 6.0, 7.0), "other")]
    boxes = form_of("vector", "[1, 2, 3]", wrong=wrong).boxes
    assert [[w.feedback for w in box.wrong] for box in boxes] == [[], ["one", "other"], []]


@given(st.lists(st.integers(-9, 9), min_size=2, max_size=4).filter(any), st.integers(0, 9))
def test_any_direction_is_normalised_within_its_tolerance(vector, seed):
    form = form_of("direction", str(vector), seed=seed)
    assert vector[form.pivot] and f"entry {form.pivot + 1} is exactly 1" in form.instruction
    windows = [box.right[0] for box in form.boxes]
    assert all(w.tolerance >= 0.0099 * max(1, abs(w.value)) for w in windows)
    for moved in windows:
        for sign in (1, -1):
            numbers = (w.value + sign * w.tolerance * (w is moved) for w in windows)
            typed = fill(form.template, map(repr, numbers))
            assert pencilml.check_answer("direction", str(vector), typed).status == "correct"


@given(st.floats(1, 9.999), st.integers(-40, 3))
def test_canvas_rounding_never_spoils_three_figures(digits, exponent):
    value = digits * 10.0**exponent
    box = magnified(form_of("number", repr(value)).boxes[0])
    typed = round(float(f"{value:.3g}") * 10**box.power, 4)
    assert abs(typed - box.right[0].value) <= box.right[0].tolerance
    assert bool(box.power) == (value < 0.01) or value == pytest.approx(0.01)


def test_zero_and_whole_numbers_are_not_rescaled():
    assert [magnified(form_of(k, "0").boxes[0]).power for k in ("number", "integer")] == [0, 0]


def test_the_right_option_takes_every_position_in_turn():
    problem = pencilml.generate("hmm-paths", seed=1).narrowed(["best_path"])
    forms = [forms_for(problem.keys, problem.view, problem.graph, "s", n)[0] for n in range(24)]
    letters = Counter(o.letter for form in forms for o in form.boxes[0].options if o.is_right)
    assert set(letters.values()) == {24 // len(forms[0].boxes[0].options)}
