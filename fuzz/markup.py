"""Search for Markdown or TeX that crashes or stalls the parser, or passes it and cannot be printed.

    uv run --group fuzz python fuzz/markup.py ../markup-corpus -max_total_time=600

An input is one byte that says where the text stands, and then the text.
"""

import re
import time
from pathlib import Path
from xml.etree import ElementTree

import atheris

import harness

with atheris.instrument_imports(include=["pencilml.render"]):
    harness.import_all("pencilml.render")
    from pencilml import render
    from pencilml.render.formula import symbols
    from pencilml.render.loose_markdown import tidied
    from pencilml.render.view import StudentView

SAMPLE = (Path(__file__).parents[1] / "tests/render/exam_notation.md").read_text("utf-8")
PLACES = [
    lambda text: f"${text}$",
    lambda text: f"$${text}$$",
    lambda text: text,
    lambda text: tidied(text).markdown,  # A quiz file's instructions, which are never refused.
]
TABLES = [symbols.ATOMS, symbols.SPACES, symbols.FRACTIONS, symbols.FONTS, symbols.ACCENTS]
TOKENS = [
    *(command for table in [*TABLES, symbols.SIZES, symbols.WRAPPERS] for command in table),
    *re.findall(r"\\(?:begin|end)\{[\w*]+\}|\\[A-Za-z]+\{?", SAMPLE),
    *["^{", "_{", "{}", "\\\\", "$$", "**", "\n\n", "\n- ", "\n1. ", "\n|a|b|\n|-|-|\n", "```\n"],
]


@atheris.instrument_func
def check(data: bytes) -> None:
    place = sum(data[:1]) % len(PLACES)
    start = time.process_time()
    markdown = PLACES[place](data[1:].decode("utf-8", "ignore"))
    try:
        render.check_markup(markdown)
    except render.MarkupError:
        assert place != len(PLACES) - 1, f"Tidied, and still refused: {markdown!r}"
    else:
        print_everywhere(markdown)
    assert time.process_time() - start < harness.SLOWEST, f"Slow: {markdown!r}"


def print_everywhere(markdown: str) -> None:
    problem = render.PaperProblem(StudentView("Title", markdown, (), {}))
    for format in ("text", "md", "tex", "pdf"):
        render.render(render.Paper(title="Title", problems=(problem,)), format)
    for formula in re.findall(r"<math.*?</math>", render.to_html(markdown, {}), re.DOTALL):
        ElementTree.fromstring(formula)


def seeds() -> list[bytes]:
    formulas = re.findall(r"\$+([^$]+)\$", SAMPLE)
    return [
        *(bytes([place]) + formula.encode() for formula in formulas for place in (0, 1)),
        *(bytes([place]) + block.encode() for block in SAMPLE.split("\n\n") for place in (2, 3)),
    ]


if __name__ == "__main__":
    print_everywhere("$x$")  # Loading the fonts is slow.
    harness.fuzz(check, seeds(), TOKENS, longest=2000)
