"""A part's key: plain data that is enough to mark an answer right or wrong."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pencilml.generator.ask import LABEL_KINDS
from pencilml.generator.errors import RejectedError
from pencilml.generator.exact_text import exact_text
from pencilml.generator.graph import Graph, Part
from pencilml.generator.values import leaves, to_float, to_floats
from pencilml.grader import Kind, make_kind

SAME = 1e-6
"""The share of the tolerance within which two values are one value, computed two ways."""


@dataclass(frozen=True)
class Key:
    id: str
    kind: str
    options: Mapping[str, Any]
    """For the grader: tolerance, labels, variables and so on."""
    texts: tuple[str, ...]
    """Every right answer, the model one first."""
    marks: float

    @cached_property
    def grader(self) -> Kind[Any]:
        return make_kind(self.kind, **self.options)

    @cached_property
    def values(self) -> tuple[Any, ...]:
        return tuple(self.grader.read(text) for text in self.texts)

    def with_tolerance(self, tolerance: float | None) -> "Key":
        """With another relative tolerance. A part that has an absolute one keeps it."""
        if tolerance is None or self.kind in (*LABEL_KINDS, "integer"):
            return self
        return replace(self, options={**self.options, "tolerance": tolerance})


def exact_keys(graph: Graph) -> dict[str, Key]:
    right = graph.right_values(exact=True)
    return {
        name: Key(
            name,
            part.ask.kind,
            part.options,
            tuple(dict.fromkeys(key_text(part, value) for value in right[name])),
            part.node.step.marks,
        )
        for name, part in graph.parts(graph.exact).items()
    }


def key_text(part: Part, value: Any) -> str:
    """The exact text, proved to read back. Decimals stand in where it is too long to."""
    kind = part.kind
    if any(_is_out_of_range(leaf) for leaf in leaves(value)):
        raise RejectedError(f"'{part.node.id}' lies between 1e-300 and 1e300 in size")
    floats = to_floats(value)
    try:
        text = exact_text(part.ask.kind, value, part.options.get("vars", ()))
        if kind.matches(kind.read(text), floats, SAME):
            return text
    except ValueError:  # Past the grader's limits, or Python's on the digits of an integer.
        pass
    if not callable(value):
        text = kind.write(floats, 15)
        if kind.matches(kind.read(text), floats, SAME):
            return text
    raise RejectedError(f"the key of '{part.node.id}' reads back as itself")


def _is_out_of_range(leaf: Any) -> bool:
    if isinstance(leaf, str | float) or callable(leaf):
        return False
    try:
        size = abs(to_float(leaf))
    except OverflowError:
        return True
    if size == 0:
        return bool(leaf.is_nonzero if hasattr(leaf, "is_nonzero") else leaf)
    return not 1e-300 <= size <= 1e300
