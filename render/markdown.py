"""Markdown that GitHub and pandoc both read. It is assembled from strings, never parsed."""

import re
from functools import lru_cache

from pencilml.render import source
from pencilml.render.answer_boxes import Box
from pencilml.render.outline import Cover, Field, Figures, Outline, Part
from pencilml.render.source import escape_markdown

PAGE_BREAK = "\n---\n\n"

# GitHub applies Markdown's escapes and emphasis to a formula before it reads the TeX.
_ROBUST = {
    "\\{": "\\lbrace ",
    "\\}": "\\rbrace ",
    "\\|": "\\Vert ",
    "\\,": "\\ ",
    "\\:": "\\ ",
    "\\;": "\\ ",
    "\\!": "",
    "*": "\\ast ",
    "<": "< ",
    "_": "_ ",
}
_INLINE_ROW_BREAK = "\\" * 3 + " "  # a row break whether or not one backslash is eaten
_FRAGILE = re.compile(
    r"\\\\\[.*?\]|\\[\\{}|,:;!]|\*(?<!operatorname\*)|<(?=[A-Za-z/])|_(?<=[})\]|']_)(?=\S)"
)
_LINE_HEIGHT = 12  # millimetres
_CUT = "\0"  # stands where exactly one blank line belongs
_STARTS_A_BLOCK = re.compile(r"\$\$|[-*+|] |\||\d+[.)] |!\[|```|~~~|[#>]")
_LIST_MARKER = re.compile(r" *(?:[-*+] +|\d+[.)] +)?")


class Writer:
    """Writes papers, and gathers their figures as SVG files if it has a prefix for the names."""

    def __init__(self, figure_prefix: str | None) -> None:
        self.prefix = figure_prefix
        self.attachments: dict[str, bytes] = {}

    def document(self, paper: Outline) -> str:
        blocks = [
            f"# {escape_markdown(paper.full_title)}",
            *map(escape_markdown, paper.lines),
            " · ".join(map(_field, paper.student)),
            self.prose(paper.instructions, {}),
            cover_markdown(paper.cover) if paper.cover else "",
        ]
        caption = paper.phrases.markdown("answer")
        for section in paper.sections:
            if section.heading:
                marks = section.marks and f" ({escape_markdown(section.marks)})"
                blocks.append(f"## {escape_markdown(section.heading)}{marks}")
            blocks.append(self.prose(section.statement, section.figures))
            for part in section.parts:
                blocks.append(_headed(part, self.prose(part.prompt, section.figures)))
                for text in filter(None, (part.remark, part.working, part.answer)):
                    blocks.append(self.prose(text, section.solution_figures))
                if part.box:
                    blocks.append(self.prose(_box(part.box, caption), {}))
        return "\n\n".join(filter(None, blocks)) + "\n"

    def prose(self, markdown: str, figures: Figures) -> str:
        text = _rewritten(markdown)
        if "](figure:" not in text:
            return text
        return source.PIECE.sub(lambda p: self.figure(p, figures) if p["figure"] else p[0], text)

    def figure(self, piece: re.Match[str], figures: Figures) -> str:
        if self.prefix is None:
            return source.described(piece)
        from urllib.parse import quote

        from pencilml.render.figure import to_svg

        name = f"{self.prefix}-{len(self.attachments) + 1}-{piece['figure']}.svg"
        self.attachments[name] = to_svg(figures[piece["figure"]]).encode()
        alt = escape_markdown(source.alt_text(piece)).replace("]", "\\]")
        return f"![{alt}]({quote(name)})"


@lru_cache(maxsize=1024)
def _rewritten(markdown: str) -> str:
    """Statements and prompts recur: in the solutions, and often in other students' papers."""
    text = source.PIECE.sub(_formula, markdown)
    return "\n\n".join(filter(None, map(_trimmed, text.split(_CUT))))


def _formula(piece: re.Match[str]) -> str:
    if tex := source.inline_of(piece):
        return _inline(tex)
    if not (tex := source.display_of(piece)):
        return piece[0]
    text, start = piece.string, piece.start()
    marker = _LIST_MARKER.match(text, text.rfind("\n", 0, start) + 1, start)
    return _display(tex, " " * len(marker[0] if marker else ""))


def _robust(tex: str, row_break: str) -> str:
    text = _FRAGILE.sub(lambda found: _ROBUST.get(found[0], row_break), source.tex_on_one_line(tex))
    return text + "{}" if text.endswith("\\ ") else text.rstrip()


@lru_cache(maxsize=4096)
def _inline(tex: str) -> str:
    return "$" + _robust(tex, _INLINE_ROW_BREAK) + "$"


@lru_cache(maxsize=1024)
def _display(tex: str, indent: str) -> str:
    """The formula as a paragraph of its own, indented to stay in its list item."""
    rows = [row.strip() for row in _robust(tex, "\\\\\n").split("\n")]
    # A line that began with "- " would start a list.
    rows = [row[0] + row[2:] if row.startswith(("- ", "+ ", "> ")) else row for row in rows]
    formula = f"\n{indent}".join(["$$", *rows, "$$"])
    return f"{_CUT}\n{indent}{formula}{_CUT}{indent}"


def _trimmed(text: str) -> str:
    """Without blank lines at either end, but with its first line's indentation."""
    start = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, start) + 1 :].rstrip()


def _headed(part: Part, prompt: str) -> str:
    if part.is_whole:
        return prompt
    head = (
        f"**{part.label}** "
        + (f"`{part.id}` " if part.id else "")
        + f"*({escape_markdown(part.marks)})*"
    )
    return head + ("\n\n" if _STARTS_A_BLOCK.match(prompt) else " ") + prompt


def _field(field: Field) -> str:
    return f"**{escape_markdown(field.caption)}** {escape_markdown(field.value or '_' * 24)}"


def cover_markdown(cover: Cover) -> str:
    """What a cover adds to the first page."""
    blocks = [escape_markdown(cover.declaration), _field(cover.signature)]
    for rows in cover.tables:
        head, *body = (f"| {' | '.join(map(escape_markdown, row))} |" for row in rows)
        blocks.append("\n".join([head, "|---" * len(rows[0]) + "|", *body]))
    return "\n\n".join(blocks)


def _box(box: Box, caption: str) -> str:
    if box.is_frame:
        return "\n\n".join([caption, *["\\_" * 70] * max(int(box.room // _LINE_HEIGHT), 1)])
    if box.choices:
        return "\n".join(f"- [ ] {choice}" for choice in box.choices)
    if box.rows == (1,):
        return f"{caption} " + "\\_" * int(box.cell_width // 2)
    rows = " \\\\ ".join(" & ".join(["\\square"] * count) for count in box.rows)
    return f"{caption} $\\begin{{bmatrix}}{rows}\\end{{bmatrix}}$"
