import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml.render import check_markup, to_html, to_text
from pencilml.render.loose_markdown import tidied


@pytest.mark.parametrize(
    "text",
    [
        "Pens cost $2, or US$3-$4.",
        "Name: ______ Date: ______",
        "Save as last_first_1.pdf in C:\\exam\\new",
        "2*3*4 and (a)*(b)*(c) * d",
        "<b>x</b> < 3 &amp; <a@b.c>",
        "#1 pencil\n# of pages: 4\n# 2 pencils",
        "Allowed:\ncalculator\nruler",
        "[a](b) ![c](figure:d)",
        "> 5 marks\n---\n===",
        "One ```\nand $2 ```",
    ],
)
def test_plain_text_reads_as_it_was_typed(text):
    markdown, faults = tidied(text)
    assert to_text(markdown, 200).split("\n\n") == text.split("\n")
    assert not faults


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**No** _notes_ on $x_1$.", r"<p><strong>No</strong> <em>notes</em> on \(x_1\).</p>"),
        ("## Rules\n- a\n  b\n- c\nEnd", "<li><p>a b</p></li><li><p>c</p></li></ul>\n<p>End</p>"),
        ("    1. a\n    2. b", '<ol start="1">'),
        ("Table:\n| a | b |\n|---|---|\n| 1 | 2 |", "2</td>"),
        ("Use:\n```python\nif a < b:  # $5\n  c\n```\nEnd", "if a &lt; b:  # $5\n  c</"),
        ("[\n`\\]`", "<p>[</p>"),
        ("$$\na\n- b\n$$", "$$a - b$$"),
        ("A line " + "that is long " * 5 + "and\nwraps.", "and wraps."),
    ],
)
def test_markdown_is_markdown(text, html):
    assert html in to_html(tidied(text).markdown, {}, "tex")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"$_*<#`|\\\n\t -1.a[]!:>", "    ", "\n- ", "$$", "\n```\n"]), max_size=25
    )
)
def test_any_text_can_be_printed(pieces):
    check_markup(tidied("".join(pieces)).markdown)
