"""A whole LaTeX document, for pdflatex with the recommended packages only."""

from collections.abc import Iterable
from importlib.resources import files
from typing import BinaryIO

from pencilml.render import markup
from pencilml.render.answer_boxes import CELL_GAP, Box
from pencilml.render.latex_text import declarations, escape_latex
from pencilml.render.outline import Cover, Field, Figures, Outline, Part, Section
from pencilml.render.paging import paged
from pencilml.render.phrases import PLACEHOLDER
from pencilml.render.source import breakable
from pencilml.render.spool import enclose, spool

_TEXT_SIZE = 1.07


def write(papers: Iterable[Outline], output: BinaryIO) -> None:
    size, characters, has_figures = "a4", set[str](), False
    with spool() as bodies:
        for index, paper in enumerate(papers):
            body = "\n\n\\newsheet\n\n" * (index > 0) + _paper(
                paged(paper, _TEXT_SIZE), f"end{index}"
            )
            bodies.write(body.encode())
            size = paper.size
            characters.update(body)
            has_figures |= "\\begin{picture}" in body
        preamble = files(__package__).joinpath("preamble.tex").read_text(encoding="utf-8")
        if has_figures:
            from pencilml.render.figure import LATEX_PREAMBLE

            preamble += LATEX_PREAMBLE
        preamble += declarations("".join(characters))
        head = f"\\documentclass[11pt,{size}paper]{{article}}\n{preamble}\n\\begin{{document}}\n\n"
        enclose(head, bodies, "\n\n\\end{document}\n", output)


def _paper(paper: Outline, end_label: str) -> str:
    title, banner = escape_latex(paper.title), escape_latex(paper.banner)
    front = [f"{{\\LARGE\\bfseries {title}\\par}}"]
    if banner:
        front.append(f"\\fbox{{\\large\\bfseries {banner}}}\\par")
    front += [f"{escape_latex(line)}\\par" for line in paper.lines]
    opening = "{\\centering\n" + "\n".join(front) + "}"
    if paper.cover:
        opening = _cover(paper, paper.cover, opening)
    else:
        opening = _joined(opening * (not paper.is_compact), _prose(paper.instructions, {}))
    return _joined(
        _margins(paper, end_label),
        opening,
        *map(_key if paper.is_compact else _section, paper.sections),
        f"\\nopagebreak\\label{{{end_label}}}",
    )


def _margins(paper: Outline, end_label: str) -> str:
    student = " \\quad ".join(map(_field, paper.student))
    numbers = {"page": "\\thepage{}", "pages": f"\\pageref{{{end_label}}}"}
    pieces = enumerate(PLACEHOLDER.split(paper.phrases.text("page")))
    page = "".join(numbers.get(text, text) if at % 2 else escape_latex(text) for at, text in pieces)
    footer = escape_latex(paper.footer)
    return (
        "\\fancyhf{}\n"
        f"\\fancyhead[L]{{\\parbox[b]{{0.85\\linewidth}}{{\\raggedright\\small {student}}}}}\n"
        f"\\fancyhead[R]{{\\small\\bfseries {escape_latex(paper.banner)}}}\n"
        f"\\fancyfoot[L]{{\\parbox[t]{{0.78\\linewidth}}{{\\small {footer}}}}}\n"
        # LaTeX learns the last page's number on its first run, and prints it on the second.
        f"\\fancyfoot[R]{{\\small\\ifcsname r@{end_label}\\endcsname {page}\\else\\thepage\\fi}}"
    )


def _field(field: Field) -> str:
    value = escape_latex(field.value) or f"\\blank{{{field.width}mm}}"
    return f"{escape_latex(field.caption)} {value}"


def _cover(paper: Outline, cover: Cover, front: str) -> str:
    heading, caption = (escape_latex(paper.phrases.text(n)) for n in ("instructions", "for_marker"))
    student = "\\par\\bigskip ".join(map(_field, paper.student))
    tables = "\\par ".join(
        f"\\begin{{scores}}{{{len(rows[0]) - 1}}}"
        + "".join(" & ".join(map(escape_latex, row)) + " \\\\\\hline\n" for row in rows)
        + "\\end{scores}"
        for rows in cover.tables
    )
    return "\n\n\\vfill\n".join(
        [
            "\\thispagestyle{empty}\\null",
            front,
            f"{{\\centering\\large {student}\\par}}",
            f"\\problem{{{heading}}}{{}}\n\n{_prose(paper.instructions, {})}",
            f"{escape_latex(cover.declaration)}\\par\\bigskip {_field(cover.signature)}",
            f"{{\\centering\\emph{{{caption}}}\\par {tables}\\par}}",
            "\\newpage",
        ]
    )


def _heading(section: Section) -> str:
    marks = escape_latex(section.marks and f"[{section.marks}]")
    heading = section.heading and f"\\problem{{{escape_latex(section.heading)}}}{{{marks}}}"
    return _joined("\\newpage" * section.starts_page, heading)


def _key(section: Section) -> str:
    parts = _joined(*(_part(part, section) for part in section.parts))
    return f"{_heading(section)}\n\\begin{{key}}\n{parts}\n\\end{{key}}"


def _section(section: Section) -> str:
    parts = [_part(part, section) for part in section.parts]
    return _joined(_heading(section), _prose(section.statement, section.figures), *parts)


def _part(part: Part, section: Section) -> str:
    blocks = markup.parse(part.prompt)
    prompt = _blocks(blocks, section.figures)
    if part.id:
        prompt = f"\\texttt{{{escape_latex(part.id)}}}\\quad {prompt}"
    if blocks and not isinstance(blocks[-1], markup.Paragraph):
        prompt += "\n\n\\leavevmode"
    figures = section.solution_figures
    body = _joined(
        prompt + f"\\worth{{{escape_latex(part.marks)}}}" * (not part.is_whole),
        part.remark and f"\\framed{{{_prose(part.remark, figures)}}}",
        _prose(part.working, figures),
        part.answer and f"\\nopagebreak {_prose(part.answer, figures)}",
        _box(part.box, part.caption) if part.box else "",
    )
    label = "" if part.is_whole else part.label
    question = f"\\begin{{question}}{{{label}}}\n{body}\n\\end{{question}}"
    if part.box and not part.box.is_long:
        question = f"\\begin{{together}}\n{question}\n\\end{{together}}"
    return _joined("\\newpage" * part.starts_page, question)


def _box(box: Box, caption: str) -> str:
    if box.is_frame:
        return f"\\framebox[\\linewidth]{{\\rule{{0pt}}{{{box.room}mm}}}}"
    room, caption = f"\\vspace*{{{box.room}mm}}", f"{{\\small {escape_latex(caption)}}}"
    if box.is_list:
        return "".join(f"\\option{{{_prose(choice, {})}}}\n" for choice in box.choices) + room
    if box.choices:
        answer = " \\quad ".join(f"\\fit{{\\tick\\ {_prose(c, {})}}}" for c in box.choices)
    else:
        cell, gap = f"\\cell{{{box.cell_width}mm}}", f"\\kern{CELL_GAP}mm"
        rows = [f"\\hbox{{{gap.join([cell] * count)}}}" for count in box.rows]
        stack = f"$\\vcenter{{\\offinterlineskip{gap.join(rows)}}}$"
        answer = "\\par\\leavevmode".join(rows) if box.is_long else stack
    return f"{room}{{\\raggedleft{caption}\\quad {answer}\\par}}"


def _prose(markdown: str, figures: Figures) -> str:
    return _blocks(markup.parse(markdown), figures)


def _blocks(blocks: markup.Blocks, figures: Figures) -> str:
    return _joined(*(_block(block, figures) for block in blocks))


def _block(block: markup.Block, figures: Figures) -> str:
    match block:
        case markup.Paragraph(body):
            return _line(body)
        case markup.Display(tex):
            formula = f"$\\displaystyle {_formula(tex)}$"
            is_one_piece = "\\begin{aligned}" in tex
            return f"\\display{{\\fit{{{formula}}}}}" if is_one_piece else f"\\display{{{formula}}}"
        case markup.Listing(code):
            rows = (escape_latex(breakable(row)).replace(" ", "\\ ") for row in code)
            return "\\listing{" + "".join(f"\\mbox{{}}{row}\\par\n" for row in rows) + "}"
        case markup.Picture(name):
            from pencilml.render.figure import to_latex

            return f"{{\\centering\\fit{{{to_latex(figures[name], escape_latex)}}}\\par}}"
        case markup.Items(items, start):
            lines = (
                ("\\item " if start is None else f"\\item[{start + index}.] ")
                + _blocks(item, figures)
                for index, item in enumerate(items)
            )
            opening = "\\begin{itemize}\\setlength{\\itemsep}{0pt}\\setlength{\\parskip}{0.2em}"
            return "\n".join([opening, *lines, "\\end{itemize}"])
        case markup.Table():
            return _table(block)


def _table(table: markup.Table) -> str:
    columns = "".join(align[0] for align in table.aligns)
    header, *rows = (" & ".join(map(_line, row)) + " \\\\" for row in (table.header, *table.rows))
    head, body = f"\\toprule\n{header}\n\\midrule", "\n".join([*rows, "\\bottomrule"])
    if table.is_long:
        long = f"\\begin{{longtable}}{{{columns}}}\n{head}\\endhead\n{body}\n\\end{{longtable}}"
        return f"{{\\small{long}}}"
    tabular = f"\\begin{{tabular}}{{{columns}}}\n{head}\n{body}\n\\end{{tabular}}"
    return f"{{\\centering\\fit{{{tabular}}}\\par}}"


def _formula(tex: str) -> str:
    """The standard blackboard font has no digits."""
    return tex.replace("\\mathbb{1}", "{\\indicator}")


def _line(line: markup.Line) -> str:
    return "".join(map(_inline, line))


def _inline(inline: markup.Inline) -> str:
    match inline:
        case markup.Math(tex):
            return f"${_formula(tex)}$"
        case markup.Code(text):
            return f"\\texttt{{{escape_latex(text)}}}"
        case markup.Emphasis(body, strong):
            return f"\\{'textbf' if strong else 'emph'}{{{_line(body)}}}"
        case _:
            return escape_latex(breakable(inline))


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
