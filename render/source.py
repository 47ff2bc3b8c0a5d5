"""What can be done to Markdown without parsing it: find its formulas and figures, escape text."""

import re
from functools import lru_cache

# A search is several times faster when each alternative starts with a plain character.
PIECE = re.compile(
    r"\$\$(?P<display>(?:[^$\\]++|\\[\s\S])++)\$\$"
    r"|\$(?P<inline>(?:[^$\\\n]++|\\[\s\S]|\n(?![ \t]*\n))++)\$"
    r"|!\[(?P<alt>[^\n]*?)\]\(figure:(?P<figure>[\w-]+)\)"
    r"|\\(?P<escaped>[^A-Za-z])|`(?P<ticks>`*)(?P<code>[^\n]+?)`(?P=ticks)"
    r"|\$|\\[A-Za-z]+"
)
"""A formula, a figure, something that only looks like one, or TeX that has lost its dollars."""

_SPECIAL = re.compile(r"[\\`*_\[\]<>|$&#~^@]|^[-+=:]|(?:(?<=^\d)|(?<=^\d\d))[.)](?= |$)")
_NUMBERED = re.compile(r"^(\d{3,})([.)])(?= |$)")
_LONG_RUN = re.compile(r"[!-~]{50,}")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\uf8ff]")


def one_line(text: str) -> str:
    """Plain text with each run of white space as one space, and no control characters."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))


def breakable(text: str) -> str:
    """With places to break a long run without spaces, which would otherwise leave the page."""
    return _LONG_RUN.sub(lambda run: "\N{ZERO WIDTH SPACE}".join(run[0]), text)


@lru_cache(maxsize=1024)
def escape_markdown(text: str) -> str:
    """Markdown, on one line, that reads as exactly this text."""
    return _NUMBERED.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", one_line(text)))


def formula_of(piece: re.Match[str]) -> str:
    """A piece's TeX on one line, or "" if it is not a formula."""
    return tex_on_one_line(piece["inline"] or piece["display"] or "")


def tex_on_one_line(tex: str) -> str:
    tex = " ".join(tex.split())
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
