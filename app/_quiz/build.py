"""Build a quiz into a folder, or bring a folder up to date.

All draws are stored in one transaction before any paper is written, and papers are made from the
store alone. So a run that is stopped has issued everything or nothing, and the next completes it.
"""

import secrets
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from pencilml._files import writing
from pencilml._quiz import changes, identities, pools
from pencilml._quiz.built import STORE, BuiltQuiz, student_of
from pencilml._quiz.drawing import Recipe, recipe_for
from pencilml._quiz.enrolment import Enrolment, Entries, check_size
from pencilml._quiz.folder import INSTRUCTOR, check_unused, remove_drafts
from pencilml._quiz.issued import thaw
from pencilml._quiz.issuing import Batch
from pencilml._quiz.notation import notation_warnings
from pencilml._quiz.printing import print_files, print_papers
from pencilml._quiz.quiz_file import QuizFile, check_parts, located, place
from pencilml._quiz.reporter import Reporter
from pencilml._quiz.rewording import reworded, with_wording
from pencilml._quiz.spec import ProblemSpec, Quiz
from pencilml._quiz.timing import time_warnings
from pencilml._storage.database import to_json
from pencilml._storage.quiz import Store, open_store
from pencilml._storage.quiz.store import About
from pencilml.generator.errors import PencilMLError
from pencilml.render.loose_markdown import tidied
from pencilml.render.typesetter import check_printable

_SAMPLE = 30


class Order(NamedTuple):
    """Formats that the folder has are kept up to date. With none at all, PDF is made."""

    file: QuizFile
    entries: Entries
    formats: Sequence[str] = ()
    reissue: Collection[str] = ()
    reword: Collection[str] = ()


class Built(NamedTuple):
    papers: int
    spares: int
    new: int
    formats: list[str]
    print_files: list[Path]


def build(order: Order, folder: Path, report: Reporter) -> Built:
    check_size(max(len(order.entries.roster), order.entries.versions) + order.entries.spares)
    check_printable(order.formats or ["pdf"] * (not (folder / STORE).exists()))
    quiz = order.file.quiz
    _check_texts(order.file, report)
    recipe = cache(lambda name: recipe_for(order.file, quiz.problem(name)))
    with writing(folder):
        if not (folder / STORE).exists():
            for spec in quiz.problems:
                recipe(spec.id)
        if not (folder / STORE).exists():  # Another first build may have begun meanwhile.
            _check_first_build(folder, order)
            (folder / INSTRUCTOR).mkdir(parents=True, exist_ok=True)
        with open_store(folder / STORE, report.note) as store:
            built = BuiltQuiz(folder, store)
            new = built.afresh(partial(_issue, built, order, recipe, report))
            print_papers(built, report)
            sittings, formats = built.afresh(lambda: built.sittings), store.printouts.formats()
    for warning in time_warnings(order.file):
        report.warn(warning)
    for name in pools.must_repeat(quiz.problems):
        report.warn(f"the pools have too few families, so '{name}' repeats one. Add more to it.")
    for warning in identities.warnings(list(map(student_of, sittings))):
        report.warn(warning)
    merged = [path for format in formats for path in print_files(format, sittings)]
    spares = sum(sitting.is_unused_spare for sitting in sittings)
    return Built(len(sittings) - spares, spares, new, formats, merged)


def _check_texts(file: QuizFile, report: Reporter) -> None:
    """Instructions may be plain text that only looks like TeX."""
    for fault in tidied(file.quiz.formula_sheet).faults:
        raise PencilMLError(f"{place(file.path, None, 'formula_sheet')}: {fault}")
    for fault in tidied(file.quiz.instructions).faults:
        report.warn(f"{place(file.path, None, 'instructions')}: printed as it is typed: {fault}")


def _check_first_build(folder: Path, order: Order) -> None:
    check_unused(folder)
    if not (order.entries.roster or order.entries.versions):
        raise PencilMLError(f"{folder} has no students yet. Add --roster FILE or --versions N.")


def _check_notation(store: Store, file: QuizFile, report: Reporter) -> None:
    """On enough papers to meet every family of a pool."""
    numbers = {spec.id: n for n, spec in enumerate(file.quiz.problems, 1) if spec.notation}
    warnings: dict[str, None] = {}
    for paper in store.papers.all()[:_SAMPLE] if numbers else ():
        for draw in (d for d in store.papers.draws_on(paper.number) if d.problem in numbers):
            with located(file.path, numbers[draw.problem], "notation"):
                issued = thaw(store.papers.frozen(draw.number))
                found = notation_warnings(issued, file.quiz.problem(draw.problem).notation)
                warnings |= dict.fromkeys(found)
    for warning in warnings:
        report.warn(f"[notation]: {warning}")


def _changed(old: Quiz, new: Quiz) -> list[ProblemSpec]:
    issued = {spec.id: spec for spec in old.problems}
    return [
        s for s in new.problems if s.id not in issued or s.working or s.differences(issued[s.id])
    ]


def _issue(
    built: BuiltQuiz, order: Order, recipe: Callable[[str], Recipe], report: Reporter
) -> int:
    """Draw whatever some paper does not have yet, and store it. Returns how many papers are new."""
    store, path = built.store, order.file.path
    quiz = with_wording(built, order.file, [*order.reissue, *order.reword], report.warn)
    if built.is_empty:
        with built.reading():  # So the files of a build that got there first are not in the way.
            _check_first_build(built.folder, order)
        secret, withdrawn = quiz.secret or secrets.token_hex(32), []
    else:
        built.check_not_sat()
        for spec in _changed(built.quiz, quiz):
            recipe(spec.id)
        changes.check_changes(built, quiz, path, order.reissue, order.reword)
        quiz = changes.following(built.quiz, quiz, order.reissue, report.warn)
        secret, withdrawn = (
            built.secret,
            [s.id for s in built.quiz.problems if s.id in order.reissue],
        )
    new_texts = list(reworded(built, order.file, order.reword))
    remove_drafts(built.folder)
    enrolment = Enrolment(built, order.entries, report)
    with closing(
        Batch(built, quiz, secret, withdrawn, [name for name, _ in enrolment.new_papers])
    ) as batch:
        batch.draw(recipe, report)
        with built.revising():
            if built.is_empty:
                store.create(About(secret, str(path.resolve()), to_json(quiz.to_data())))
            else:
                changes.withdraw(built, withdrawn, report.warn)
                changes.adopt(built, quiz, path, report.warn)
            for draw, frozen in new_texts:
                store.papers.reword(draw, frozen)
            if new_texts:
                # The stored verdicts hold the old words for each mistake.
                store.papers.count_solving(draw for draw, _ in new_texts)
                store.printouts.outdate_papers()
                store.printouts.outdate_feedback()
            papers, new = enrolment.store()
            batch.store(papers)
            for spec in quiz.problems:
                check_parts(path, quiz, spec, store.papers.parts_asked(spec.id))
            _check_notation(store, order.file, report)
            store.printouts.add_formats(order.formats or ["pdf"] * built.is_empty)
    return new
