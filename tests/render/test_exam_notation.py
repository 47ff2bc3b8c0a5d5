import re
from pathlib import Path

import pytest

from pencilml.render import (
    MarkupError,
    Paper,
    PaperProblem,
    escape_markdown,
    render,
    to_html,
    to_text,
)
from pencilml.render.formula.portable import portable
from pencilml.render.view import StudentView

SAMPLE = Path(__file__).with_name("exam_notation.md").read_text("utf-8")


def printed(markdown, format):
    paper = Paper(title="T", problems=(PaperProblem(StudentView("T", markdown, (), {})),))
    return render(paper, format).content


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("text", "𝟙[y ≠ ŷ]"),
        ("html", "<mi>𝟙</mi>"),
        ("md", r"\operatorname*{arg\ max}"),
        ("tex", r"{\indicator}[y"),
        ("pdf", "%PDF"),
    ],
)
def test_the_sample_prints_in_every_format(format, expected):
    assert expected.encode() in printed(SAMPLE, format)


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        (r"\bm{w} \in \R", r"\boldsymbol{w} \in \mathbb{R}"),
        (r"\mathds 1 \mathbf{\mu} {\cal N}", r"\mathbb{1} \boldsymbol{\mu} {\mathcal{N}}"),
        ("σ²≤x₁", r"\sigma ^{2}\le x_{1}"),
        (r"\text{σ if $x$} \\R", r"\text{σ if } x  \\R"),
        (r"{a+{b} \over c}", r"{\frac{a+{b} }{ c}}"),
        (r"\begin{align*}a\end{align*}", r"\begin{aligned}a\end{aligned}"),
    ],
)
def test_other_spellings_become_standard_tex(written, standard):
    assert portable(written) == portable(standard) == standard


HARMFUL = r"""\input{a} \include{a} \write18{a} \def\a{} \newcommand\a{} \csname \catcode \read
\openout \immediate \usepackage{a} \href{a}{b} \end{document} \begin{verbatim} ^^5cinput % \text{%}
\text{\input} \text{^^5c} \text{$\input$} \operatorname{\def} \hspace{\input} \tag{\input}
\begin{array}{@{\input}} \text{a\}"""


@pytest.mark.parametrize("tex", [*HARMFUL.split(), "x \0 \\input{a}"])
def test_nothing_harmful_reaches_latex_or_mathjax(tex):
    with pytest.raises(MarkupError):
        printed(f"${tex}$", "tex")
    with pytest.raises(MarkupError):
        to_html(f"\\[{tex}\\]", {}, math="tex")


def test_code_stays_text():
    markdown = "```\n\\input{a} $x$ </pre>\n  y\n```"
    assert to_text(markdown) == "    \\input{a} $x$ </pre>\n      y"
    assert "&lt;/pre&gt;" in to_html(markdown, {})
    assert not re.search(rb"\\input", printed(markdown, "tex"))


def test_latex_delimiters_are_mathematics_but_a_users_brackets_are_not():
    assert to_html(r"\(x\) \[y\]", {}) == to_html("$x$ $$y$$", {})
    assert to_text(escape_markdown(r"[1, 2] \(a\) \[b\]")) == r"[1, 2] \(a\) \[b\]"


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_a_table_is_read_whatever_ends_its_lines(end):
    table = "|a|b|\n|-|-|\n|1|2|\n|3|4|"
    assert to_html(table.replace("\n", end), {}) == to_html(table, {})
