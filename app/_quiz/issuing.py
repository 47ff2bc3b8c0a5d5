"""The draws of one build. They are made outside any transaction, and wait in a temporary file."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from tempfile import TemporaryFile

from pencilml._quiz.built import BuiltQuiz
from pencilml._quiz.drawing import Recipe, draw, draw_all, families_for, with_room
from pencilml._quiz.reporter import Reporter
from pencilml._quiz.spec import Quiz
from pencilml._storage.quiz import StoredPaper
from pencilml._workers import Workers, workers_for

_SECONDS_PER_DRAW = 0.006


class Batch:
    def __init__(
        self,
        built: BuiltQuiz,
        quiz: Quiz,
        secret: str,
        withdrawn: Collection[str],
        new_names: Sequence[str],
    ) -> None:
        self._papers, self._secret = built.store.papers, secret
        self._taken: dict[str, set[str]] = {spec.id: set() for spec in quiz.problems}
        self._reissues = Counter(withdrawn)
        held: defaultdict[int, dict[str, str]] = defaultdict(dict)
        if not built.is_empty:
            with built.reading():
                self._reissues.update(self._papers.reissues())
                for paper, name, family, givens in self._papers.givens():
                    if name in self._taken and name not in withdrawn:
                        held[paper][name] = family
                        self._taken[name].add(givens)
        self._jobs: list[tuple[str, dict[str, str]]] = []
        self._old = [
            paper for paper in built.papers if len(held[paper.number]) < len(quiz.problems)
        ]
        lacking = [(paper.name, held[paper.number]) for paper in self._old]
        for name, own in lacking + [(name, {}) for name in new_names]:
            families = families_for(secret, name, quiz, own, self._reissues)
            self._jobs.append((name, {n: family for n, family in families.items() if n not in own}))
        self._waiting = TemporaryFile()  # noqa: SIM115 (`close` ends it)

    def close(self) -> None:
        self._waiting.close()

    def draw(self, recipe: Callable[[str], Recipe], report: Reporter) -> None:
        wanted = Counter(name for _, names in self._jobs for name in names)
        recipes = {
            name: with_room(recipe(name))._replace(reissues=self._reissues[name]) for name in wanted
        }
        for warning in (warning for made in recipes.values() for warning in made.warnings):
            report.warn(warning)
        with workers_for(_SECONDS_PER_DRAW * wanted.total()) as workers:
            repeats = self._draw(recipes, workers, report)
        for name, times in repeats.items():
            report.warn(
                f"'{name}' has few different draws: {times:,} students share one with another."
            )

    def _draw(
        self, recipes: Mapping[str, Recipe], workers: Workers, report: Reporter
    ) -> Counter[str]:
        """Returns, by problem, how many students got an earlier student's draw after all."""
        secret, jobs, taken = self._secret, self._jobs, self._taken
        # A worker cannot know all that is taken by its turn, so its repeats are drawn again here.
        work = partial(draw_all, secret, recipes, {} if workers.pool else taken)
        drawn = report.track("Drawing", workers.map_batches(work, jobs, len(jobs)), len(jobs))
        repeats: Counter[str] = Counter()
        for (student, families), draws in zip(jobs, drawn, strict=True):
            for name, recipe in ((name, recipes[name]) for name in draws):
                if draws[name].givens in taken[name]:
                    draws[name] = draw(secret, student, families[name], recipe, taken[name])
                repeats[name] += (
                    not (recipe.fixed or recipe.spec.question) and draws[name].givens in taken[name]
                )
                taken[name].add(draws[name].givens)
            pickle.dump(draws, self._waiting)
        return +repeats

    def store(self, new: Sequence[StoredPaper]) -> None:
        self._waiting.seek(0)
        for paper in (*self._old, *new):
            for name, frozen in pickle.load(self._waiting).items():
                self._papers.issue(paper.number, self._papers.add_draw(name, frozen))
