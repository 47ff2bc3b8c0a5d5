"""The many ways in which people write TeX, respelled in what amsmath and MathJax both know.

LaTeX, Markdown and learning platforms get a formula as text, so it is the text that is rewritten.
Nothing is refused here: what is not understood is left for the parser to name.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from pencilml.render.formula.symbols import ATOMS, INDEPENDENT

MOST_LENGTH = 20_000

_OPERATORS = "Var var Cov cov Corr tr Tr trace diag rank sign sgn softmax ReLU KL"
_SYNONYMS = {
    f"\\{name}": meaning
    for meaning, names in {
        r"\boldsymbol": "bm pmb bold mathbfit",
        r"\mathbb": "mathbbm mathds Bbb",
        r"\mathcal": "mathscr",
        r"\mathit": "mathnormal",
        r"\text": "textrm textnormal textup textsc mbox hbox",
        r"\textit": "emph",
        r"\overset": "stackrel",
        r"\dfrac": "cfrac",
        r"\bmod": "mod",
        r"\phantom": "hphantom",
        r"\binom": "tbinom dbinom",
        r"\dots": "dotsc dotso",
        r"\cdots": "dotsb dotsm dotsi",
        r"\top": "transpose",
        r"\varepsilon": "eps",
        r"\,": "thinspace",
        r"\;": "thickspace enspace",
        r"\operatorname*{arg\,max}": "argmax",
        r"\operatorname*{arg\,min}": "argmin",
        r"\mathbb{R}": "R reals Reals",
        r"\mathbb{E}": "E",
        r"\mathbb{Z}": "Z",
        INDEPENDENT: "indep Perp upmodels",
        ":=": "coloneqq coloneq",
        "=:": "eqqcolon",
        "<": "lt",
        ">": "gt",
        r"[\![": "llbracket",
        r"]\!]": "rrbracket",
        r"\:": "> medspace",
        " ": "nonumber notag allowbreak mathstrut strut",
    }.items()
    for name in names.split()
} | {f"\\{name}": f"\\operatorname{{{name}}}" for name in _OPERATORS.split()}
_CHARACTERS = {
    **{atom.text: name for name, atom in reversed(ATOMS.items()) if not atom.text.isascii()},
    "⋅": r"\cdot",
    "µ": r"\mu",
    "∆": r"\Delta",
    "‖": r"\|",
    "⊥": r"\perp",
    "’": "'",
    "′": "'",
    "–": "-",
    "≔": ":=",
    "≝": r"\overset{\text{def}}{=}",
    "°": r"^\circ",
}
_ALPHABETS = {
    "DOUBLE-STRUCK": r"\mathbb",
    "SCRIPT": r"\mathcal",
    "BOLD ITALIC": r"\boldsymbol",
    "BOLD": r"\mathbf",
    "ITALIC": "",
}
_ENVIRONMENTS = {
    **dict.fromkeys(("align", "flalign", "split"), "aligned"),
    **dict.fromkeys(("gather", "multline"), "gathered"),
    "dcases": "cases",
    "eqnarray": "aligned",
    "equation": "",
    "displaymath": "",
}


def _braced(depth: int) -> str:
    """A pattern for what may stand between two braces."""
    inner = rf"|\{{{_braced(depth - 1)}\}}" if depth else ""
    return rf"(?:[^{{}}\\]|\\.{inner})*+"


_BODY = _braced(5)
_SIDE = rf"(?:[^{{}}\\]|\\(?!(?:over|choose)\b).|\{{{_BODY}\}})*+"
_WORDS = r"\\(?:text(?:bf|it|tt|sf)?|operatorname\*?) *\{"
_PIECE = re.compile(
    rf"{_WORDS}[^{{}}]*\}}|\\[A-Za-z]+|\\.|[²³¹⁰-⁻]+|[₀-₋]+|.[\u0300-\u036f]|[^ -~]"
)
_COMMAND = re.compile(r"(\\[A-Za-z]+|\\.)")
_ACCENTS = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0303": r"\tilde"}


def _environment(found: re.Match[str]) -> str:
    name = _ENVIRONMENTS[found[2]]
    return f"\\{found[1]}{{{name}}}" if name else " "


def _words_around_mathematics(found: re.Match[str]) -> str:
    pieces = found[2].split("$")
    return "".join(
        f" {piece} " if at % 2 else piece and f"{found[1]}{piece}}}"
        for at, piece in enumerate(pieces)
    )


_RULES: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    ("eqnarray", r"&([^&]{0,20})&", r"&\1 "),
    ("\\begin", rf"\\(begin|end) *\{{({'|'.join(_ENVIRONMENTS)})\*?\}}", _environment),
    ("\\label", r"\\label\{[^{}]*\}", " "),
    ("\\tag", r"\\tag\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
    ("\\pmod", rf"\\pmod\{{({_BODY})\}}", r"\\ (\\operatorname{mod} \1)"),
    ("\\norm", rf"\\norm\{{({_BODY})\}}", r"\\left\\lVert \1 \\right\\rVert "),
    ("\\abs", rf"\\abs\{{({_BODY})\}}", r"\\left\\lvert \1 \\right\\rvert "),
    ("\\xright", rf"\\xrightarrow\{{({_BODY})\}}", r"\\overset{\1}{\\longrightarrow}"),
    ("\\xleft", rf"\\xleftarrow\{{({_BODY})\}}", r"\\overset{\1}{\\longleftarrow}"),
    ("\\over", rf"(?<!\\)\{{({_SIDE})\\over\b({_SIDE})\}}", r"{\\frac{\1}{\2}}"),
    ("\\choose", rf"(?<!\\)\{{({_SIDE})\\choose\b({_SIDE})\}}", r"{\\binom{\1}{\2}}"),
    ("{\\", rf"(?<!\\)\{{\\(bf|rm|it|cal|sf|tt)\b *({_BODY})\}}", r"{\\math\1{\2}}"),
    ("\\left<", r"\\left<", r"\\left\\langle "),
    ("\\right>", r"\\right>", r"\\right\\rangle "),
    ("\\mathbb", r"\\mathbb *(?:1|\{ *1 *\})", r"\\mathbb{1}"),
    # LaTeX would leave a small Greek letter as it is, which no writer means.
    ("\\mathbf", r"\\mathbf(?= *(?:\\[a-z]+|\{ *\\[a-z]+ *\}))", r"\\boldsymbol"),
    (
        "\\boldsymbol",
        rf"(?<!\\)([_^]) *(\\boldsymbol *(?:\{{{_BODY}\}}|\\[A-Za-z]+|\w))",
        r"\1{\2}",
    ),
]
"""Each is a trigger, which is cheap to look for, a pattern and its replacement."""


@lru_cache(maxsize=4096)
def portable(tex: str) -> str:
    if len(tex) > MOST_LENGTH:
        return tex
    if "$" in tex:
        words = r"(\\(?:text[a-z]*|mbox) *\{)((?:[^{}$]*+\$[^$]*+\$)++[^{}$]*+)\}"
        tex = re.sub(words, _words_around_mathematics, tex)
    pieces = _COMMAND.split(tex)
    tex = "".join(map(_SYNONYMS.get, pieces, pieces))
    if not tex.isascii():
        tex = _PIECE.sub(_respelled, tex)
    for trigger, pattern, replacement in _RULES:
        if trigger in tex:
            tex = re.sub(pattern, replacement, tex)
    return tex


def _respelled(found: re.Match[str]) -> str:
    piece = found[0]
    if piece[0] == "\\":
        return piece
    if unicodedata.decomposition(piece[0]).startswith(("<super>", "<sub>")):
        mark = "^" if "<super>" in unicodedata.decomposition(piece[0]) else "_"
        return f"{mark}{{{unicodedata.normalize('NFKC', piece).replace('−', '-')}}}"
    letter, *marks = list(piece if piece in _CHARACTERS else unicodedata.normalize("NFD", piece))
    if not marks:
        return _character(letter)
    accent = _ACCENTS.get("".join(marks))
    return f"{accent}{{{_character(letter)}}}" if accent and letter.isalpha() else piece


def _character(character: str) -> str:
    if spelled := _CHARACTERS.get(character):
        return spelled + " " * spelled[-1].isalpha()
    plain, name = unicodedata.normalize("NFKC", character), unicodedata.name(character, "")
    font = next((command for word, command in _ALPHABETS.items() if word in name), None)
    if font is None or len(plain) != 1 or plain == character:
        return character
    return f"{font}{{{_character(plain).strip()}}}"
