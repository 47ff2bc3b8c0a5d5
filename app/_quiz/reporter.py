"""How long work tells the user of itself."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

T = TypeVar("T")


class Reporter(Protocol):
    def note(self, message: str) -> None: ...

    def warn(self, message: str) -> None: ...

    def track(self, task: str, items: Iterable[T], total: int) -> Iterator[T]:
        """Goes through the items while it shows how far it has come."""
