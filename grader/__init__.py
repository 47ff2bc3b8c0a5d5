"""Read one typed answer and compare it with one key."""

from pencilml.grader.check import Verdict, check_answer, make_kind
from pencilml.grader.kind import BadKeyError, Kind, Slip, UnreadableError
from pencilml.grader.limits import MAX_DEPTH, MAX_LENGTH, MAX_MAGNITUDE
from pencilml.grader.text import is_blank

__all__ = [
    "MAX_DEPTH",
    "MAX_LENGTH",
    "MAX_MAGNITUDE",
    "BadKeyError",
    "Kind",
    "Slip",
    "UnreadableError",
    "Verdict",
    "check_answer",
    "is_blank",
    "make_kind",
]
