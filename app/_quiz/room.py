"""Room for working, from the length of the worked solutions to some other draws.

A student's own solution is not used: its length would differ between sheets, and hint at the key.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import TYPE_CHECKING

from pencilml.render.source import PIECE
from pencilml.render.view import Question

if TYPE_CHECKING:
    from pencilml.generator.problem import Problem

# Millimetres. A line of handwriting takes 9 for some 50 symbols.
_PER_SYMBOL, _BESIDES, _BEFORE_TICKS, _MOST = 0.16, 8, 2, 100
_UNSEEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\(?:left|right|math[a-z]+|text|boldsymbol)\b|\\\W")
_SYMBOL = re.compile(r"\\[A-Za-z]+|[^\s{}&^_]")


def rooms_from(samples: Iterable["Problem"]) -> dict[str, float]:
    """By part id."""
    found = defaultdict(list)
    for problem in samples:
        for question, worked in zip(problem.view.questions, problem.solution.parts, strict=True):
            found[question.id].append(_room(question, worked.working))
    return {part: round(fmean(rooms)) for part, rooms in found.items()}


def _room(question: Question, working: str) -> float:
    """An option is chosen in the head, unless the solution displays a calculation."""
    is_ticked = question.boxes.type.is_ticked
    pieces = PIECE.finditer(working)
    tex = " ".join(p["display"] or (not is_ticked and p["inline"]) or "" for p in pieces)
    symbols = len(_SYMBOL.findall(_UNSEEN.sub("", tex)))
    return min((_BEFORE_TICKS if is_ticked else _BESIDES) + _PER_SYMBOL * symbols, _MOST)
