"""Read one typed answer and compare it with one key.

Only `check_answer` is public, as `pencilml.check_answer`. The rest serves the other packages.
"""

from pencilml.grader.check import Verdict, check_answer, make_kind
from pencilml.grader.errors import BadKeyError, UnreadableError
from pencilml.grader.kinds.kind import Kind
from pencilml.grader.parsing.limits import MAX_DEPTH, MAX_LENGTH
from pencilml.grader.parsing.text import is_blank

__all__ = [
    "MAX_DEPTH",
    "MAX_LENGTH",
    "BadKeyError",
    "Kind",
    "UnreadableError",
    "Verdict",
    "check_answer",
    "is_blank",
    "make_kind",
]
