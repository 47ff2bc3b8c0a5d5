"""A built quiz, opened for grading."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pencilml._catalogue import Catalogue
from pencilml._grading.ledger import Ledger
from pencilml._grading.model import counted
from pencilml._quiz import Issued, ProblemSpec, Quiz, Store, labels_of, open_store, read_quiz
from pencilml._quiz.enrolment import enrol, is_version
from pencilml._quiz.exported import load_layouts
from pencilml._quiz.issued import thaw
from pencilml._quiz.mixed_versions import MixedVersions, mix_versions
from pencilml._storage.database import Frozen
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError


class Gradebook:
    """Nothing that is done to it reaches the store before `save`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.quiz = store.quiz
        self._students = {student.id: student for student in store.students}
        self.issued = {id: store.issued(id) for id in self._students}
        self.ledger = Ledger(store.connection)
        self.layouts = load_layouts(store.connection)
        """Of the questions that were exported to a learning platform, by code."""
        self._mix_versions()
        self.notes: list[str] = []
        """For the instructor to read now."""
        self._quiz_path = store.quiz_path
        self._corrected: dict[tuple[str, str], Frozen] = {}
        self._enrolled: dict[str, Student] = {}
        self._seated: dict[tuple[str, str], str] = {}

    @property
    def students(self) -> list[Student]:
        """Once a platform's report has named the class, a version without answers is nobody."""
        if not self.ledger.sittings:
            return list(self._students.values())
        answered = {slot[0] for slot in (*self.ledger.answers, *self.ledger.overrides)}
        return [s for s in self._students.values() if s.id in answered or not is_version(s)]

    @property
    def has_newcomers(self) -> bool:
        return bool(self._enrolled)

    def enrol(self, student: Student) -> None:
        """Add or update a student, who must then be seated for every problem that they lack."""
        if self._students.get(student.id) != student:
            self._students[student.id] = self._enrolled[student.id] = student
            self.issued.setdefault(student.id, {})

    def asked(self, spec: ProblemSpec, codes: Sequence[str]) -> Issued:
        """The problem that these exported questions make up."""
        layouts = [self.layouts[code] for code in codes]
        if layouts[0].slots:
            return mix_versions(spec, layouts, self.issued)
        return self.issued[layouts[0].version][spec.id]

    def seat(self, student: str, spec: ProblemSpec, codes: Sequence[str]) -> list[str]:
        """Give a student what a platform drew. Returns the labels of overrides that this ends."""
        ledger, own, new = self.ledger, self.issued[student], self.asked(spec, codes)
        ended = []
        if (old := own.get(spec.id)) and (old.family, old.givens) != (new.family, new.givens):
            for label, part in self.labels[student].items():
                if part[0] == spec.id:
                    ledger.verdicts.pop((student, *part), None)
                    if answer := ledger.answers.pop((student, *part), None):
                        ledger.record("answer", student, label, answer.text, note="another version")
                    if ledger.overrides.pop((student, *part), None):
                        ledger.record("override", student, label, note="removed: another version")
                        ended.append(label)
        own[spec.id] = new
        self.labels[student] = labels_of(own)
        ledger.sittings[student, spec.id] = (" ".join(codes),)
        self._seated[student, spec.id] = self.layouts[codes[0]].version
        return ended

    def _mix_versions(self) -> None:
        """Make each problem whose parts come from several versions anew from those versions."""
        specs = {spec.id: spec for spec in self.quiz.problems}
        for (student, problem), (codes,) in self.ledger.sittings.items():
            if isinstance(asked := self.asked(specs[problem], codes.split()), MixedVersions):
                self.issued[student][problem] = asked
        self.labels = {student: labels_of(issued) for student, issued in self.issued.items()}

    def read_settings(self, path: Path | None) -> None:
        """Take points, tolerances and shares from this quiz file, or else from the last one."""
        if path is not None:
            self._quiz_path = path.resolve()
        elif not self._quiz_path.is_file():
            self.notes.append(
                f"{self._quiz_path} is gone, so the stored points and tolerances are used. "
                "If it has moved, name it with --quiz."
            )
            return
        edited = read_quiz(path or self._quiz_path).quiz
        if path is None and not self._is_own_file(edited):
            return
        specs = {spec.id: spec for spec in edited.problems}
        problems = tuple(_remarked(spec, specs.get(spec.id)) for spec in self.quiz.problems)
        # A file that shares no problem with this quiz has been reused for another.
        is_related = any(spec.id in specs for spec in problems)
        shares = edited.shares if is_related else self.quiz.shares
        quiz = replace(self.quiz, problems=problems, shares=shares)
        if ignored := _left_to_build(quiz, edited):
            self.notes.append(
                f"Grading ignores the change of {', '.join(ignored)} in {self._quiz_path}. "
                "Only 'pencilml build' changes the papers."
            )
        before = _marking_settings(self.quiz)
        for name, value in _marking_settings(quiz).items():
            if value != before[name]:
                self.ledger.record("setting", before=before[name], after=value, note=name)
                self.notes.append(f"Changed {name} from {before[name]} to {value}.")
        self.quiz = quiz

    def _is_own_file(self, edited: Quiz) -> bool:
        """The file may have been reused for the next quiz, or left behind by a copy."""
        source = self._quiz_path
        if edited.title != self.quiz.title:
            self.notes.append(
                f"{source} now has another title, so the stored points and tolerances are used. "
                "If it is still this quiz, name it with --quiz."
            )
            return False
        beside = self.store.folder.resolve().parent / source.name
        if beside.is_file() and not beside.samefile(source):
            self.notes.append(
                f"The points and tolerances are those of {source}. For those of {beside}, "
                "name it with --quiz."
            )
        return True

    def solve_again(self) -> None:
        """Take this release's keys, solutions and verdicts for the givens that were issued."""
        changed, failures = 0, {}
        for student, issued in self.issued.items():
            stored = self.store.frozen(student)
            for spec in self.quiz.problems:
                if isinstance(issued[spec.id], MixedVersions):
                    for key in issued[spec.id].keys:
                        self.ledger.verdicts.pop((student, spec.id, key.id), None)
                    continue
                try:
                    solved = issued[spec.id].solved_again(self.store.catalogue, spec)
                except PencilMLError as error:
                    failures[spec.id] = f"{spec.id} keeps its old keys where this fails: {error}"
                    continue
                old = stored[spec.id]
                changed += solved.keys != old.keys
                if (solved.keys, solved.solution) != (old.keys, old.solution):
                    self._corrected[student, spec.id] = solved
                    issued[spec.id] = thaw(solved._replace(view=old.view), self.store.catalogue)
                for key in issued[spec.id].keys:
                    self.ledger.verdicts.pop((student, spec.id, key.id), None)
        self._mix_versions()
        self.ledger.sheets.update(dict.fromkeys(self.ledger.sheets, ("",)))
        outcome = f"The keys of {counted(changed, 'issued problem')} changed."
        self.ledger.record("new-keys", note=outcome)
        self.notes += [*failures.values(), outcome]

    def save(self) -> None:
        with self.store.transaction() as db:
            self.store.save_quiz(self.quiz)
            if self._quiz_path != self.store.quiz_path:
                db.execute("UPDATE quiz SET source = ?", [str(self._quiz_path)])
            for (student, problem), solved in self._corrected.items():
                self.store.correct(student, problem, solved)
            if self._enrolled:
                enrol(self.store, list(self._students.values()), note=lambda _: None)
            for (student, problem), version in self._seated.items():
                self.store.copy_issued(version, student, problem)
            self.ledger.save(db)
        self._corrected, self._enrolled, self._seated = {}, {}, {}


@contextmanager
def open_gradebook(
    folder: Path, catalogue: Catalogue, quiz_file: Path | None = None
) -> Iterator[Gradebook]:
    with open_store(folder) as store:
        source = quiz_file or store.quiz_path
        store.catalogue = read_quiz(source, catalogue).catalogue if source.is_file() else catalogue
        book = Gradebook(store)
        book.read_settings(quiz_file)
        yield book


def _remarked(issued: ProblemSpec, edited: ProblemSpec | None) -> ProblemSpec:
    if edited is None or "family" in issued.differences(edited):
        return issued
    return replace(issued, points=edited.points, tolerance=edited.tolerance)


def _left_to_build(quiz: Quiz, edited: Quiz) -> Sequence[str]:
    names = ("title", "date", "duration", "instructions", "paper")
    ignored = [name for name in names if getattr(quiz, name) != getattr(edited, name)]
    specs = {spec.id: spec for spec in edited.problems}
    if [spec.id for spec in quiz.problems] != list(specs):
        ignored.append("the list of problems")
    for spec in quiz.problems:
        ignored += [f"{key} of {spec.id}" for key in spec.differences(specs.get(spec.id, spec))]
    return ignored


def _marking_settings(quiz: Quiz) -> dict[str, str]:
    values: dict[str, float | None] = {
        f"{kind}_follow_through": share for kind, share in vars(quiz.shares).items()
    }
    for spec in quiz.problems:
        values |= {f"points of {spec.id}": spec.points, f"tolerance of {spec.id}": spec.tolerance}
    return {name: "default" if value is None else f"{value:g}" for name, value in values.items()}
