"""A whole LaTeX document, for pdflatex with the recommended packages only."""

from collections.abc import Iterable
from importlib.resources import files
from typing import BinaryIO

from pencilml.render import markup
from pencilml.render.latex_text import declarations, escape_latex
from pencilml.render.outline import BLANK_WIDTHS, Box, Figures, Outline, Part, Section
from pencilml.render.source import breakable
from pencilml.render.spool import enclose, spool


def write(papers: Iterable[Outline], output: BinaryIO) -> None:
    size, characters, has_figures = "a4", set[str](), False
    with spool() as bodies:
        for index, paper in enumerate(papers):
            body = "\n\n\\newsheet\n\n" * (index > 0) + _paper(paper, f"end{index}")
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
    title, banner = escape_latex(paper.title), paper.banner.upper()
    student = " \\quad ".join(
        f"{caption}: " + (escape_latex(value) or f"\\blank{{{BLANK_WIDTHS[caption]}mm}}")
        for caption, value in paper.student
    )
    front = [f"{{\\LARGE\\bfseries {title}\\par}}"]
    if banner:
        front.append(f"\\fbox{{\\large\\bfseries {banner}}}\\par")
    front += [f"{escape_latex(line)}\\par" for line in (paper.subtitle, paper.facts) if line]
    return _joined(
        "\\fancyhf{}\n"
        f"\\fancyhead[L]{{\\parbox[b]{{0.82\\linewidth}}{{\\raggedright\\small {student}}}}}\n"
        f"\\fancyhead[R]{{\\small\\bfseries {banner}}}\n"
        f"\\fancyfoot[L]{{\\parbox[t]{{0.78\\linewidth}}{{\\small {title}}}}}\n"
        # LaTeX learns the last page's number on its first run, and prints it on the second.
        f"\\fancyfoot[R]{{\\small Page \\thepage\\ifcsname r@{end_label}\\endcsname"
        f"\\ of \\pageref{{{end_label}}}\\fi}}",
        "{\\centering\n" + "\n".join(front) + "}",
        *("\\newline\n".join(map(escape_latex, lines)) for lines in paper.instructions),
        *map(_section, paper.sections),
        f"\\nopagebreak\\label{{{end_label}}}",
    )


def _section(section: Section) -> str:
    heading = section.heading and f"\\problem{{{escape_latex(section.heading)}}}{{{section.marks}}}"
    opening = _joined(heading, _prose(section.statement, section.figures))
    parts = [_part(part, section) for part in section.parts]
    return _joined("\\newpage" * section.starts_page, opening, *parts)


def _part(part: Part, section: Section) -> str:
    blocks = markup.parse(part.prompt)
    prompt = _blocks(blocks, section.figures)
    if part.id:
        prompt = f"\\texttt{{{escape_latex(part.id)}}}\\quad {prompt}"
    if blocks and not isinstance(blocks[-1], markup.Paragraph):
        prompt += "\n\n\\leavevmode"
    figures = section.solution_figures
    body = _joined(
        prompt + f"\\worth{{{part.marks}}}" * (not part.is_whole),
        part.remark and f"\\framed{{{_prose(part.remark, figures)}}}",
        _prose(part.working, figures),
        part.answer and f"\\nopagebreak {_prose(part.answer, figures)}",
        _box(part.box, part.label) if part.box else "",
    )
    label = "" if part.is_whole else part.label
    question = f"\\begin{{question}}{{{label}}}\n{body}\n\\end{{question}}"
    return f"\\begin{{together}}\n{question}\n\\end{{together}}" if part.box else question


def _box(box: Box, label: str) -> str:
    if box.is_frame:
        return f"\\framebox[\\linewidth]{{\\rule{{0pt}}{{{box.room}mm}}}}"
    if box.choices:
        ticks = (f"\\fit{{{{\\Large$\\square$}} {_prose(c, {})}}}" for c in box.choices)
        answer = " \\quad ".join(ticks)
    else:
        row = "\\hbox{" + "\\kern-0.4pt".join([f"\\cell{{{box.cell_width}mm}}"] * box.columns) + "}"
        answer = "$\\vcenter{\\offinterlineskip" + "\\kern-0.4pt".join([row] * box.rows) + "}$"
    return (
        f"\\vspace*{{{box.room}mm}}{{\\raggedleft{{\\small Answer {label}}}\\quad {answer}\\par}}"
    )


def _prose(markdown: str, figures: Figures) -> str:
    return _blocks(markup.parse(markdown), figures)


def _blocks(blocks: markup.Blocks, figures: Figures) -> str:
    return _joined(*(_block(block, figures) for block in blocks))


def _block(block: markup.Block, figures: Figures) -> str:
    match block:
        case markup.Paragraph(body):
            return _line(body)
        case markup.Display(tex):
            formula = f"$\\displaystyle {tex}$"
            is_one_piece = "\\begin{aligned}" in tex
            return f"\\display{{\\fit{{{formula}}}}}" if is_one_piece else f"\\display{{{formula}}}"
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


def _line(line: markup.Line) -> str:
    return "".join(map(_inline, line))


def _inline(inline: markup.Inline) -> str:
    match inline:
        case markup.Math(tex):
            return f"${tex}$"
        case markup.Code(text):
            return f"\\texttt{{{escape_latex(text)}}}"
        case markup.Emphasis(body, strong):
            return f"\\{'textbf' if strong else 'emph'}{{{_line(body)}}}"
        case _:
            return escape_latex(breakable(inline))


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
