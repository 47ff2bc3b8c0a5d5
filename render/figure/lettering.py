"""How wide a label is, and which of its letters are variables."""

import re
import unicodedata
from functools import lru_cache

SIZE = 9.0
SMALL = 8.0

# A lone small letter other than the article "a", or a capital used as a function.
_VARIABLE = re.compile(
    r"((?<![A-Za-zÀ-ɏα-ω'’])(?!a [a-z])(?:[a-zα-ω](?![A-Za-zÀ-ɏα-ω])|[A-Z](?=\())[\u0300-\u036f]*)"
)
_SCRIPT = re.compile("[\u1d62-\u1d6a\u2070-\u209c\u2c7c¹²³]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """The text without the control characters that XML and TeX refuse."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def runs(text: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is a variable and so set in italics."""
    return [(run, index % 2 == 1) for index, run in enumerate(_VARIABLE.split(text)) if run]


@lru_cache(maxsize=1024)
def text_width(text: str, size: float) -> float:
    """An estimate, generous enough for each output format's serif font."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if character in " .,:;|!'ijl":
        return 0.32
    if character in "()[]ftr" or _SCRIPT.match(character):
        return 0.44
    if character in "MW" or unicodedata.east_asian_width(character) in "WF":
        return 1.05
    return 0.8 if character.isupper() or character in "mw+−=<>%×±≤≥" else 0.55
