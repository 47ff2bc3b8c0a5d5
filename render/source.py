"""What can be done to Markdown without parsing it: find its formulas and figures, escape text."""

import re
from functools import lru_cache

from pencilml.render.formula.portable import portable

# A search is several times faster when each alternative starts with a plain character.
PIECE = re.compile(
    r"\$\$(?P<display>(?:[^$\\]++|\\[\s\S]|\$[^$\n]++\$(?=[^$]*?\}))++)\$\$"
    r"|\$(?P<inline>(?:[^$\\\n]++|\\[\s\S]|\n(?![ \t]*\n))++)\$"
    r"|!\[(?P<alt>[^\n]*?)\]\(figure:(?P<figure>[\w-]+)\)"
    r"|\\\[(?P<bracketed>(?:[^\\\n]++|\\[^\[\]]|\n(?![ \t]*\n))++)\\\]"
    r"|\\\((?P<parenthesised>(?:[^\\]++|\\[^()])++)\\\)"
    r"|\\(?P<environment>begin\{(?P<name>(?:align|equation|gather|multline|eqnarray)\*?)\}"
    r"[\s\S]{0,20000}?\\end\{(?P=name)\})"
    r"|```(?P<fenced>[^`\n]*\n[\s\S]*?```)|~~~(?P<tildes>[^~\n]*\n[\s\S]*?~~~)"
    r"|\\(?P<escaped>[^A-Za-z])|`(?P<ticks>`*)(?P<code>[^\n]+?)`(?P=ticks)"
    r"|\$|\\[A-Za-z]+"
)
"""A formula, a figure, something that only looks like one, or TeX that has lost its dollars."""

# A closing bracket is harmless alone, and escaped it would end a displayed formula.
_SPECIAL = re.compile(r"[\\`*_\[<>|$&#~^@]|^[-+=:]|(?:(?<=^\d)|(?<=^\d\d))[.)](?= |$)")
_NUMBERED = re.compile(r"^(\d{3,})([.)])(?= |$)")
_LONG_RUN = re.compile(r"[!-~]{50,}")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\uf8ff]")


def one_line(text: str) -> str:
    """Plain text with each run of white space as one space, and no control characters."""
    return printable(" ".join(text.split()))


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def breakable(text: str) -> str:
    """With places to break a long run without spaces, which would otherwise leave the page."""
    return _LONG_RUN.sub(lambda run: "\N{ZERO WIDTH SPACE}".join(run[0]), text)


@lru_cache(maxsize=1024)
def escape_markdown(text: str) -> str:
    """Markdown, on one line, that reads as exactly this text."""
    return _NUMBERED.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", one_line(text)))


def formula_of(piece: re.Match[str]) -> str:
    """A piece's TeX on one line, or "" if it is not a formula."""
    return tex_on_one_line(inline_of(piece) or display_of(piece))


def inline_of(piece: re.Match[str]) -> str:
    return piece["inline"] or piece["parenthesised"] or ""


def display_of(piece: re.Match[str]) -> str:
    environment = piece["environment"] and "\\" + piece["environment"]
    return piece["display"] or piece["bracketed"] or environment or ""


def is_text(piece: re.Match[str]) -> bool:
    """Whether it is an escape or code, in which nothing is mathematics."""
    return bool(piece["escaped"] or piece["code"] or piece["fenced"] or piece["tildes"])


def tex_on_one_line(tex: str) -> str:
    tex = " ".join(portable(" ".join(tex.split())).split())
    return tex + " {}" if tex.endswith("\\") else tex  # A closing "\ " keeps its space.


def alt_text(figure: re.Match[str]) -> str:
    return re.sub(r"\\([^\w\s]|_)", r"\1", figure["alt"])


def described(figure: re.Match[str]) -> str:
    return f"*Figure: {escape_markdown(alt_text(figure))}*"


def describe_figures(markdown: str) -> str:
    """The Markdown with each figure replaced by its description in italics."""
    if "](figure:" not in markdown:
        return markdown
    return PIECE.sub(lambda piece: described(piece) if piece["figure"] else piece[0], markdown)
