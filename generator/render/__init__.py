"""Print problems for a terminal, or as Markdown, LaTeX, HTML or PDF.

Each format's writer is imported when it is first used, which keeps start-up short.
"""

from pencilml.generator.render.errors import MarkupError
from pencilml.generator.render.outline import outline
from pencilml.generator.render.paper import (
    ROUNDING_RULE,
    Paper,
    PaperProblem,
    Remark,
    Rendered,
    part_letter,
)
from pencilml.generator.render.source import describe_figures, escape_markdown

__all__ = [
    "ROUNDING_RULE",
    "MarkupError",
    "Paper",
    "PaperProblem",
    "Remark",
    "Rendered",
    "check_markup",
    "describe_figures",
    "escape_markdown",
    "part_letter",
    "render",
    "to_text",
]


def check_markup(markdown: str) -> None:
    """Raise MarkupError unless every format can print this Markdown and its TeX."""
    from pencilml.generator.render import markup

    markup.check_markup(markdown)


def to_text(markdown: str, width: int = 80) -> str:
    """Markdown as text for a terminal of this width."""
    from pencilml.generator.render import text

    return text.to_text(markdown, width)


def render(
    paper: Paper, format: str, *, figure_prefix: str | None = None, width: int = 80
) -> Rendered:
    """One paper as a file."""
    if format == "md":
        from pencilml.generator.render import markdown

        writer = markdown.Writer(figure_prefix)
        return Rendered(writer.document(outline(paper)).encode(), writer.attachments)
    if format == "tex":
        from pencilml.generator.render import latex

        return Rendered(latex.document([outline(paper)]).encode())
    from pencilml.generator.render import text

    return Rendered(text.document(outline(paper), width).encode())
