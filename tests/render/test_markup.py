import re
from html import unescape

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pencilml.render import (
    MarkupError,
    check_markup,
    describe_figures,
    escape_markdown,
    to_html,
    to_text,
)
from support.papers import FIGURE, STATEMENT, WORKING


@pytest.mark.parametrize(
    ("markdown", "message"),
    [
        ("It costs $5.", "unbalanced dollars"),
        ("$a\n\nb$", "unbalanced dollars"),
        ("$$a$", "unbalanced dollars"),
        (r"The mean \mu is 2.", r"\mu is outside mathematics"),
        ("| a |\n|---|\n| $P(x | y)$ |", "a bare |"),
        ("| a | b |\n|---|---|\n| 1 |", "wrong number of cells"),
        ("| a |\n|---|\n| 1 | 2 |", "wrong number of cells"),
        ("| a |\n|---|\n| $$x$$ |", "cannot be in a table"),
        ("Some <b>bold</b> text", "raw HTML"),
        ("    indented", "indented by four spaces"),
        ("![a](b.png)", "an image other than"),
    ],
)
def test_unsupported_markdown_is_refused_by_name(markdown, message):
    with pytest.raises(MarkupError, match=re.escape(message)):
        check_markup(markdown)


def test_dollars_that_are_escaped_or_in_code_are_text():
    assert to_text(r"\$5 or `$\alpha` or $\alpha$") == r"$5 or $\alpha or α"


def test_lines_of_a_formula_are_not_read_as_markdown():
    assert to_text("So\n$$\na\n- b * c * d\n=\ne\n$$\nholds.") == (
        "So\n\n    a − b ∗ c ∗ d = e\n\nholds."
    )


def test_lists_and_tables_as_text():
    markdown = "3. one two three\n4. *four*\n\n| $x_1$ | n |\n|---|--:|\n| a | $-10$ |"
    assert to_text(markdown, width=12).splitlines() == [
        "3. one two",
        "   three",
        "4. four",
        "",
        "x₁    n",
        "──  ───",
        "a   −10",
    ]


@pytest.mark.parametrize("width", [40, 60, 80])
def test_text_fits_the_width_and_loses_nothing(width):
    table = "| a | b |\n|--|--|\n| " + "word " * 30 + "| $1 + 2 + 3 + 4 + 5 + 6 + 7$ |"
    markdown = f"{STATEMENT}\n{WORKING}\n{table}"

    def characters(text):
        return sorted(re.sub(r"[\s─]", "", text))

    text = to_text(markdown, width)
    assert max(map(len, text.splitlines())) <= width
    assert characters(text) == characters(to_text(markdown, 1000))


def test_figures_in_words():
    markdown = "Look.\n\n![The range [0, 1] of x*](figure:range)"
    assert to_text(markdown) == "Look.\n\n[Figure: The range [0, 1] of x*]"
    assert describe_figures(markdown) == "Look.\n\n" + r"*Figure: The range \[0, 1] of x\**"


def test_html_for_mathjax_keeps_tex_and_links_figures():
    html = to_html(
        "If $a < b$ then $$c$$\n\n![A & B](figure:plot)",
        {"plot": FIGURE},
        math="tex",
        image=lambda name, figure: f"{name}.svg?width={figure.width:g}",
    )
    assert html.startswith("<p>If \\(a &lt; b\\) then</p>\n<p>$$c$$</p>")
    assert f'<img src="plot.svg?width={FIGURE.width:g}" alt="A &amp; B">' in html


@given(st.text("ab1 .)#*_-+=`~$\\<>&;![]()|:é", min_size=1).filter(str.strip))
@example("1. x")
@example("2024) x")
@example("&amp; \\alpha")
def test_escaped_text_reads_back_as_itself(text):
    plain = " ".join(text.split())
    escaped = escape_markdown(text)
    assert to_text(escaped, width=1000) == plain
    assert unescape(MarkdownIt().render(escaped)) == f"<p>{plain}</p>\n"
