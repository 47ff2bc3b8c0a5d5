"""Read one typed answer and compare it with one key.

Only `check_answer` is public, as `pencilml.check_answer`. The rest serves the other packages.
"""

from pencilml.grader.check import Verdict, check_answer, make_kind
from pencilml.grader.kind import BadKeyError, Kind, UnreadableError
from pencilml.grader.limits import MAX_DEPTH, MAX_LENGTH
from pencilml.grader.text import is_blank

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
