"""Read each distinct text once.

Reading is most of the cost of marking. A class types the same few answers again and again, and
the search for another student's version reads every key and answer a second time.
"""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from pencilml._quiz import Issued
from pencilml.generator.keys import Key
from pencilml.grader import Kind, make_kind

_MOST_TEXTS = 100_000
_graders: dict[str, Kind[Any]] = {}


class _SharedKey(Key):
    @cached_property
    def grader(self) -> Kind[Any]:
        name = f"{self.kind} {self.options}"
        if name not in _graders:
            grader = _graders[name] = make_kind(self.kind, **self.options)
            # A kind is frozen and its values are immutable, so one reading serves everyone.
            vars(grader)["read"] = lru_cache(_MOST_TEXTS)(grader.read)
        return _graders[name]


def sharing_readings(issued: Issued) -> Issued:
    keys = (_SharedKey(k.id, k.kind, k.options, k.texts, k.marks) for k in issued.keys)
    return replace(issued, keys=tuple(keys))
