"""Mark a problem's answers together, so that an error costs its marks once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pencilml.generator.entry_marker import EntryMarker
from pencilml.generator.errors import PencilMLError, suggest
from pencilml.generator.graph import Graph
from pencilml.generator.keys import Key
from pencilml.generator.marker import Marker, reproduces
from pencilml.generator.marks import Marking, PartMark, Shares, Status
from pencilml.grader import MadeOf, kind_named

__all__ = ["Marking", "PartMark", "Shares", "Status", "mark", "reproduces"]

_UNSUPPORTED = "This follows from your earlier answers, but none of them earned marks."


def mark(
    keys: Sequence[Key],
    answers: Mapping[str, object],
    load_graph: Callable[[], Graph | None],
    shares: Shares | None = None,
    *,
    partial_credit: bool = True,
) -> Marking:
    """Keys alone decide what is right. The graph is loaded only to explain what is not.

    Stored keys may outlive the family that made them. Without a graph that reproduces them,
    there is no follow-through and no named mistake.

    Stored quizzes are marked again with `partial_credit=False`, so its marks must never change.
    """
    known = [key.id for key in keys]
    for name in answers:
        if name not in known:
            raise PencilMLError(f"this problem has no part '{name}'. {suggest(str(name), known)}")
    marker = (EntryMarker if partial_credit else Marker)(keys, load_graph, shares or Shares())
    marks = marker.mark_all(answers)
    numeric = {key.id for key in keys if kind_named(key.kind).made_of is not MadeOf.LABELS}
    if not any(part.score for part in marks if part.id in numeric):
        marks = [_unsupported(m) if m.undiagnosed and m.id not in numeric else m for m in marks]
    return Marking(tuple(marks))


def _unsupported(part: PartMark) -> PartMark:
    return replace(part, status="incorrect", score=0, feedback=_UNSUPPORTED, undiagnosed=False)
