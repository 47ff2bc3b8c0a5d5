"""What the platforms do to a question's text, and what the exported files do about it."""

import pytest

from pencilml._lms.questions.canvas import canvas_zip
from pencilml._lms.questions.model import Asked, Box, Form, Group, Item, Option, Window
from pencilml._lms.questions.moodle import moodle_xml
from pencilml.generator.errors import PencilMLError
from support import lms

NUMBER = Box(right=(Window(1, 0),))


def groups(*boxes, statement="Text.", solution="Working."):
    part = Asked("a", "Find it.", Form("Type it.", boxes), 1)
    return [Group("1. p", 1, (Item("PML-BBBBBBBBBB", "p", statement, (part,), {}, solution, {}),))]


def in_moodle(tmp_path, *boxes, **texts):
    (tmp_path / "moodle.xml").write_bytes(moodle_xml("Quiz", groups(*boxes, **texts)))
    return lms.import_moodle(tmp_path / "moodle.xml")


def test_a_category_names_no_context_so_the_teachers_bank_gets_it(tmp_path):
    assert list(in_moodle(tmp_path, NUMBER)) == ["top/Quiz/1. p"]


def test_a_boxs_width_tells_nothing_of_its_key(tmp_path):
    keys = [0, 7, 0.5, -1234567890123456, -0.000123456789012345, -1.23456789012345e-200]
    ((question,),) = in_moodle(tmp_path, *(Box(right=(Window(key, 0),)) for key in keys)).values()
    assert len({box.width for box in question.boxes}) == 1


def test_no_text_turns_into_an_emoticon(tmp_path):
    text = "f(y) g(n) (h) ( ) (grr) a:(b) :)-) x>-) 8-. V-. P-| }-] :-D"
    number = NUMBER._replace(wrong=(Window(2, 0, text),))
    choice = Box(options=(Option("A", text, "a", True), Option("B", "b", "b", False, text)))
    ((question,),) = in_moodle(tmp_path, number, choice, statement=text, solution=text).values()
    (option, *_), (*_, remark) = question.boxes[1].options
    for markup in (
        question.text,
        question.solution,
        question.boxes[0].mark("2")[1],
        option,
        remark,
    ):
        assert text in lms.plain(markup) and not lms.EMOTICON.search(markup)


def test_a_numbers_feedback_needs_no_typesetting(tmp_path):
    number = NUMBER._replace(wrong=(Window(2, 0, r"Use $\sigma^2 < 1$."),))
    ((question,),) = in_moodle(tmp_path, number).values()
    assert question.boxes[0].mark("2")[1].split() == ["Use", "σ²", "&lt;", "1."]


def test_a_long_solution_keeps_its_end_within_canvass_limit(tmp_path):
    solution = "\n\n".join(f"Step {n} of the working." for n in range(1, 401))
    (tmp_path / "canvas.zip").write_bytes(canvas_zip("Quiz", "", groups(NUMBER, solution=solution)))
    ((question,),) = lms.import_canvas(tmp_path / "canvas.zip").values()
    first, *_, last = lms.plain(question.solution).splitlines()
    assert "too long" in first and last == "Step 400 of the working."
    assert 4500 < len(question.solution) <= 5120


def test_a_question_that_canvas_would_replace_is_refused():
    with pytest.raises(PencilMLError, match="longer than Canvas's limit"):
        canvas_zip("Quiz", "", groups(NUMBER, statement="word " * 4000))
