from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pencilml import check_answer
from pencilml.grader import Boxes, kind_named
from pencilml.render.form import fields


def part_of(kind, *shape):
    return SimpleNamespace(kind=kind, shape=shape, boxes=Boxes(kind_named(kind).box, shape))


SINGLE = part_of("vector", 1)
VECTOR = part_of("vector", 2)
MATRIX = part_of("matrix", 2, 2)
PATH = part_of("sequence", 3)
SPELLINGS = {
    "0,25": "1/4",
    "3 1/2": "7/2",
    "1 -2": "-1",
    "x = 3": "3",
    "3/8 = 0.375": "3/8",
    "≈ −2": "-2",
    "50%": "1/2",
    "[2]": "2",
    "max(1, 2)": "2",
    "2 ln 3": "log(9)",
    "1e-30": "1e-30",
}


def status(part, key, boxes):
    return check_answer(part.kind, key, fields.to_answer(part, boxes)).status


@given(st.lists(st.sampled_from(list(SPELLINGS)), min_size=4, max_size=4))
def test_a_box_is_read_as_a_number_on_its_own_would_be(boxes):
    a, b, c, d = map(SPELLINGS.get, boxes)
    assert status(SINGLE, f"[{a}]", boxes[:1]) == "correct"
    assert status(VECTOR, f"[{a}, {b}]", boxes[:2]) == "correct"
    assert status(MATRIX, f"[[{a}, {b}], [{c}, {d}]]", boxes) == "correct"


@pytest.mark.parametrize(
    ("part", "boxes"),
    [
        (SINGLE, ["2/3"]),
        (VECTOR, ["1/3", "sqrt(2)"]),
        (VECTOR, ["(1, -2)/5", ""]),
        (VECTOR, ["", "7"]),
        (MATRIX, ["1", "-2/3", "ln(2)", "4"]),
        (MATRIX, ["[1 2; 3 4]", "", "", ""]),
        (MATRIX, ["1", "oops", "", "4"]),
        (PATH, ["s1", "", "s2"]),
    ],
)
def test_fields_come_back_as_they_were_typed(part, boxes):
    assert fields.to_fields(part, fields.to_answer(part, boxes), None) == boxes


@pytest.mark.parametrize(
    ("boxes", "message"),
    [
        (["1", ""], "Fill in every box."),
        (["0,25", ""], "Fill in every box."),
        (["3 1/2", ""], "Fill in every box."),
        (["", "2 ln 3"], "Fill in every box."),
        (["12 500", ""], "Fill in every box."),
        (["1,234", "2"], "Entry 1: "),
        (["1", "2, 3"], "Entry 2: "),
    ],
)
def test_unfinished_boxes_cost_no_try_and_say_why(boxes, message):
    assert status(VECTOR, "[1, 2]", boxes) == "invalid"
    assert fields.fault(VECTOR, fields.to_answer(VECTOR, boxes)).startswith(message)


def test_a_half_filled_answer_is_shown_as_its_boxes():
    assert fields.shown(VECTOR, fields.to_answer(VECTOR, ["3 1/2", ""])) == "[3 1/2, blank]"
    assert fields.shown(PATH, fields.to_answer(PATH, ["s1", "", "s2"])) == "s1 blank s2"


@pytest.mark.parametrize("typed", ["1 2\n3 4", "[[1, 2],\n [3, 4]]", "[1 2;\r\n3 4]\n"])
def test_an_answer_on_several_lines_keeps_its_meaning_in_a_box(typed):
    boxes = fields.to_fields(MATRIX, typed, None)
    assert "\n" not in boxes[0]
    assert status(MATRIX, "[[1, 2], [3, 4]]", boxes) == "correct"


def test_a_whole_answer_may_go_in_any_one_box():
    assert status(VECTOR, "[1, -2]", ["", "1/2 (2, -4)"]) == "correct"
    assert status(MATRIX, "[[2, 0], [0, 3]]", ["", "", "diag(2, 3)", ""]) == "correct"


@pytest.mark.parametrize(
    ("part", "pasted", "boxes"),
    [
        (VECTOR, "1\n-2\n", ["1", "-2"]),
        (MATRIX, "1\t2\r\n3\t4\r\n", ["1", "2", "3", "4"]),
        (MATRIX, "1 2 3 4", None),
        (VECTOR, "(1, 2, 3)", None),
        (VECTOR, "0,25", None),
        (VECTOR, "1/3", None),
        (VECTOR, "3 1/2", None),
        (VECTOR, "1 -2", ["1", "-2"]),
        (VECTOR, "0.5 2", ["0.5", "2"]),
        (VECTOR, "1/2 1/4", ["0.5", "0.25"]),
    ],
)
def test_pasting(part, pasted, boxes):
    assert fields.spread(part, pasted) == boxes
