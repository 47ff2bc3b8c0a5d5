"""HTML: a fragment for another page, or one whole file that needs no network."""

from collections.abc import Callable, Iterable
from html import escape
from importlib.resources import files
from typing import TYPE_CHECKING, BinaryIO, Literal, NamedTuple

from pencilml.render import markup
from pencilml.render.answer_boxes import Box
from pencilml.render.formula.mathml import to_mathml
from pencilml.render.outline import Cover, Field, Figures, Outline, Part, Section
from pencilml.render.paging import paged
from pencilml.render.phrases import PLACEHOLDER, Phrases
from pencilml.render.spool import enclose, spool

if TYPE_CHECKING:
    from pencilml.render.figure import Figure

# A fragment carries its own layout, because a learning platform takes no style sheet.
_CENTRED = 'style="text-align:center;margin:0.7em 0;padding:0.2em 0;overflow:auto hidden"'
_LISTING = 'style="white-space:pre-wrap;margin:0.7em 0 0.7em 1em"'
_TABLE = 'style="border-collapse:collapse;margin:0 auto"'
_CELL = 'style="text-align:{};padding:0.15em 0.7em"'
_TEXT_SIZE = 1.15


class Fragments(NamedTuple):
    """Turns Markdown into HTML."""

    figures: Figures
    math: Literal["mathml", "tex"] = "mathml"
    image: "Callable[[str, Figure], str] | None" = None

    def prose(self, markdown: str) -> str:
        return "\n".join(map(self._block, markup.parse(markdown)))

    def _block(self, block: markup.Block) -> str:
        match block:
            case markup.Paragraph(body):
                return f"<p>{self._line(body)}</p>"
            case markup.Display(tex) if self.math == "tex":
                return f"<p>$${escape(tex, quote=False)}$$</p>"
            case markup.Display(tex):
                return f"<div {_CENTRED}>{to_mathml(tex, display=True)}</div>"
            case markup.Listing(code):
                return f"<pre {_LISTING}><code>{escape(chr(10).join(code))}</code></pre>"
            case markup.Picture(name, alt):
                return f"<div {_CENTRED}>{self._picture(name, alt)}</div>"
            case markup.Items(items, start):
                listed = "".join(f"<li>{''.join(map(self._block, item))}</li>" for item in items)
                return (
                    f"<ul>{listed}</ul>" if start is None else f'<ol start="{start}">{listed}</ol>'
                )
            case markup.Table(aligns, header, rows):
                head = self._row(header, aligns, "th")
                lines = "\n".join(self._row(row, aligns, "td") for row in rows)
                table = f"<table {_TABLE}><thead>{head}</thead><tbody>\n{lines}</tbody></table>"
                return f"<div {_CENTRED}>{table}</div>"

    def _picture(self, name: str, alt: str) -> str:
        from pencilml.render.figure import to_svg

        figure = self.figures[name]
        if self.image is None:
            return to_svg(figure)
        return f'<img src="{escape(self.image(name, figure))}" alt="{escape(alt)}">'

    def _row(self, cells: tuple[markup.Line, ...], aligns: tuple[str, ...], tag: str) -> str:
        row = "".join(
            f"<{tag} {_CELL.format(align)}>{self._line(cell)}</{tag}>"
            for cell, align in zip(cells, aligns, strict=True)
        )
        return f"<tr>{row}</tr>"

    def _line(self, line: markup.Line) -> str:
        return "".join(map(self._inline, line))

    def _inline(self, inline: markup.Inline) -> str:
        match inline:
            case markup.Math(tex):
                return f"\\({escape(tex, quote=False)}\\)" if self.math == "tex" else to_mathml(tex)
            case markup.Code(text):
                return f"<code>{escape(text)}</code>"
            case markup.Emphasis(body, strong):
                tag = "strong" if strong else "em"
                return f"<{tag}>{self._line(body)}</{tag}>"
            case _:
                return escape(inline, quote=False)


def write(papers: Iterable[Outline], output: BinaryIO) -> None:
    title, language, count, pages = "", "", "", []
    with spool() as articles:
        for index, paper in enumerate(papers):
            title, count = paper.full_title, _page_count(paper)
            language, paper = paper.phrases.text("language"), paged(paper, _TEXT_SIZE)
            pages.append(_page_rule(paper, f"paper{index}"))
            article = f'<article style="page:paper{index}">\n{_paper(paper)}\n</article>\n'
            articles.write(_as_homework(article, paper).encode())
        if len(pages) == 1:  # A browser counts the pages of the whole file, not of each paper.
            pages.append(f"@page {{ @bottom-right {{ content: {count}; font-size: 9pt }} }}")
        style = files(__package__).joinpath("paper.css").read_text("utf-8") + "\n".join(pages)
        head = (
            f'<!DOCTYPE html>\n<html lang="{escape(language)}">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{escape(title)}</title>\n<style>\n{style}\n</style>\n</head>\n<body>\n"
        )
        enclose(head, articles, "</body>\n</html>\n", output)


def _as_homework(article: str, paper: Outline) -> str:
    if not paper.homework:
        return article
    from pencilml.render.form import sheet

    return sheet.OPENING + article + sheet.closing(paper.homework)


def _page_count(paper: Outline) -> str:
    pieces = enumerate(PLACEHOLDER.split(paper.phrases.text("page")))
    return " ".join(f"counter({text})" if at % 2 else _css_string(text) for at, text in pieces)


def _page_rule(paper: Outline, name: str) -> str:
    student = "\N{EM SPACE}".join(f"{f.caption} {f.value or '_' * 24}" for f in paper.student)
    corners = {"top-left": student, "top-right": paper.banner, "bottom-left": paper.footer}
    boxes = " ".join(
        f"@{corner} {{ content: {_css_string(text)}; font-size: 9pt }}"
        for corner, text in corners.items()
    )
    return f"@page {name} {{ size: {paper.size}; margin: 22mm 20mm; {boxes} }}"


def _css_string(text: str) -> str:
    return '"' + "".join(f"\\{ord(c):06x} " if c in '"\\<>&' else c for c in text) + '"'


def _paper(paper: Outline) -> str:
    student = "".join(map(_field, paper.student))
    banner = paper.banner and f'<p class="banner">{escape(paper.banner)}</p>'
    lines = "".join(f"<p>{escape(line)}</p>" for line in paper.lines)
    header = f"<header><h1>{escape(paper.title)}</h1>{banner}{lines}</header>"
    instructions = Fragments({}).prose(paper.instructions)
    if paper.cover:
        opening = _cover(paper.cover, paper.phrases, header + student, instructions)
    else:
        opening = (student and f'<div class="student">{student}</div>') + header + instructions
    return "\n".join([opening, *(_section(s, paper.is_compact) for s in paper.sections)])


def _field(field: Field) -> str:
    blank = f'<span class="blank" style="width:{field.width}mm"></span>'
    value = f"<b>{escape(field.value)}</b>" if field.value else blank
    return f'<span class="field">{escape(field.caption)} {value}</span>'


def _cover(cover: Cover, phrases: Phrases, front: str, instructions: str) -> str:
    def row(cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>"

    tables = "".join(f"<table>{''.join(map(row, rows))}</table>" for rows in cover.tables)
    return (
        f'<div class="cover">{front}<h2>{escape(phrases.text("instructions"))}</h2>{instructions}'
        f'<p class="declaration">{escape(cover.declaration)}</p>{_field(cover.signature)}'
        f'<div class="scores"><i>{escape(phrases.text("for_marker"))}</i>{tables}</div></div>'
    )


def _section(section: Section, is_compact: bool) -> str:
    marks = section.marks and f'<span class="marks">[{escape(section.marks)}]</span>'
    parts = "\n".join(_part(part, section) for part in section.parts)
    return "\n".join(
        [
            '<section class="starts-page">' if section.starts_page else "<section>",
            section.heading and f"<h2>{escape(section.heading)} {marks}</h2>",
            Fragments(section.figures).prose(section.statement),
            f'<div class="key">{parts}</div>' if is_compact else parts,
            "</section>",
        ]
    )


def _part(part: Part, section: Section) -> str:
    solved = Fragments(section.solution_figures)
    name = part.id and f"<p><code>{escape(part.id)}</code></p>"
    place = f' id="prompt-{part.label}"' if part.typed else ""
    prompt = f"<div{place}>{name}{Fragments(section.figures).prose(part.prompt)}</div>"
    marks = f'<span class="marks">[{escape(part.marks)}]</span>'
    labelled = f'<div class="prompt"><b>{part.label}</b>\n{prompt}\n{marks}</div>'
    pieces = [
        f'<div class="part{" starts-page" * part.starts_page}">',
        prompt if part.is_whole else labelled,
        part.remark and f'<div class="remark">{solved.prose(part.remark)}</div>',
        solved.prose(part.working),
        solved.prose(part.answer),
        _box(part.box, part.caption) if part.box else "",
        _typing(part),
        "</div>",
    ]
    return "\n".join(filter(None, pieces))


def _typing(part: Part) -> str:
    if not part.typed:
        return ""
    from pencilml.render.form import sheet

    return sheet.boxes(*part.typed, part.label, part.box.choices if part.box else ())


def _box(box: Box, caption: str) -> str:
    if box.is_frame:
        return f'<div class="answer" style="height:{box.room}mm;border:1px solid"></div>'
    body = "".join(f'<div class="tick">{Fragments({}).prose(c)}</div>' for c in box.choices)
    if box.is_list:
        return f'<div class="options" style="padding-bottom:{box.room}mm">{body}</div>'
    if not body:
        columns = f"grid-template-columns:repeat({box.columns},minmax(0,{box.cell_width}mm))"
        body = f'<div class="cells" style="{columns}">{"<span></span>" * sum(box.rows)}</div>'
    caption = f"<small>{escape(caption)}</small>"
    return f'<div class="answer" style="padding-top:{box.room}mm">{caption}{body}</div>'
