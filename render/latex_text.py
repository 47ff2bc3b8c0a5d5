"""Plain text as LaTeX that pdflatex can set with its standard fonts."""

import re
import unicodedata
from functools import cache

from pencilml.render.formula.symbols import ATOMS

_SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    # Braces keep these from forming a ligature or being read as an option.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\N{NO-BREAK SPACE}": "~",
    "\N{SOFT HYPHEN}": r"\-",
    "\N{ZERO WIDTH SPACE}": r"\hspace{0pt plus 0.1pt}",
    "√": r"\ensuremath{\surd}",
    # Greek letters that TeX leaves to their Latin doubles.
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
}
_ESCAPES = {ord(character): latex for character, latex in _SPECIAL.items() if character.isascii()}
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_NATIVE = "ĐđıŁłŊŋŒœ–—‘’‚“”„…•‰€†‡™"
"""Beyond Latin-1, what LaTeX reads from UTF-8 by itself."""
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
        "\u0323\u0326\u0327\u0328",
        [*"`'^~=u.\"rHv", "d", "textcommabelow", "c", "k"],
        strict=True,
    )
)
_VIETNAMESE = {"\u031b": "horn", "\u0309": "hookabove"}
_UNCOMPOSED = re.compile(f"([^\\W_])([{''.join(_ACCENTS)}])")
"""A letter and its accent for which Unicode has no one character, such as x̄."""
_ABOVE = 230  # the combining class of accents that sit above their letter
_SYMBOLS = {atom.text: command for command, atom in ATOMS.items() if not atom.text.isascii()}


def escape_latex(text: str) -> str:
    """Characters beyond ASCII stay as they are, so the document needs their `declarations`."""
    escaped = unicodedata.normalize("NFC", text).translate(_ESCAPES)
    if not escaped.isascii():
        escaped = _UNCOMPOSED.sub(lambda found: _accented(*found[0]) or found[0], escaped)
    return _LIGATURE.sub(r"\g<0>{}", escaped)


def declarations(latex: str) -> str:
    """Preamble lines that teach pdflatex this text's characters, or a stand-in for each."""
    lines = []
    for character in sorted(set(latex)):
        code = f"{ord(character):04X}"
        if not character.isascii() and (drawn := _character(character)) != character:
            drawn = drawn or f"\\missing{{{code}}}"
            lines.append(f"\\DeclareUnicodeCharacter{{{code}}}{{{drawn}}}\n")
    return "".join(lines)


def can_set(character: str) -> bool:
    return character in _ACCENTS or bool(_character(character))


@cache
def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character.isspace():
        return " "
    if character <= "ÿ" or character in _NATIVE:
        return character if character.isprintable() else ""
    if character in _SYMBOLS:
        return f"\\ensuremath{{{_SYMBOLS[character]}}}"
    return _composed(character)


def _composed(character: str) -> str:
    """A character built from simpler ones: an accented letter, a subscript or a ligature."""
    codes = unicodedata.decomposition(character).split()
    tag = codes.pop(0) if codes and codes[0].startswith("<") else ""
    parts = [chr(int(code, 16)) for code in codes]
    if not tag and len(parts) == 2:
        return _accented(*parts)
    if not all(map(_character, parts)):
        return ""
    text = "".join(map(_character, parts))
    command = {"<sub>": "textsubscript", "<super>": "textsuperscript"}.get(tag)
    return f"\\{command}{{{text}}}" if command else text


def _accented(letter: str, mark: str) -> str:
    base, accent = _character(letter), (_ACCENTS | _VIETNAMESE).get(mark)
    if not (base and accent):
        return ""
    is_stacked = not letter.isascii() and unicodedata.combining(mark) == _ABOVE
    return f"\\stacked{{\\{accent}}}{{{base}}}" if is_stacked else f"\\{accent}{{{base}}}"
