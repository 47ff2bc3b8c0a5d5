"""Build a quiz into a folder, or bring a folder up to date.

All draws are stored in one transaction before any paper is written, and papers are made from the
store alone. So a run that is stopped has issued everything or nothing, and the next completes it.
"""

import secrets
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from pencilml._files import writing
from pencilml._quiz import changes, printing
from pencilml._quiz.drawing import Recipe, draw, draw_all, recipe_for
from pencilml._quiz.enrolment import check_size, enrol
from pencilml._quiz.folder import (
    INSTRUCTOR,
    check_unused,
    remove_drafts,
    write_keys,
    write_responses,
)
from pencilml._quiz.quiz_file import QuizFile
from pencilml._quiz.spec import ProblemSpec, Quiz
from pencilml._quiz.store import STORE, Store, open_store
from pencilml._storage.database import to_json
from pencilml._tables import Student
from pencilml._workers import Workers, workers_for
from pencilml.generator.errors import PencilMLError

T = TypeVar("T")

_SECONDS = {"draw": 0.006, "md": 0.001, "tex": 0.005, "html": 0.005, "pdf": 0.023}
"""Rough costs for one student's problem, to decide how many processes are worth starting."""


class Reporter(Protocol):
    def note(self, message: str) -> None: ...

    def warn(self, message: str) -> None: ...

    def track(self, task: str, items: Iterable[T], total: int) -> Iterator[T]: ...


class Built(NamedTuple):
    students: int
    new: int
    formats: list[str]
    print_files: list[Path]


def build(
    file: QuizFile,
    roster: Sequence[Student],
    folder: Path,
    formats: Sequence[str],
    reissue: Collection[str],
    report: Reporter,
) -> Built:
    """Formats that the folder already has are kept up to date. With none at all, PDF is made."""
    path, quiz, _ = file
    check_size(len(roster))
    numbers = {spec.id: number for number, spec in enumerate(quiz.problems, 1)}
    recipe = cache(lambda name: recipe_for(file, quiz.problems[numbers[name] - 1]))
    with writing(folder):
        if not (folder / STORE).exists():
            for name in numbers:
                recipe(name)
            _check_first_build(folder, roster)
            (folder / INSTRUCTOR).mkdir(parents=True, exist_ok=True)
        with open_store(folder, create=True) as store:
            if store.is_empty:
                _check_first_build(folder, roster)
            else:
                store.check_not_sat()
                for spec in _changed(store.quiz, quiz):
                    recipe(spec.id)
                changes.check_changes(store, quiz, path, reissue)
            remove_drafts(folder)
            return _Build(store, report).run(quiz, path, roster, formats, reissue, recipe)


def _check_first_build(folder: Path, roster: Sequence[Student]) -> None:
    check_unused(folder)
    if not roster:
        raise PencilMLError(f"{folder} has no students yet. Add --roster FILE or --versions N.")


def _changed(old: Quiz, new: Quiz) -> list[ProblemSpec]:
    issued = {spec.id: spec for spec in old.problems}
    return [s for s in new.problems if s.id not in issued or s.differences(issued[s.id])]


class _Build:
    def __init__(self, store: Store, report: Reporter) -> None:
        self.store = store
        self.database = store.connection
        self.report = report

    def run(
        self,
        quiz: Quiz,
        path: Path,
        roster: Sequence[Student],
        formats: Sequence[str],
        reissue: Collection[str],
        recipe: Callable[[str], Recipe],
    ) -> Built:
        store = self.store
        before = [] if store.is_empty else store.quiz.problems
        withdrawn = [spec.id for spec in before if spec.id in reissue]
        if withdrawn:
            backup = changes.back_up(store)
        with store.transaction():
            if store.is_empty:
                store.create_tables()
                secret = quiz.secret or secrets.token_hex(32)
                settings = to_json(quiz.to_data())
                self.database.execute("INSERT INTO quiz VALUES (1, ?, '', ?)", [secret, settings])
            changes.adopt(store, quiz, path, self.report.warn)
            for name in withdrawn:
                changes.withdraw(store, name, backup, self.report.warn)
            newcomers = enrol(store, roster, self.report.note)
            formats = self._formats(formats)
            self._issue(recipe)
        self._print(formats)
        students = store.students
        merged = [path for format in formats for path in printing.print_files(format, students)]
        return Built(len(students), len(newcomers), formats, merged)

    def _formats(self, asked: Sequence[str]) -> list[str]:
        is_first = not self.database.execute("SELECT 1 FROM formats").fetchone()
        for format in asked or ["pdf"] * is_first:
            self.database.execute("INSERT OR IGNORE INTO formats VALUES (?)", [format])
        return [format for (format,) in self.database.execute("SELECT format FROM formats")]

    def _issue(self, recipe: Callable[[str], Recipe]) -> None:
        """Draw whatever some student does not have yet."""
        have = set(self.database.execute("SELECT student, problem FROM issued"))
        names = [spec.id for spec in self.store.quiz.problems]
        lacking = {s.id: [n for n in names if (s.id, n) not in have] for s in self.store.students}
        wanted = Counter(name for missing in lacking.values() for name in missing)
        reissues = dict(self.database.execute("SELECT problem, times FROM reissues"))
        recipes = {name: recipe(name)._replace(reissues=reissues.get(name, 0)) for name in wanted}
        for warning in (warning for made in recipes.values() for warning in made.warnings):
            self.report.warn(warning)
        jobs = [(student, own) for student, own in lacking.items() if own]
        with workers_for(_SECONDS["draw"] * wanted.total()) as workers:
            repeats = self._draw(jobs, recipes, workers)
        for name, times in repeats.items():
            self.report.warn(
                f"'{name}' has few different draws: {times:,} students share one with another."
            )

    def _draw(
        self, jobs: Sequence[tuple[str, list[str]]], recipes: Mapping[str, Recipe], workers: Workers
    ) -> Counter[str]:
        """Returns, by problem, how many students got an earlier student's draw after all."""
        secret = self.store.secret
        taken: dict[str, set[str]] = {spec.id: set() for spec in self.store.quiz.problems}
        for name, givens in self.database.execute("SELECT problem, givens FROM issued"):
            taken[name].add(givens)
        # A batch cannot know all that is taken by its turn, so its repeats are drawn again here.
        work = partial(draw_all, secret, recipes, {} if workers.pool else taken)
        drawn = self.report.track("Drawing", workers.map_batches(work, jobs, len(jobs)), len(jobs))
        repeats: Counter[str] = Counter()
        for (student, _), draws in zip(jobs, drawn, strict=True):
            for name, frozen in draws.items():
                recipe = recipes[name]
                if frozen.givens in taken[name]:
                    frozen = draw(secret, student, recipe, taken[name])
                repeats[name] += not recipe.fixed and frozen.givens in taken[name]
                taken[name].add(frozen.givens)
                self.database.execute(
                    "INSERT INTO issued VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    [student, name, *frozen],
                )
        return +repeats

    def _print(self, formats: Sequence[str]) -> None:
        store, quiz = self.store, self.store.quiz
        due = printing.papers_due(store, formats)
        printing.warn_of_glyphs(quiz, due, self.report.warn)
        jobs = (printing.Job(s, store.file_name(s.id), store.frozen(s.id), own) for s, own in due)
        seconds = len(quiz.problems) * sum(_SECONDS[format] for _, own in due for format in own)
        # Papers count as written only once the print file holds them too.
        with store.transaction():
            with workers_for(seconds) as workers:
                rendered = workers.map_batches(partial(printing.render_all, quiz), jobs, len(due))
                tracked = self.report.track("Writing", rendered, len(due))
                for (student, _), papers in zip(due, tracked, strict=True):
                    printing.save_papers(store, student, papers)
            self._merge(formats, due)
        write_keys(store)
        write_responses(store, self.report.warn)

    def _merge(self, formats: Sequence[str], due: printing.Due) -> None:
        for format in formats:
            changed = {student.id for student, own in due if format in own}
            for path, students in printing.print_files(format, self.store.students).items():
                if (
                    any(s.id in changed for s in students)
                    or not (self.store.folder / path).exists()
                ):
                    tracked = self.report.track("Merging", students, len(students))
                    printing.merge(self.store, format, path, tracked)
