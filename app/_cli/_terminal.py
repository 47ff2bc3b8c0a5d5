"""Messages and progress, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

from pencilml._cli._shared import warn

T = TypeVar("T")

QUIET_SECONDS = 2.0


class Terminal:
    def note(self, message: str) -> None:
        click.echo(message, err=True)

    def warn(self, message: str) -> None:
        warn(message)

    def track(self, task: str, items: Iterable[T], total: int) -> Iterator[T]:
        """Quick work is silent. A terminal gets one line that changes, and a log a few lines."""
        is_terminal = sys.stderr.isatty()
        due, shown = time.monotonic() + QUIET_SECONDS, False
        for done, item in enumerate(items, 1):
            yield item
            if time.monotonic() >= due or (shown and done == total):
                line = "\r" * is_terminal + f"{task}: {done:,} of {total:,}"
                click.echo(line, err=True, nl=not is_terminal or done == total)
                due, shown = time.monotonic() + (0.2 if is_terminal else 5), True
