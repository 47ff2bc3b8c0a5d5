"""Spread a long job over the cores, with results in order and few of them held at once."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice, starmap
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pencilml.generator.errors import PencilMLError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
J = TypeVar("J")

SECONDS_PER_WORKER = 6.0
"""The least work that repays starting a process and importing everything in it."""
MOST_WORKERS = 60
"""Windows can wait for no more."""
_JOBS_AHEAD = 4
BATCH = 25
"""Students. The same code run for many in a row stays in the processor's cache."""


class Workers(NamedTuple):
    pool: "Executor | None" = None
    size: int = 1

    def map(self, work: Callable[..., T], jobs: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """In one process, a job starts only when the result before it has been taken."""
        if self.pool is None:
            yield from starmap(work, jobs)
            return
        started: deque[Future[T]] = deque()
        for job in jobs:
            started.append(self.pool.submit(work, *job))
            if len(started) > _JOBS_AHEAD * self.size:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()

    def map_batches(
        self, work: Callable[[list[J]], list[T]], jobs: Iterable[J], total: int
    ) -> Iterator[T]:
        """The result of each job, from `work` that does several jobs at a time."""
        # Smaller batches let every process have some of a short list.
        size = min(BATCH, 1 + total // (_JOBS_AHEAD * self.size)) if self.pool else BATCH
        remaining = iter(jobs)
        batches = iter(lambda: list(islice(remaining, size)), [])
        return chain.from_iterable(self.map(work, zip(batches)))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers_for(seconds: float) -> Iterator[Workers]:
    """As many as this much work can keep busy."""
    size = min(cores(), MOST_WORKERS, int(seconds / SECONDS_PER_WORKER))
    if size < 2:
        yield Workers()
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    # A forked process would inherit the open database and Typst's threads.
    settings = (gc.get_threshold(),)
    pool = ProcessPoolExecutor(size, get_context("spawn"), _follow_parent, settings)
    try:
        yield Workers(pool, size)
    except BrokenExecutor:
        raise PencilMLError(
            "a worker process was stopped, perhaps for lack of memory. Nothing is lost: "
            "run the command again."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent(thresholds: tuple[int, int, int]) -> None:
    """Share its settings, leave Ctrl-C to it, and end when it does, even if it is killed."""
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(*thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
