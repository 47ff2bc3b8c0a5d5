"""What the commands share that change something, grade, and say what came of it."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from pencilml._catalogue import Catalogue
from pencilml._cli._shared import usage_errors
from pencilml._cli._terminal import Terminal

if TYPE_CHECKING:
    from pencilml._grading.gradebook import Gradebook
    from pencilml._grading.regrade import Outcome
    from pencilml._quiz import BuiltQuiz

_MOST_LINES = 10

folder_argument = click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show whose grade would change, and write nothing."
)


class Grading(NamedTuple):
    """What every command that grades is told."""

    folder: Path
    catalogue: Catalogue
    dry_run: bool
    as_json: bool
    quiz_file: Path | None = None


Step = Callable[["Gradebook"], None]
"""Stores one change, whole or not at all."""


def change_and_grade(
    grading: Grading,
    *steps: Step,
    formats: Sequence[str] = (),
    dismissing: Sequence[str] = (),
    gradebooks: Sequence[str] = (),
) -> None:
    from pencilml._grading.gradebook import open_gradebook
    from pencilml._grading.model import Grade
    from pencilml._grading.regrade import Request, regrade
    from pencilml._lms.gradebooks import gradebook_files
    from pencilml.render.source import one_line
    from pencilml.render.typesetter import check_printable

    check_printable(formats)
    folder, catalogue, dry_run, as_json, quiz_file = grading
    request = Request(formats, dismissing, partial(gradebook_files, gradebooks))
    # A change that is refused must not leave the ones before it stored, so several are rehearsed.
    is_rehearsed = len(steps) + bool(dismissing) > 1
    for scratch in [True] if dry_run else [True] * is_rehearsed + [False]:
        with open_gradebook(folder, catalogue, quiz_file, scratch=scratch) as book:
            for step in steps:
                book.afresh(partial(step, book))
            outcome = regrade(book, request, Terminal())
    for note in dict.fromkeys(book.notes):
        click.echo(one_line(note), err=True)
    if as_json:
        # In pieces, since the whole text would double the memory that a large class takes.
        json.dump(outcome.to_dict(), sys.stdout, indent=2, allow_nan=False, default=Grade.to_dict)
        click.echo()
    else:
        lines = [*_totals(outcome), *_changes(outcome, dry_run), *_review(outcome)]
        click.echo("\n".join(lines))
    written = f"Wrote grades.csv, review.csv, report.html and feedback/ in {folder / 'instructor'}."
    click.echo("Dry run: nothing was written." if dry_run else written, err=True)


def change_class(folder: Path, catalogue: Catalogue, change: Callable[["BuiltQuiz"], str]) -> None:
    """Then bring the papers up to date, and the grades if there are any."""
    from pencilml._quiz import BuiltQuiz, open_built
    from pencilml._quiz.printing import print_papers

    terminal = Terminal()
    with open_built(folder, terminal.note) as store:
        built = BuiltQuiz(folder, store)
        with usage_errors():
            click.echo(built.afresh(partial(change, built)))
        if not built.was_sat_online:
            print_papers(built, terminal)
        was_graded = bool(store.printouts.feedback())
    if was_graded:
        change_and_grade(Grading(folder, catalogue, dry_run=False, as_json=False))


def _totals(outcome: "Outcome") -> Iterator[str]:
    from statistics import fmean

    from pencilml._grading.model import counted, out_of

    graded = [grade for grade in outcome.grades if not grade.is_missing]
    line = f"Graded {len(graded):,} of {counted(len(outcome.grades), 'student')}."
    if graded:
        mean = out_of(fmean(g.score or 0 for g in graded), fmean(g.max for g in graded))
        line += f" Mean score {mean}."
    yield line
    if pending := Counter(label for grade in graded for label in grade.pending):
        provisional = counted(sum(bool(grade.pending) for grade in graded), "provisional grade")
        parts = ", ".join(f"{label} for {n:,}" for label, n in pending.items())
        if len(pending) > _MOST_LINES:
            parts = f"{counted(pending.total(), 'part')}, which grades.csv lists"
        yield f"{provisional}. Pending, and 0 until marked: {parts}."
    if voided := {part.label: () for grade in graded for part in grade.parts if part.voided}:
        yield f"Voided: {', '.join(voided)}."


def _changes(outcome: "Outcome", dry_run: bool) -> Iterator[str]:
    """A dry run lists every change. Otherwise first grades are left to grades.csv."""
    from pencilml._grading.model import counted
    from pencilml.render.source import one_line

    if not outcome.changes:
        yield "No grade would change." if dry_run else "No grade changed."
    changes = [change for change in outcome.changes if dry_run or change.before]
    if changes:
        yield f"{counted(len(changes), 'grade')} {'would change' if dry_run else 'changed'}:"
    shown = changes if dry_run else changes[:_MOST_LINES]
    for change in shown:
        who = one_line(f"{change.grade.id} {change.grade.name}")
        details = change.details and f" ({change.details})"
        yield f"  {who}: {change.old} → {change.new}{details}"
    if len(shown) < len(changes):
        yield f"  and {len(changes) - len(shown):,} more, which 'pencilml history' lists"


def _review(outcome: "Outcome") -> Iterator[str]:
    from pencilml._grading.model import counted
    from pencilml.render.source import one_line

    review = outcome.review
    if not review:
        yield "Nothing to review."
        return
    kinds = ", ".join(f"{n:,} {kind}" for kind, n in Counter(i.kind for i in review).items())
    yield f"{counted(len(review), 'item')} to review ({kinds}):"
    for item in review[:_MOST_LINES]:
        heading = ", ".join(filter(None, [item.kind, item.student, item.label]))
        yield "  " + one_line(f"[{item.id}] {heading}: {item.message}")
        yield "      " + ". ".join(filter(None, [item.place, item.action]))
    if len(review) > _MOST_LINES:
        yield f"  and {len(review) - _MOST_LINES:,} more, which review.csv and --json list"
