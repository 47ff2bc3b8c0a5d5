"""A file that is read again may still hold answers and marks for what a student was asked before.

That is a problem before it was reissued, or the paper before a make-up.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from pencilml._grading.model import ReviewItem, named_or_counted
from pencilml._grading.work import DASHES, Part
from pencilml._quiz import BuiltQuiz
from pencilml._storage.quiz import Sitting


class LeftOver:
    """Gathers the cells that repeat what their file said then. Each may also be so by chance."""

    def __init__(self, built: BuiltQuiz) -> None:
        self._built = built
        with built.reading():
            self._withdrawn = built.store.papers.withdrawn()
            self._imports = built.store.responses.kept_imports()
        self._replaced = built.ended("replaced")
        self._found: defaultdict[tuple[str, str], list[str]] = defaultdict(list)

    def answers(self, sitting: Sitting) -> set[tuple[Part, str, str]]:
        """Each earlier one, with its file and its text."""
        with self._built.reading():
            return {
                ((problems[old.draw], old.part), old.file, old.text)
                for number, problems in self._earlier(sitting)
                for old in self._built.store.responses.of(number, self._imports)
                if old.draw in problems and old.text not in ("", *DASHES)
            }

    def marks(self, sitting: Sitting) -> set[tuple[Part, str, float | str | None]]:
        """Each earlier score and comment, with its file."""
        with self._built.reading():
            return {
                ((problems[draw], part), old.file, said)
                for number, problems in self._earlier(sitting)
                for (draw, part), old in self._built.store.judgements.scores(number).items()
                if draw in problems
                for said in (old.score, old.reason or None)
            }

    def _earlier(self, sitting: Sitting) -> Iterator[tuple[int, Mapping[int, str]]]:
        """A sitting's number, with the problem of each of its draws that no longer counts."""
        if self._withdrawn:
            yield sitting.number, self._withdrawn
        for old in self._replaced if sitting.paper.kind == "make-up" else ():
            if old.id == sitting.id:
                yield old.number, {d.number: name for name, d in self._built.draws(old).items()}

    def add(self, file: str, label: str, student: str) -> None:
        self._found[file, label].append(student)

    def items(self, outcome: str, action: str) -> Iterator[tuple[str, ReviewItem]]:
        """One for each file and label."""
        for (file, label), ids in self._found.items():
            message = (
                f"For {named_or_counted(ids)}, {label} is the same as before the reissue or "
                f"make-up. {outcome}"
            )
            one = ids[0] if len(ids) == 1 else ""
            yield file, ReviewItem("left-over", one, label, file, message, action, " ".join(ids))
