"""Go through a large class on every core. Each process opens the store for itself."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from pencilml._catalogue import Catalogue
from pencilml._grading.gradebook import Gradebook, reopen_gradebook
from pencilml._quiz.built import OvertakenError
from pencilml._workers import workers_for

T = TypeVar("T")
J = TypeVar("J")

Task = Callable[[list[J]], list[T]]
"""Does several jobs at a time."""

_until_exit = ExitStack()


@contextmanager
def spread(
    book: Gradebook,
    start: Callable[..., Task[J, T]],
    *arguments: Hashable,
    jobs: Sequence[J],
    seconds: float,
) -> Iterator[Iterator[T]]:
    """Each job's result, in order, from the task that `start(book, *arguments)` gives.

    The book's settings must be stored. `seconds` is a rough cost of it all.
    """
    # No other process can open a scratch copy.
    with workers_for(0 if book.store.is_scratch else seconds) as workers:
        if workers.pool:
            order = book.folder, book.catalogue, book.revision, start, *arguments
            yield workers.map_batches(partial(_work, order), jobs, len(jobs))
        else:
            yield workers.map_batches(start(book, *arguments), jobs, len(jobs))


def _work(order: tuple[Any, ...], batch: list[Any]) -> list[Any]:
    return _started(*order)(batch)


@cache
def _started(
    folder: Path,
    catalogue: Catalogue,
    revision: int,
    start: Callable[..., Task[Any, Any]],
    *arguments: Hashable,
) -> Task[Any, Any]:
    book = _until_exit.enter_context(reopen_gradebook(folder, catalogue))
    if book.revision != revision:
        raise OvertakenError
    return start(book, *arguments)
