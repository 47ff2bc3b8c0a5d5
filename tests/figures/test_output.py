import doctest
import json
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import typst

from pencilml.generator import figures
from pencilml.generator.figures import Plot, state_diagram
from pencilml.render import pdf
from pencilml.render.figure import LATEX_PREAMBLE, Figure, to_latex, to_svg, to_typst
from pencilml.render.formula.typst import string
from support.programs import need

# As a first release stored it. It must be readable for ever.
STORED = {
    "schema": 1,
    "alt": "A box, a dot and a dashed line",
    "width": 100,
    "height": 60,
    "paths": [
        ["M100 100 400 100 400 300 100 300 100 100Z", 0, "", 1, 0.5],
        ["M100 500 200 500M400 500 900 500", 40, "100 200", 1, 0],
    ],
    "circles": [[700, 200, 80, 0, 1]],
    "texts": [[500, 420, "x axis", 90, "middle"]],
}


def test_a_stored_figure_is_read_and_written_unchanged():
    assert json.loads(json.dumps(Figure.from_data(STORED).to_data())) == STORED


def test_a_figure_survives_json():
    figure = state_diagram("Two states", ["ω₁", "ω₂"], [["½", "½"], ["1", "0"]]).figure()
    assert Figure.from_data(json.loads(json.dumps(figure.to_data()))) == figure


def test_a_newer_format_is_refused():
    with pytest.raises(ValueError, match="newer PencilML"):
        Figure.from_data({**STORED, "schema": 2})


def test_text_stays_text_in_svg():
    text = "</text><script id=\"x\">&amp; 'y' σ²"
    svg = ElementTree.fromstring(to_svg(Plot(text + "\0", x_label=text + "\0").figure()))
    assert svg.get("role") == "img"
    assert svg.get("aria-label") == svg[0].text == text + " "
    assert "".join(svg[-1].itertext()) == text + " "
    assert not [element for element in svg.iter() if "id" in element.attrib]


def test_only_variables_are_italic():
    svg = ElementTree.fromstring(to_svg(Plot("", x_label="P(x̄ | ω₁) of a fish's ln").figure()))
    assert [span.text for span in svg[-1]] == ["P", "x̄", "ω"]


def test_every_label_passes_through_the_latex_escape():
    latex = to_latex(Plot("", x_label="50% of x%").figure(), lambda text: text.replace("%", r"\%"))
    assert r"50\% of {\itshape x}\%" in latex


def assert_draws_stored_figure(path):
    command = [need("pdftoppm"), "-gray", "-r", "72", "-W", "100", "-H", "60", path]
    picture = subprocess.run(command, capture_output=True, check=True).stdout
    darkness = 1 - np.frombuffer(picture[-6000:], np.uint8).reshape(60, 100) / 255
    expected = {(25, 20): 0.5, (70, 20): 1, (77, 27): 0, (15, 50): 1, (30, 50): 0, (45, 50): 1}
    assert {(x, y): darkness[y, x] for x, y in expected} == pytest.approx(expected, abs=0.1)
    rows, columns = np.nonzero(darkness[33:46] > 0.2)
    assert (columns.min() + columns.max()) / 2 == pytest.approx(50, abs=1.5)
    assert 33 + rows.max() == pytest.approx(41.5, abs=1)


def test_typst_draws_the_svg(tmp_path):
    (tmp_path / "a.svg").write_text(to_svg(Figure.from_data(STORED)), encoding="utf-8")
    source = tmp_path / "a.typ"
    source.write_text('#set page(margin: 0pt)\n#image(read("a.svg", encoding: none))')
    typst.compile(str(source), output=str(tmp_path / "a.pdf"), ignore_system_fonts=True)
    assert_draws_stored_figure(tmp_path / "a.pdf")


def test_a_paper_draws_the_figure_with_its_own_lettering(tmp_path):
    call = to_typst(Figure.from_data(STORED), string)
    source = f"#set page(margin: 0pt)\n#{call}"
    (tmp_path / "a.pdf").write_bytes(pdf._compile(source)[0])
    assert_draws_stored_figure(tmp_path / "a.pdf")


def test_pdflatex_draws_the_picture(tmp_path):
    picture = to_latex(Figure.from_data(STORED), str)
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}{LATEX_PREAMBLE}\hoffset=-1in \voffset=-1in"
        rf"\oddsidemargin=0pt \topmargin=0pt \headheight=0pt \headsep=0pt"
        rf"\begin{{document}}\noindent{picture}\end{{document}}"
    )
    command = [need("pdflatex"), "-halt-on-error", "-interaction=batchmode", "a.tex"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert_draws_stored_figure(tmp_path / "a.pdf")


def test_the_package_example_runs():
    assert doctest.testmod(figures) == (0, 3)
