"""Words after a number that cannot change its value: what it counts, or the question's own unit."""

import re
from collections.abc import Sequence
from functools import lru_cache

_COUNTED = re.compile(
    r"(?<=[\w)!]) (?:(?:different|distinct|unique|possible|free|trainable|learnable|nearest"
    r"|principal|support|training|test|data|hidden|state|word|total) ){0,2}"
    r"(?:(?:sample|point|neighbou?r|word|bigram|trigram|n-?gram|product|multiplication|path"
    r"|sequence|feature|dimension|parameter|step|component|pc|observation|example|ordering|way"
    r"|arrangement|permutation|value|vector|eigenvector|pixel|weight|operation|term|cluster|update"
    r"|iteration|epoch|error|mistake|unit|layer|node|split|fold|model|measurement|trial)s?"
    r"|entry|entries|class|classes|leaf|leaves)"
    r"(?: in (?:all|total)| total| (?:are )?(?:needed|required))?(?=$| or (?:more|less|fewer)$)",
    re.IGNORECASE,
)
_AFTER_A_VALUE = r"(?:(?<=[\d.)\]}%])|(?<=pi)|(?<=inf)|(?<=[\])]'))"
_NOT_THE_END = r"[\w(]| {0,9}\^| {0,9}[\d.]+$"
"""What makes it the start of something else, as in "cm^2", "min(1, 2)" and "2 min 30"."""


def without_count(text: str) -> str:
    """
    >>> without_count("6 words")
    '6'
    """
    return _COUNTED.sub("", text)


def without_unit(text: str, unit: Sequence[str]) -> str:
    """Plain text without these spellings, wherever one follows a value.

    >>> without_unit("(3 cm, 4cm)", ["cm"]), without_unit("3 cm^2", ["cm"])
    ('(3, 4)', '3 cm^2')
    """
    return _pattern(tuple(unit)).sub("", text) if unit else text


@lru_cache(maxsize=256)
def _pattern(unit: tuple[str, ...]) -> re.Pattern[str]:
    spellings = "|".join(map(_spelling, sorted(unit, key=len, reverse=True)))
    return re.compile(rf"{_AFTER_A_VALUE} {{0,9}}(?:{spellings})(?!{_NOT_THE_END})", re.IGNORECASE)


def _spelling(name: str) -> str:
    """A pattern that also allows the brackets which LaTeX and superscripts leave behind."""
    pieces = (
        rf"(?:{re.escape(piece)}|\( ?{re.escape(piece)} ?\)|\{{{re.escape(piece)}\}})"
        for piece in re.findall(r"-?\w+|\S", name)
    )
    return " {0,2}".join(pieces)
