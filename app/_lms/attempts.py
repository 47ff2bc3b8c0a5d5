"""Turn a platform's attempts into students, the versions that they had, and their answers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.ingest import ingest
from pencilml._grading.ledger import Notice
from pencilml._grading.model import ReviewItem, counted, marks_text, quoted
from pencilml._lms.replies import UNANSWERED, Filled, answers_in
from pencilml._lms.reports import Attempt, Reply, Report, gaps_of
from pencilml._quiz import ProblemSpec, enrolment
from pencilml._quiz.exported import Layout
from pencilml._tables import Cell, Response, Responses, Student
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line

_IDENTIFIERS = ("ID", "SIS User ID", "ID number", "Username")


class _Sitting(NamedTuple):
    """One problem of one attempt."""

    codes: list[str]
    answers: dict[str, str]


def read_attempts(book: Gradebook, path: Path, report: Report) -> None:
    codes = {reply.code for attempt in report.attempts for reply in attempt.replies}
    if not report.attempts:
        raise PencilMLError(f"{path} holds no attempts. Download it again when there are some.")
    if not codes & book.layouts.keys():
        raise PencilMLError(
            f"{path} has no version code that was exported from {book.store.folder}. "
            "Name the folder that you gave to 'pencilml export --out' for this quiz."
        )
    exported = {layout.problem for layout in book.layouts.values()}
    if lacking := [spec.id for spec in book.quiz.problems if spec.id not in exported]:
        raise PencilMLError(
            f"the problem '{lacking[0]}' was built into {book.store.folder} after the export. "
            "Run 'pencilml export' again, and then grade the report."
        )
    _Reader(book, report.lms).run(path, report.attempts)


class _Reader:
    def __init__(self, book: Gradebook, lms: str) -> None:
        self.book, self.lms = book, lms
        self.items: list[ReviewItem] = []
        self.students: dict[str, Student] = {}
        self.known: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for student in book.students:
            self._remember(student)
        self.stand_ins: dict[object, str] = {}
        """The first code of each problem, and of each slot, for a question that a report lacks."""
        for code, layout in book.layouts.items():
            self.stand_ins.setdefault((layout.problem, layout.slots, layout.slot), code)
            self.stand_ins.setdefault(layout.problem, code)

    def run(self, path: Path, attempts: Sequence[Attempt]) -> None:
        by_student: defaultdict[str, list[Attempt]] = defaultdict(list)
        for attempt in attempts:
            if attempt.student.id:
                by_student[self._enrol(attempt.student)].append(attempt)
            else:
                action = "Fill in who it is, and grade the report again."
                self._note("unknown-student", "", attempt, "This row names no student.", action)
        rows = [row for student, own in by_student.items() for row in self._read(student, own)]
        ingest(self.book, path, Responses(rows, []))
        foreign = {r.heading: None for attempt in attempts for r in attempt.replies if not r.code}
        for heading in foreign:
            message = f"{quoted(heading)} has no version code, so its marks are in no grade here."
            action = f"If it is a question of your own, add its marks in {self.lms.capitalize()}."
            self.items.append(ReviewItem("unread", "", "", "", message, action, message))
        for item in self.items:
            self.book.ledger.notices[item.id,] = Notice(one_line(str(path.resolve())), *item)

    def _remember(self, student: Student) -> None:
        self.students[student.id] = student
        for mark in _marks_of(student):
            self.known[mark][student.id] = None

    def _enrol(self, student: Student) -> str:
        """The id of the student, who may be known from a report with other columns."""
        alike = (self.students[id] for mark in _marks_of(student) for id in self.known[mark])
        if old := next((old for old in alike if not _are_two(old, student)), None):
            lms = {**old.lms, **{name: text for name, text in student.lms.items() if text}}
            student = Student(old.id, student.name or old.name, student.email or old.email, lms)
        else:
            ids = (student.id + f"-{n}" * (n > 1) for n in count(1))
            student = replace(student, id=next(id for id in ids if id not in self.book.issued))
        self._remember(student)
        self.book.enrol(student)
        return student.id

    def _read(self, student: str, attempts: Sequence[Attempt]) -> Iterator[Response]:
        finished = [attempt for attempt in attempts if attempt.is_finished and attempt.replies]
        for attempt in attempts:
            if not attempt.is_finished and attempt.replies:
                message = "This attempt was not submitted, so it does not count."
                action = (
                    "If it should, have it submitted, then download and grade the report again."
                )
                self._note("unfinished", student, attempt, message, action)
        chosen: Mapping[str, _Sitting] = {}
        if finished:
            attempt, chosen = self._best(student, finished)
        for spec in self.book.quiz.problems:
            if spec.id in chosen:
                self._seat(student, spec, chosen[spec.id].codes, attempt)
            elif spec.id not in self.book.issued[student]:
                self.book.seat(student, spec, self._filled(spec.id, []))
        if chosen:
            labels = {part: label for label, part in self.book.labels[student].items()}
            cells = {
                labels[problem, part]: Cell(text)
                for problem, sitting in chosen.items()
                for part, text in sitting.answers.items()
            }
            yield Response(Student(student, ""), student, attempt.place, cells)

    def _best(
        self, student: str, attempts: Sequence[Attempt]
    ) -> tuple[Attempt, dict[str, _Sitting]]:
        """The highest score counts, as on both platforms. Dates are in the site's own language."""
        read = [(attempt, self._sittings(student, attempt)) for attempt in attempts]
        if len(read) == 1:
            return read[0]
        scores = [self._score(sittings) for _, sittings in read]
        ranks = [(score, repr(sittings)) for score, (_, sittings) in zip(scores, read, strict=True)]
        attempt, sittings = read[ranks.index(max(ranks))]
        listed = ", ".join(map(marks_text, sorted(scores, reverse=True)))
        message = f"There are {counted(len(read), 'attempt')}, with {listed}. The best counts."
        action = "To count another, delete the other rows and grade the report again."
        self._note("attempts", student, attempt, message, action)
        return attempt, sittings

    def _score(self, sittings: Mapping[str, _Sitting]) -> float:
        quiz, total = self.book.quiz, 0.0
        for spec in quiz.problems:
            if sitting := sittings.get(spec.id):
                typed = {part: t for part, t in sitting.answers.items() if t != UNANSWERED}
                issued = replace(self.book.asked(spec, sitting.codes))
                marks = issued.mark(typed, quiz.shares, spec.tolerance, spec.points).parts
                total += sum(
                    m.score for m in marks if (spec.id, m.id) not in self.book.ledger.voids
                )
        return total

    def _sittings(self, student: str, attempt: Attempt) -> dict[str, _Sitting]:
        found: defaultdict[str, dict[str, Filled]] = defaultdict(dict)
        for reply in attempt.replies:
            layout = self.book.layouts.get(reply.code)
            if layout is None:
                if reply.code:
                    self._unread(student, attempt, reply, "was not exported from this folder")
                continue
            boxes = len(layout.sources)
            texts = gaps_of(reply.text, boxes) if self.lms == "moodle" else [reply.text]
            others = (self.book.layouts[code] for code in found.get(layout.problem, ()))
            if texts is None or len(texts) != boxes:
                self._unread(student, attempt, reply, f"should have {counted(boxes, 'answer')}")
            elif any(_clash(layout, other) for other in others):
                self._unread(student, attempt, reply, f"asks {layout.problem} a second time")
            else:
                issued = self.book.issued[layout.version][layout.problem]
                found[layout.problem][reply.code] = Filled(layout, issued, texts)
        return {
            problem: _Sitting(self._filled(problem, list(own)), answers_in([*own.values()]))
            for problem, own in found.items()
        }

    def _filled(self, problem: str, codes: Sequence[str]) -> list[str]:
        """The codes that tell what was asked: one for a whole version, or one for each slot."""
        first = codes[0] if codes else self.stand_ins[problem]
        slots = self.book.layouts[first].slots
        drawn = {self.book.layouts[code].slot: code for code in codes}
        every = [drawn.get(at) or self.stand_ins[problem, slots, at] for at in range(len(slots))]
        return every or [first]

    def _seat(self, student: str, spec: ProblemSpec, codes: list[str], attempt: Attempt) -> None:
        if lost := self.book.seat(student, spec, codes):
            message = f"Another version of {spec.id} now counts, so its overrides were removed."
            self._note("attempts", student, attempt, message, "Look at it again.", " ".join(lost))

    def _unread(self, student: str, attempt: Attempt, reply: Reply, fault: str) -> None:
        message = f"The question {reply.code} {fault}, so {quoted(reply.text)} earned nothing."
        action = "Check that the quiz holds this export's questions, or use 'pencilml override'."
        self._note("unknown-question", student, attempt, message, action)

    def _note(
        self, kind: str, student: str, attempt: Attempt, message: str, action: str, label: str = ""
    ) -> None:
        place = one_line(str(attempt.place))
        about = repr([message, [(reply.code, reply.text) for reply in attempt.replies]])
        self.items.append(ReviewItem(kind, student, label, place, message, action, about))


def _marks_of(student: Student) -> list[tuple[str, str]]:
    """What tells this student from all others. A version is nobody."""
    if enrolment.is_version(student):
        return []
    marks = {name: student.lms.get(name, "") for name in _IDENTIFIERS}
    marks |= {"id": student.id, "email": student.email}
    marks["without zeros"] = (
        f"{student.id.lstrip('0')} {student.name}"  # As a spreadsheet saves it.
    )
    return [(name, text.casefold()) for name, text in marks.items() if text]


def _are_two(one: Student, other: Student) -> bool:
    """Two students may share a careless ID number, but then something else tells them apart."""
    pairs = [(one.lms.get(name), other.lms.get(name)) for name in _IDENTIFIERS]
    return any(
        a and b and a.casefold().lstrip("0") != b.casefold().lstrip("0")
        for a, b in (*pairs, (one.email, other.email))
    )


def _clash(one: Layout, other: Layout) -> bool:
    """Whether two questions of one problem cannot both count."""
    if one.slots or other.slots:
        return one.slots != other.slots or one.slot == other.slot
    boxes = [{(source.part, source.entry) for source in layout.sources} for layout in (one, other)]
    return one.version != other.version or not boxes[0].isdisjoint(boxes[1])
