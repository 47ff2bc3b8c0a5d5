"""Print problems for a terminal, or as Markdown, LaTeX, HTML or PDF.

Each format's writer is imported when it is first used, which keeps start-up short.
"""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from io import BytesIO
from itertools import filterfalse
from typing import TYPE_CHECKING, BinaryIO, Literal

from pencilml.render.errors import MarkupError
from pencilml.render.outline import Outline, outline
from pencilml.render.paper import (
    ROUNDING_RULE,
    Paper,
    PaperProblem,
    Remark,
    Rendered,
)
from pencilml.render.source import describe_figures, escape_markdown, one_line
from pencilml.render.view import part_letter

if TYPE_CHECKING:
    from pencilml.render.figure import Figure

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
    "join_pdfs",
    "missing_glyphs",
    "part_letter",
    "render",
    "to_html",
    "to_text",
    "write_marking_key",
    "write_merged",
]


def check_markup(markdown: str) -> None:
    """Raise MarkupError unless every format can print this Markdown and its TeX."""
    from pencilml.render import markup

    markup.check_markup(markdown)


def to_text(markdown: str, width: int = 80) -> str:
    """Markdown as text for a terminal of this width."""
    from pencilml.render import text

    return text.to_text(markdown, width)


def to_html(
    markdown: str,
    figures: Mapping[str, "Figure"],
    math: Literal["mathml", "tex"] = "mathml",
    image: Callable[[str, "Figure"], str] | None = None,
) -> str:
    r"""Markdown as a fragment of HTML that needs no style sheet.

    With `math="tex"`, formulas stay TeX between `\( \)` or `$$`, for MathJax. Figures are inline
    SVG, unless `image` is given: it takes a figure's name and the figure, and returns its URL.
    """
    from pencilml.render import html

    return html.Fragments(figures, math, image).prose(markdown)


def render(
    paper: Paper, format: str, *, figure_prefix: str | None = None, width: int = 80
) -> Rendered:
    """One paper as a file of "text", "md", "tex", "html" or "pdf".

    Markdown's figures become attachments whose names start with `figure_prefix`; without one they
    are described in words. `width` is the terminal's, for text.
    """
    if format == "text":
        from pencilml.render import text

        return Rendered(text.document(outline(paper), width).encode())
    if format == "pdf":
        from pencilml.render import pdf

        return pdf.document(outline(paper), paper.stamp)
    if format == "md":
        from pencilml.render import markdown

        writer = markdown.Writer(figure_prefix)
        return Rendered(writer.document(outline(paper)).encode(), writer.attachments)
    write_merged([paper], format, output := BytesIO())
    return Rendered(output.getvalue(), _images(paper) if format == "tex" else {})


def _images(paper: Paper) -> dict[str, bytes]:
    """LaTeX cannot hold them in its own file."""
    figures = (figure for problem in paper.problems for figure in problem.view.figures.values())
    return {figure.image.path: figure.image.content for figure in figures if figure.image}


def write_merged(papers: Iterable[Paper], format: str, output: BinaryIO) -> None:
    """Many papers as one "tex" or "html" file to print. For PDF there is `join_pdfs`."""
    _write(map(outline, papers), format, output)


def write_marking_key(batches: Iterable[Sequence[Paper]], format: str, output: BinaryIO) -> None:
    """A page of answers for each of these solved papers. One batch is held at a time."""
    from pencilml.render.marking_key import key_outline

    outlines = map(key_outline, batches)
    if format == "pdf":
        from pencilml.render import pdf

        join_pdfs((pdf.document(key).content for key in outlines), output, two_sided=False)
    elif format == "md":
        from pencilml.render import markdown

        output.writelines(f"{markdown.Writer(None).document(key)}\n".encode() for key in outlines)
    else:
        _write(outlines, format, output)


def _write(outlines: Iterable[Outline], format: str, output: BinaryIO) -> None:
    if format == "tex":
        from pencilml.render import latex

        latex.write(outlines, output)
    elif format == "html":
        from pencilml.render import html

        html.write(outlines, output)
    else:
        raise ValueError(f"cannot write the format {format!r}")


def join_pdfs(pdfs: Iterable[bytes], output: BinaryIO, *, two_sided: bool = True) -> None:
    """Write rendered PDFs as one. To print `two_sided`, each starts on a new sheet."""
    import pypdfium2

    with closing(pypdfium2.PdfDocument.new()) as merged:
        for content in pdfs:
            with closing(pypdfium2.PdfDocument(content)) as paper:
                merged.import_pages(paper)
                if two_sided and len(paper) % 2:
                    merged.new_page(*paper.get_page_size(0)).close()
        merged.save(output)


def missing_glyphs(text: str, format: str) -> str:
    """The characters of a plain text that this format's fonts lack, each one once."""
    characters = dict.fromkeys(unicodedata.normalize("NFC", one_line(text)))
    if format == "pdf":
        from pencilml.render import pdf

        return "".join(filterfalse(pdf.can_set, characters))
    if format == "tex":
        from pencilml.render import latex_text

        return "".join(filterfalse(latex_text.can_set, characters))
    return ""
