"""The answer boxes by themselves, in one file with no server."""

import pytest
from selenium.webdriver import Keys

from pencilml import check_answer
from pencilml.render import form
from pencilml.render.form import fields
from pencilml.render.view import Question

MATRIX = Question("m", "", "", "matrix", 1, (2, 2), {})
PASTED = [
    ("1/3, 2/3", 2, 1, ["1/3", "2/3"]),
    ("(1,-2)", 2, 1, ["1", "-2"]),
    ("1\r\n-2\r\n", 2, 1, ["1", "-2"]),
    ("0.5 -2", 2, 1, ["0.5", "-2"]),
    ("0,25; 0,75", 2, 1, ["0,25", "0,75"]),
    ("3 1/2, max(1, 2)", 2, 1, ["3 1/2", "max(1, 2)"]),
    ("(1 + 2)/3, (4)/(5)", 2, 1, ["(1 + 2)/3", "(4)/(5)"]),
    ("[[1, 2], [3, 4]]", 2, 2, ["1", "2", "3", "4"]),
    ("[[1 2]\n [3 4]]", 2, 2, ["1", "2", "3", "4"]),
    ("1\t2\r\n3\t4\r\n", 2, 2, ["1", "2", "3", "4"]),
    ("[1 2; 3 4]", 2, 2, ["1", "2", "3", "4"]),
    ("3 1/2", 2, 1, None),
    ("0,25", 2, 1, None),
    ("12 500", 2, 1, None),
    ("0,25, 0,75", 4, 1, None),
    ("(1, -2)/5", 2, 1, None),
    ("x2 = 1, x1 = 2", 2, 1, None),
    ("1, 2, 3", 2, 1, None),
    ("1 2 3 4", 2, 2, None),
]


@pytest.fixture
def sheet(student, tmp_path):
    style, script = ((form.STATIC / name).read_text("utf-8") for name in ("boxes.css", "boxes.js"))
    script += "Object.assign(window, {splitList, entry: Entry.all()[0]}); entry.focus();"
    boxes = form.entry(MATRIX, "m", label="1a", prompt="prompt")
    page = f"<meta charset=utf-8><style>{style}</style>{boxes}<script type=module>{script}</script>"
    (tmp_path / "sheet.html").write_text(page, "utf-8")
    student.opens((tmp_path / "sheet.html").as_uri())


def test_what_is_pasted_and_typed_is_marked(student, sheet):
    student.pastes("[[1/3, 2], [3 1/2, 4]]")
    student.types(Keys.END, "0")
    typed = fields.to_answer(MATRIX, student.run("return entry.texts"))
    assert check_answer("matrix", "[[1/30, 2], [7/2, 4]]", typed).status == "correct"


def test_only_a_plain_list_of_the_right_shape_is_split(student, sheet):
    split = student.run("return arguments[0].map((each) => splitList(...each))", PASTED)
    assert [(*case[:3], texts) for case, texts in zip(PASTED, split, strict=True)] == PASTED
