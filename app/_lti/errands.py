"""What the server does for platforms between requests: it sends grades and reads rosters."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from pencilml._host.announcing import EVERY_SECONDS
from pencilml._host.host import GradeChange
from pencilml._lti.calls import UnavailableError
from pencilml._lti.roster import take_roster
from pencilml._lti.scores import send_due
from pencilml._lti.tool import Tool
from pencilml.generator.errors import PencilMLError


class Errands:
    def __init__(self, tool: Tool) -> None:
        self._tool = tool

    def run_once(self) -> None:
        tool, listeners = self._tool, self._tool.host.listeners
        for platform, context in tool.connected():
            if self._hear not in listeners:  # Only now, since announcing takes work.
                listeners.append(self._hear)
            if context.roster_is_wanted:
                try:
                    note = take_roster(tool, platform, context)
                except PencilMLError as error:
                    note = f"The roster was not taken: {error}"
                tool.store.contexts.note_roster(context, note)
            for link in tool.store.scores.links(context):
                if link.quiz in tool.host.quizzes:
                    with suppress(UnavailableError):
                        send_due(tool, tool.services(platform), link)

    def _hear(self, change: GradeChange) -> None:
        """The queue is filled from what the host has stored, so nothing rests on this call."""
        self._tool.has_errands.set()


@contextmanager
def running(tool: Tool) -> Iterator[None]:
    """In a thread of its own, while the server runs."""
    errands, is_over = Errands(tool), Event()

    def work() -> None:
        while not is_over.wait(1):
            tool.has_errands.clear()
            try:
                errands.run_once()
            except Exception:
                logging.getLogger(__name__).exception("An errand for a platform failed.")
            tool.has_errands.wait(EVERY_SECONDS)

    Thread(target=work, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
        tool.has_errands.set()
