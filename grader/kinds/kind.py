"""What every kind of answer can do: read typed text, compare values and write one back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

V = TypeVar("V")


class Slip(NamedTuple):
    """A general error that fits any problem, such as a lost sign."""

    id: str
    feedback: str


@dataclass(frozen=True, kw_only=True)
class Kind(ABC, Generic[V]):
    """One kind of answer with its options. Values are plain floats, labels and tuples."""

    name: ClassVar[str]
    tolerance: float = 0.01
    """Relative to the key, edge included."""
    absolute: float | None = None
    """When set, replaces the relative tolerance."""

    @abstractmethod
    def read(self, typed: str) -> V:
        """Read the whole text, or raise `UnreadableError`."""

    @abstractmethod
    def matches(self, answer: V, key: V, slack: float = 1.0) -> bool:
        """Whether the answer is the key, within `slack` times the tolerance."""

    @abstractmethod
    def write(self, value: V, figures: int = 6) -> str:
        """Plain text that `read` takes back, rounded to this many significant figures."""

    def slip(self, answer: V, key: V) -> Slip | None:
        """The general slip that turns the key into this wrong answer, if there is one."""
        return None

    def shaped(self, answer: V, key: V) -> V:
        """The answer as a later step needs it, where its text left the type or the shape open."""
        return answer

    def flaw(self, key: V) -> str | None:
        """Why this value cannot serve as a key, if it cannot."""
        return None
