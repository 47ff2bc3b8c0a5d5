"""Find the formulas in a problem's texts, with what the words around them say."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from pencilml.generator.arithmetic.chains import Chain, chains
from pencilml.generator.arithmetic.grouping import name_of
from pencilml.render import MarkupError, source
from pencilml.render.formula.parser import parse
from pencilml.render.formula.tree import Row

_SLOT = "\0"
_RELATION = re.compile(r"[=<>]|\\(?:approx|[lg]eq?)(?![a-z])")
_SENTENCE_END = re.compile(r"(?<=[.!])\s+(?=[A-Z])|\n\n(?=[A-Z])|(?<=[.!])\n\n|\n(?=\|)")
_NOT_ASSERTED = re.compile(
    r"\?|n't|\b(?:not|no(?! (?!longer)\w)|never|cannot|fail|false(?! positive| negative)|untrue"
    r"|wrong|incorrect|mistake|impossible|absurd|contradict|violat|whether|if|unless|would|need"
    r"|requir|claim|suppos|assum|check(?!:)|test(?! (?:set|data|loss|error|accuracy|point|sample)))"
    r"(?:s|e?d|es?|ing|ion)?\b",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r"\b(?:find|compute|calculate|evaluate|determine|give|what is)\s+(?:the\s+)?"
    r"(?:(?!(?:of|for|from|at|in|to|with|by|given|using|when|if|after|twice|half)\b)[\w-]+,?\s+){0,3}"
    + _SLOT,
    re.IGNORECASE,
)


class Passage(NamedTuple):
    place: str
    text: str
    is_working: bool = True
    """A question may print a false equation on purpose, so only its definitions are used."""
    key: Any = None
    """Of the part that it belongs to. None for the statement."""
    prompt: str = ""
    """For a solution, what it answers."""


class Printed(NamedTuple):
    passage: Passage
    chain: Chain
    sentence: str
    ends_passage: bool

    @property
    def is_asserted(self) -> bool:
        """False if its sentence may ask, deny or suppose."""
        return not _NOT_ASSERTED.search(self.sentence)


def printed_in(passage: Passage) -> Iterator[Printed]:
    prose, formulas = _lifted(passage.text)
    remaining = enumerate(formulas, start=1)
    ends_in_formula = prose.rstrip(". \n").endswith(_SLOT)
    for sentence in _SENTENCE_END.split(prose):
        for count, tex in islice(remaining, sentence.count(_SLOT)):
            found = _chains(tex)
            for chain in found:
                is_last = ends_in_formula and count == len(formulas) and chain is found[-1]
                yield Printed(passage, chain, sentence, is_last)


def asked_name(prompt: str) -> str | None:
    """The L of "Find the loss $L$" or of "Find $L = …$", but not of "Find the root of $L$"."""
    prose, formulas = _lifted(prompt)
    if not (request := _REQUEST.search(prose)):
        return None
    tex = formulas[prose.count(_SLOT, 0, request.end()) - 1]
    found = _chains(tex)
    return name_of(found[0].sides[0] if found else _tree(tex))


@lru_cache(maxsize=256)
def _lifted(text: str) -> tuple[str, tuple[str, ...]]:
    formulas: list[str] = []

    def lift(piece: re.Match[str]) -> str:
        if not (tex := source.formula_of(piece)):
            return " "
        formulas.append(tex)
        return _SLOT

    return source.PIECE.sub(lift, text.replace(_SLOT, "")), tuple(formulas)


@lru_cache(maxsize=1024)
def _chains(tex: str) -> tuple[Chain, ...]:
    return tuple(chains(_tree(tex))) if _RELATION.search(tex) else ()


def _tree(tex: str) -> Row:
    try:
        return parse(tex)
    except MarkupError:
        return ()  # The check of the markup reports it.
