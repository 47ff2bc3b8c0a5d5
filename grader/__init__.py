"""Read one typed answer and compare it with one key.

Only `check_answer` is public, as `pencilml.check_answer`. The rest serves the other packages.
"""

from pencilml.grader.check import Verdict, check_answer, make_kind
from pencilml.grader.errors import BadKeyError, UnreadableError
from pencilml.grader.kinds import kind_named
from pencilml.grader.kinds.boxes import Boxes, BoxType
from pencilml.grader.kinds.kind import Kind, MadeOf
from pencilml.grader.kinds.two_meanings import read_against
from pencilml.grader.parsing.limits import MAX_DEPTH, MAX_LENGTH
from pencilml.grader.parsing.text import is_blank

__all__ = [
    "MAX_DEPTH",
    "MAX_LENGTH",
    "BadKeyError",
    "BoxType",
    "Boxes",
    "Kind",
    "MadeOf",
    "UnreadableError",
    "Verdict",
    "check_answer",
    "is_blank",
    "kind_named",
    "make_kind",
    "read_against",
]
