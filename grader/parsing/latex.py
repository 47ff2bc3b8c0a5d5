"""Everyday LaTeX, rewritten as the plain text that a person would type instead."""

import re

from pencilml.grader.errors import UnreadableError
from pencilml.grader.parsing.limits import MAX_DEPTH, too_deep

_SYMBOLS = {
    spelling: plain
    for plain, spellings in {
        "*": "cdot times ast star",
        "/": "div",
        "±": "pm",
        "∓": "mp",
        "=": "approx simeq sim equiv propto",
        "<=": "le leq leqslant",
        ">=": "ge geq geqslant",
        "!=": "ne neq",
        "<": "lt langle",
        ">": "gt rangle",
        "->": "to rightarrow longrightarrow Rightarrow mapsto",
        "←": "gets leftarrow longleftarrow",
        "∈": "in",
        "∪": "cup",
        "∩": "cap",
        "∅": "emptyset varnothing",
        "∖": "setminus backslash",
        " or ": "lor vee",
        " and ": "land wedge",
        "inf": "infty",
        "T": "top intercal",
        "|": "mid vert lvert rvert |",
        "||": "Vert lVert rVert",
        "...": "dots ldots cdots",
        "{": "{ lbrace",
        "}": "} rbrace",
        "[": "lbrack",
        "]": "rbrack",
        "%": "%",
        "_": "_",
        " ": ", ; : quad qquad",
        "\n": "\\",
        "": "! ( ) [ ] left right middle big Big bigl bigr Bigl Bigr bigg Bigg biggl biggr "
        "displaystyle textstyle rm bf",
    }.items()
    for spelling in spellings.split()
} | {" ": " "}
_WRAPPERS = re.compile(
    r"text(rm|bf|it|tt)?|math(rm|bf|it|sf|bb|cal)|operatorname|boldsymbol|bm|mbox|boxed|fbox"
    r"|(wide)?(hat|tilde)|bar|vec|overline|underline|num"
)
_PIECE = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_MATRIX = re.compile(
    r"\\begin\s*\{(?:([pbB]?matrix|smallmatrix)\}|(array)\}\s*\{[lcr| ]*\})(.*?)"
    r"\\end\s*\{(?:\1|\2)\}",
    re.DOTALL,
)
_ROW_BREAK = re.compile(r"\\\\(?:\[[\d.]+[a-z]{2}\])?")
_REPEATING = re.compile(r"(\.\d*)\\(?:overline|bar|dot)\s*(?:\{(\d+)\}|(\d))")


def from_latex(text: str) -> str:
    r"""Plain text for the LaTeX in `text`. A fraction of whole numbers keeps a fraction slash.

    >>> from_latex(r"\dfrac{\sqrt2}{\pi} + 3\frac12")
    '((sqrt(2))/(pi)) + 3(1⁄2)'
    """
    text = _MATRIX.sub(_matrix, text)
    text = _REPEATING.sub(lambda match: match[1] + (match[2] or match[3]) * 12, text)
    text = re.sub(r"\\(?:left|right)\.", "", text)
    text = re.sub(r"\{([^{}]*)\\over\b([^{}]*)\}", r"\\frac{\1}{\2}", text)
    return _until(None, _PIECE.findall(text)[::-1], 0)


def _matrix(match: re.Match[str]) -> str:
    # Each row ends in a comma, so that a space inside its only cell does not divide the cell.
    rows = [" ".join(row.split()) for row in _ROW_BREAK.split(match[3]) if row.strip()]
    return "[" + ";".join(row.replace("&", ", ") + "," for row in rows) + "]"


def _until(closer: str | None, pieces: list[str], depth: int) -> str:
    """Consume `pieces`, which is a stack, up to and including `closer`."""
    plain: list[str] = []
    while pieces:
        piece = pieces.pop()
        if piece == closer:
            return "".join(plain)
        plain.append(
            "{" + _group(pieces, depth) + "}" if piece == "{" else _piece(piece, pieces, depth)
        )
    if closer:
        raise UnreadableError(f"A closing {closer} is missing.")
    return "".join(plain)


def _group(pieces: list[str], depth: int, closer: str = "}") -> str:
    if depth >= MAX_DEPTH:
        raise too_deep()
    return _until(closer, pieces, depth + 1)


def _argument(pieces: list[str], depth: int) -> str:
    while pieces and pieces[-1].isspace():
        pieces.pop()
    if not pieces:
        raise UnreadableError("This stops in the middle of a LaTeX command. Please finish it.")
    if depth >= MAX_DEPTH:
        raise too_deep()
    piece = pieces.pop()
    return _group(pieces, depth) if piece == "{" else _piece(piece, pieces, depth + 1)


def _piece(piece: str, pieces: list[str], depth: int) -> str:
    if piece[0] != "\\" or len(piece) == 1:
        return piece
    command = piece[1:]
    if command in _SYMBOLS:
        return _SYMBOLS[command]
    if command in ("frac", "dfrac", "tfrac", "cfrac", "nicefrac"):
        top, bottom = _argument(pieces, depth).strip(), _argument(pieces, depth).strip()
        return (
            f"({top}⁄{bottom})" if top.isdigit() and bottom.isdigit() else f"(({top})/({bottom}))"
        )
    if command == "binom":
        return f"binomial({_argument(pieces, depth)}, {_argument(pieces, depth)})"
    if command == "sqrt":
        if pieces and pieces[-1] == "[":
            pieces.pop()
            index = _group(pieces, depth, "]")
            return f"root({_argument(pieces, depth)}, {index})"
        return "sqrt" if pieces and pieces[-1] == "(" else f"sqrt({_argument(pieces, depth)})"
    if _WRAPPERS.fullmatch(command):
        return _argument(pieces, depth)
    # Greek letters and functions are spelled as in plain text.
    return command.removeprefix("var") if command.isalpha() else piece
