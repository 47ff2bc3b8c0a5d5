"""One thread does all of the server's work on one quiz's store.

The jobs that are waiting share a transaction, so a busy class costs few trips to the disk and the
store can keep its rollback journal. No job's result is handed back before that is committed.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from pencilml._catalogue import Catalogue
from pencilml._grading.gradebook import Gradebook, reopen_gradebook

T = TypeVar("T")
_Job = tuple[Callable[[Gradebook], Any], Future[Any]]

_PAUSE_SECONDS = 0.002
"""Between transactions, so that `grade` and the desk get their turn however busy it is."""


class Clerk:
    def __init__(self, folder: Path, catalogue: Catalogue) -> None:
        self._folder, self._catalogue = folder, catalogue
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._book: Gradebook | None = None
        self._thread = Thread(target=self._work, daemon=True)
        self._thread.start()

    def do(self, job: Callable[..., T], *arguments: Any) -> T:
        """`job(book, *arguments)`, whole or not at all. The result must not use the store again."""
        future: Future[T] = Future()
        self._jobs.put((lambda book: job(book, *arguments), future))
        return future.result()

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join()

    def _work(self) -> None:
        with ExitStack() as self._opened:
            while first := self._jobs.get():
                waiting = [first, *(self._jobs.get() for _ in range(self._jobs.qsize()))]
                self._answer([job for job in waiting if job])
                if None in waiting:
                    return
                if not self._jobs.empty():
                    time.sleep(_PAUSE_SECONDS)

    def _answer(self, batch: list[_Job]) -> None:
        try:
            outcomes = self._run([job for job, _ in batch])
        except Exception as error:
            outcomes = [(None, error)] * len(batch)
        for (_, future), (result, fault) in zip(batch, outcomes, strict=True):
            if fault:
                future.set_exception(fault)
            else:
                future.set_result(result)

    def _run(self, jobs: list[Callable[[Gradebook], Any]]) -> list[tuple[Any, Exception | None]]:
        if not self._book:
            self._book = self._opened.enter_context(reopen_gradebook(self._folder, self._catalogue))
        book = self._book
        outcomes: list[tuple[Any, Exception | None]] = []
        with book.holding():
            for job in jobs:
                try:
                    with book.store.step():
                        result = job(book)
                    outcomes.append((result, None))
                except Exception as error:
                    if not book.store.is_in_transaction:  # SQLite took back the others' work too.
                        raise
                    outcomes.append((None, error))
        return outcomes
