"""A built quiz, opened for grading."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from pencilml._catalogue import Catalogue
from pencilml._grading import settings
from pencilml._quiz import BuiltQuiz, Issued, Quiz, open_built
from pencilml._storage.quiz import Draw, Sitting, Store

_MOST_KEPT = 3000
"""Problems, at about 5 kB each. Importing, marking and feedback all read the same ones."""


class Gradebook(BuiltQuiz):
    """Its quiz has the points, tolerances and shares that the quiz file has now."""

    def __init__(
        self, folder: Path, store: Store, catalogue: Catalogue, notes: list[str], most_kept: int = 0
    ) -> None:
        """It keeps the `most_kept` problems that were read last."""
        self._drawn = lru_cache(most_kept)(super().drawn)
        self.notes = notes
        """For the instructor to read when the command ends."""
        self._edited: Quiz | None = None
        self._named: Path | None = None
        self.catalogue: Catalogue
        super().__init__(folder, store, catalogue)

    def refresh(self) -> None:
        super().refresh()
        self._drawn.cache_clear()
        self._stored = self.quiz
        if self._edited:
            self.quiz = settings.marked_as(self.quiz, self._edited)

    @property
    def revision(self) -> int:
        return self._revision

    def drawn(self, draw: Draw) -> Issued:
        return self._drawn(draw)

    def roll(self) -> list[Sitting]:
        """Who gets a grade. A spare needs answers for one, as does a version among students."""
        with self.reading():
            is_named = self.was_sat_online or self.shares_versions
            idle = {
                s.number for s in self.sittings if s.is_unused_spare or (is_named and not s.person)
            }
            if not idle:
                return self.sittings
            worked = self.store.responses.sittings_with_any()
            worked |= self.store.scans.sittings_with_any()
            worked |= self.store.judgements.sittings_with_scores()
            return [s for s in self.sittings if s.number not in idle or s.number in worked]

    def read_settings(self, path: Path | None) -> None:
        """From this quiz file, or else from the last one. They are not stored yet."""
        self._named = path and path.resolve()
        if file := settings.present_file(self, self.catalogue, path, self.notes.append):
            self.catalogue = file.catalogue
            if path or settings.is_own_file(self, file.quiz, self.notes.append):
                settings.check_points(self, file)
                self._edited = file.quiz
                self.notes += settings.left_to_build(self.quiz, file)
            self.refresh()

    def save_settings(self) -> None:
        source = self._named or self.source
        if (self.quiz, source) == (self._stored, self.source):
            return
        changed = settings.differences(self._stored, self.quiz)
        with self.revising():
            self.save_quiz(self.quiz, source)
            for name, before, after in changed:
                self.store.results.record("setting", before=before, after=after, note=name)
        self.notes += [f"Changed {name} from {old} to {new}." for name, old, new in changed]
        if any(name.startswith(("correct of", "model answer", "rubric")) for name, _, _ in changed):
            self.notes.append("'pencilml build' brings keys.csv and the solutions up to date.")


@contextmanager
def open_gradebook(
    folder: Path, catalogue: Catalogue, quiz_file: Path | None = None, *, scratch: bool = False
) -> Iterator[Gradebook]:
    """With `scratch`, whatever is stored goes to a copy that is thrown away."""
    notes: list[str] = []
    with open_built(folder, notes.append, scratch=scratch) as store:
        book = Gradebook(folder, store, catalogue, notes, _MOST_KEPT)
        book.read_settings(quiz_file)
        yield book


@contextmanager
def reopen_gradebook(folder: Path, catalogue: Catalogue) -> Iterator[Gradebook]:
    """Quickly, for one request to a server: with the stored settings, and not the quiz file's."""
    notes: list[str] = []
    with open_built(folder, notes.append, checks=False) as store:
        yield Gradebook(folder, store, catalogue, notes)
