"""Reading own questions and their images, and printing them."""

import json
import shutil
import subprocess

import pytest

from pencilml import PencilMLError
from pencilml._quiz import read_quiz
from pencilml._quiz.own_issued import draw_order
from pencilml.render.markup import parse
from support.commands import run
from support.own import png

HEAD = '[[problems]]\nid = "q"\n'
WHY = 'text = "Why?"\n'
CHOICE = f'{WHY}options = ["Up", "Down", "B"]\n'
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><!-- a secret -->
<script>secret()</script><rect width="90" height="30" fill="grey"/></svg>"""


def read(tmp_path, text):
    (tmp_path / "quiz.toml").write_text(HEAD + text, "utf-8")
    return read_quiz(tmp_path / "quiz.toml").quiz.problems[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"text = '$\nosuch{x}$'", r"line 3, .*nosuch.*Rewrite that"),
        ("text = 'It costs $5.'", r"line 3, .*unbalanced dollars.*a dollar sign is"),
        (r'text = "$\text{a}$"', r"line 3, .*lost its first letter.*single quotes"),
        (r'text = "$\beta$"', r"line 3: \\beta would lose"),
        (WHY + "answer = '<b>Proof</b>'", "line 4, .*'answer': .*HTML"),
        ("text = '![a](a.png)'", "line 3, .*image = "),
        ("answer = 'So.'", "line 1, .*'text': is missing"),
        (WHY + 'family = "pca"', "line 3, .*has no 'family'"),
        (WHY + 'level = "easy"', "line 4, .*with a 'family'"),
        (WHY + "correct = 1", "line 4, .*Add options"),
        (WHY + "points = [1, 2]", "line 4, .*one number"),
        (WHY + 'room = "50 cm"', "line 4, .*0 to 220"),
        (WHY + 'rubric = [{ text = "Good" }]', "line 4, .*needs its points"),
        (WHY + 'rubric = [{ pts = 1, text = "Good" }]', "line 4, .*'pts' is not a known key"),
        (WHY + 'image = "gone.png"', "line 4, .*no file .*gone.png"),
        (WHY + 'image = "quiz.toml"', "line 4, .*not a PNG, JPEG or SVG"),
        (WHY + 'options = ["Up", "Up"]', "line 4, .*appears twice"),
        (WHY + 'options = ["x", "y", "A and B"]\ncorrect = 3', "line 4, .*shuffle = false"),
        (WHY + 'options = ["x", "y", "Both (a) and (b)"]\ncorrect = 3', "shuffle = false"),
        (WHY + 'options = ["x", "y", "Neither A nor B"]\ncorrect = 3', "shuffle = false"),
        (CHOICE, "'correct': is missing"),
        (CHOICE + "correct = [0]", "line 5, .*from 1 to 3"),
        (CHOICE + "correct = 4", "line 5, .*no option 4"),
        (CHOICE + 'correct = "B"', "line 5, .*could be a text or a place"),
        ('family = "pca"\npoints = 3\nworking = 3', "line 5, .*must be fewer"),
        (f'text = "{"a" * 10_001}"', "10,000 characters"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_fault_has_its_line_and_remedy(tmp_path, text, message):
    with pytest.raises(PencilMLError, match=message):
        read(tmp_path, text)


def test_the_ways_to_write_it(tmp_path):
    spec = read(
        tmp_path, "text = '''\n    Find \\( x^2 \\).\n\n    Then \\[y\\]\n'''\nroom = '6 cm'"
    )
    assert parse(spec.question.text) == parse("Find $x^2$.\n\nThen $$y$$")
    assert spec.question.room == 60
    question = read(tmp_path, CHOICE + 'correct = "a, 3"').question
    assert (question.correct, question.select_all) == ((0, 2), True)
    assert read(tmp_path, CHOICE + "correct = 1\nselect-all = true").question.select_all


def test_a_broken_image_is_refused(tmp_path):
    (tmp_path / "a.png").write_bytes(png(40, 20)[:60])
    with pytest.raises(PencilMLError, match=r"line 4, .*cannot be shown"):
        read(tmp_path, WHY + 'image = "a.png"')


def test_images_are_in_every_format_and_grading_needs_none(tmp_path):
    (tmp_path / "a.png").write_bytes(png(200, 100))
    (tmp_path / "b.svg").write_text(SVG)
    second = f'[[problems]]\nid = "r"\n{CHOICE}correct = 1\nshuffle = false\nimage = "b.svg"'
    picture = read(tmp_path, f'{WHY}image = "a.png"\nimage_width = 50.8\n{second}').question.picture
    assert (picture.width, picture.height) == (144, 72)
    out, formats = tmp_path / "out", "--format md --format tex --format html --format pdf"
    run(f"build --versions 2 {formats}", tmp_path / "quiz.toml", "--out", out)
    page = (out / "students" / "v001.html").read_text("utf-8")
    assert page.count("data:image/png") == 2 and "secret" not in page
    assert (out / "students" / "v001.pdf").read_bytes().count(b"/Image") >= 2
    assert [row[-1] for row in (out / "instructor" / "keys.csv").read_text().split()] == list("2AA")
    if shutil.which("pdflatex"):
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "print.tex"]
        subprocess.run(command, cwd=out / "instructor", check=True, capture_output=True)
    (tmp_path / "a.png").write_bytes(png(100, 100))
    assert "its image" in run("build", tmp_path / "quiz.toml", "--out", out, status=1).output
    (tmp_path / "a.png").unlink()
    assert "ignores" not in run("grade", out, out / "instructor" / "keys.csv").output


@pytest.mark.parametrize("words", ["Both of the above", "All the above", "Neither of them"])
def test_an_option_about_those_above_it_keeps_them_above(tmp_path, words):
    options = f'options = ["Up", "Down", "{words}", "Left or a bit right", "Far"]\ncorrect = 3'
    question = read(tmp_path, WHY + options).question
    orders = {tuple(json.loads(draw_order(question, seed).givens)["order"]) for seed in range(40)}
    assert orders == {
        (*above, 2, *below) for above in [(0, 1), (1, 0)] for below in [(3, 4), (4, 3)]
    }
