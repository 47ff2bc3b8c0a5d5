"""`pencilml history`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pencilml._cli._regrading import folder_argument
from pencilml._cli._shared import usage_errors
from pencilml._cli._terminal import Terminal

if TYPE_CHECKING:
    from pencilml._storage.quiz import Event


@click.command("history")
@folder_argument
@click.argument("student", required=False)
def command(folder: Path, student: str | None) -> None:
    """Print what changed in a quiz's grading, and when.

    With a STUDENT's id or e-mail address, other students' changes are left out. Times are in UTC.

    \b
    Examples:
      pencilml history midterm
      pencilml history midterm 1001
    """
    from pencilml._quiz import open_built
    from pencilml._quiz.naming import find_student

    # A copy, so that looking at an earlier release's quiz does not upgrade it.
    with open_built(folder, Terminal().note, scratch=True) as store:
        events = store.results.history()
        if student is not None:
            with usage_errors():
                wanted = ("", find_student(store.sittings.all(), student).id)
            events = [event for event in events if event.student in wanted]
    click.echo("\n".join(map(_line, events)) or "Nothing has been graded yet.", err=not events)


def _line(event: "Event") -> str:
    from pencilml.render.source import one_line

    change = (event.before or event.after) and f"{event.before or 'none'} → {event.after or 'none'}"
    fields = (event.time, event.event, event.student, event.label, change, event.note)
    return "  ".join(map(one_line, filter(None, fields)))
