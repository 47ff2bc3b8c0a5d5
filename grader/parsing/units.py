"""Words beside a number that cannot change its value: its name, what it counts, or its unit."""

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
_MEASURE = re.compile(
    r"^(?:the )?(?:(?:roc|test|training|total|expected|bayes|posterior|sample) )?"
    r"(?:auc|area|accuracy|precision|recall|sensitivity|specificity|f_?1(?: score)?|score|loss"
    r"|error(?: rate)?|risk|margin|bias|threshold|entropy|gain|mean|variance|correlation|density"
    r"|probability|evidence|likelihood|posterior|distance|radius|volume|similarity)"
    r"(?: of)? (?=-?\.?\d[^=]*$)",
    re.IGNORECASE,
)
"""A closed list, since a word such as "minus", "over" or "twice" does change the value."""
_AFTER_A_VALUE = r"(?:(?<=[\d.)\]}%])|(?<=pi)|(?<=inf)|(?<=[\])]'))"
_NOT_THE_END = r"[\w(]| {0,9}\^| {0,9}[\d.]+$"
"""What makes it the start of something else, as in "cm^2", "min(1, 2)" and "2 min 30"."""


def without_count(text: str) -> str:
    """
    >>> without_count("6 words")
    '6'
    """
    return _COUNTED.sub("", text)


def without_measure(text: str) -> str:
    """
    >>> without_measure("AUC 0.8")
    '0.8'
    """
    return _MEASURE.sub("", text)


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
