"""Turn a platform's attempts into students, the versions that they had, and their answers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.imports import Intake
from pencilml._grading.ingest import ingest
from pencilml._grading.model import ReviewItem, counted, marks_text, quoted
from pencilml._grading.work import load_work
from pencilml._lms.people import People
from pencilml._lms.replies import UNANSWERED, Filled, answers_in
from pencilml._lms.reports import Attempt, Reply, Report, gaps_of
from pencilml._quiz import labels_of, student_of
from pencilml._quiz.exported import Layout
from pencilml._quiz.naming import described
from pencilml._storage.quiz import Sitting
from pencilml._tables import Cell, Response, Responses
from pencilml.generator.errors import PencilMLError
from pencilml.render.source import one_line


class _Answered(NamedTuple):
    """One problem of one attempt."""

    codes: list[str]
    answers: dict[str, str]


class _Chosen(NamedTuple):
    """The attempt that counts, by problem."""

    attempt: Attempt
    problems: Mapping[str, _Answered]


def read_attempts(book: Gradebook, path: Path, report: Report, *, replace: bool) -> None:
    codes = {reply.code for attempt in report.attempts for reply in attempt.replies}
    if not report.attempts:
        raise PencilMLError(f"{path} holds no attempts. Download it again when there are some.")
    if not codes & book.exported.keys():
        raise PencilMLError(
            f"{path} has no version code that was exported from {book.folder}. "
            "Name the folder that you gave to 'pencilml export --out' for this quiz."
        )
    exported = {layout.problem for layout, _ in book.exported.values()}
    if lacking := [spec.id for spec in book.quiz.problems if spec.id not in exported]:
        raise PencilMLError(
            f"the problem '{lacking[0]}' was built into {book.folder} after the export. "
            "Run 'pencilml export' again, and then grade the report."
        )
    _Reader(book, report.lms, path, Intake(book, path, "report", replaces=replace)).run(
        report.attempts
    )


class _Reader:
    def __init__(self, book: Gradebook, lms: str, path: Path, intake: Intake) -> None:
        self.book, self.lms, self.path, self.intake = book, lms, path, intake
        self.layouts = {code: layout for code, (layout, _) in book.exported.items()}
        self.voided = book.store.judgements.voided()
        self.stand_ins: dict[object, str] = {}
        """The first code of each problem, and of each slot, for a question that a report lacks."""
        for code, layout in self.layouts.items():
            self.stand_ins.setdefault((layout.problem, layout.slots, layout.slot), code)
            self.stand_ins.setdefault(layout.problem, code)

    def run(self, attempts: Sequence[Attempt]) -> None:
        book, people = self.book, People(self.book)
        by_student = self._by_student(people, attempts)
        chosen = {student: self._choose(student, own) for student, own in by_student.items()}
        foreign = {r.heading: None for attempt in attempts for r in attempt.replies if not r.code}
        for heading in foreign:
            message = f"{quoted(heading)} has no version code, so its marks are in no grade here."
            action = f"If it is a question of your own, add its marks in {self.lms.capitalize()}."
            self.intake.notice(
                self.path, ReviewItem("unread", "", "", "", message, action, message)
            )
        with book.revising():
            sittings = people.store()
            rows = [row for id, own in chosen.items() for row in self._seat(sittings[id], own)]
            book.refresh()
            self.intake.store(len(ingest(book, self.intake, self.path, Responses(rows, []))))

    def _by_student(self, people: People, attempts: Sequence[Attempt]) -> dict[str, list[Attempt]]:
        by_student = defaultdict(list)
        for attempt in attempts:
            if attempt.student.id:
                by_student[people.enrol(attempt.student)].append(attempt)
            else:
                action = "Fill in who it is, and grade the report again."
                self._note("unknown-student", "", attempt, "This row names no student.", action)
        for student, (attempt, *_) in by_student.items():
            if other := people.sharing_address(student):
                message = f"They have the address {other.email} of {described(other)}."
                action = "They are graded apart. If they are one person, correct the report."
                self._note("duplicate", student, attempt, message, action)
        return by_student

    def _choose(self, student: str, attempts: Sequence[Attempt]) -> _Chosen:
        finished = [attempt for attempt in attempts if attempt.is_finished and attempt.replies]
        for attempt in attempts:
            if not attempt.is_finished and attempt.replies:
                message = "This attempt was not submitted, so it does not count."
                action = (
                    "If it should, have it submitted, then download and grade the report again."
                )
                self._note("unfinished", student, attempt, message, action)
        return self._best(student, finished) if finished else _Chosen(attempts[0], {})

    def _best(self, student: str, attempts: Sequence[Attempt]) -> _Chosen:
        """The highest score counts, as on both platforms."""
        read = [_Chosen(attempt, self._problems(student, attempt)) for attempt in attempts]
        if len(read) == 1:
            return read[0]
        scores = [self._score(problems) for _, problems in read]
        ranks = [(score, repr(problems)) for score, (_, problems) in zip(scores, read, strict=True)]
        best = read[ranks.index(max(ranks))]
        listed = ", ".join(map(marks_text, sorted(scores, reverse=True)))
        message = f"There are {counted(len(read), 'attempt')}, with {listed}. The best counts."
        action = "To count another, delete the other rows and grade the report again."
        self._note("attempts", student, best.attempt, message, action)
        return best

    def _score(self, problems: Mapping[str, _Answered]) -> float:
        quiz, total = self.book.quiz, 0.0
        for spec in quiz.problems:
            if answered := problems.get(spec.id):
                typed = {part: t for part, t in answered.answers.items() if t != UNANSWERED}
                issued = replace(self.book.asked(answered.codes))
                marks = issued.mark(
                    typed,
                    quiz.shares,
                    spec.tolerance,
                    quiz.worth(spec),
                    partial_credit=quiz.credits_entries,
                ).parts
                total += sum(m.score for m in marks if (spec.id, m.id) not in self.voided)
        return total

    def _problems(self, student: str, attempt: Attempt) -> dict[str, _Answered]:
        found: defaultdict[str, dict[str, Filled]] = defaultdict(dict)
        for reply in attempt.replies:
            layout = self.layouts.get(reply.code)
            if layout is None:
                if reply.code:
                    self._unread(student, attempt, reply, "was not exported from this folder")
                continue
            if layout.sources[0].is_essay and not self.book.quiz.problem(layout.problem).written:
                self._unread(student, attempt, reply, "is no longer in the quiz")
                continue
            boxes = len(layout.sources)
            texts = gaps_of(reply.text, boxes) if self.lms == "moodle" else [reply.text]
            if layout.sources[0].is_essay:
                texts = [reply.as_written]
            others = (self.layouts[code] for code in found.get(layout.problem, ()))
            if texts is None or len(texts) != boxes:
                self._unread(student, attempt, reply, f"should have {counted(boxes, 'answer')}")
            elif any(_clash(layout, other) for other in others):
                self._unread(student, attempt, reply, f"asks {layout.problem} a second time")
            else:
                issued = self.book.kept(self.book.exported[reply.code][1])
                found[layout.problem][reply.code] = Filled(layout, issued, texts)
        return {
            problem: _Answered(self._filled(problem, list(own)), answers_in([*own.values()]))
            for problem, own in found.items()
        }

    def _filled(self, problem: str, codes: Sequence[str]) -> list[str]:
        """The codes that tell what was asked: one for a whole version, or one for each slot."""
        codes = [code for code in codes if not self.layouts[code].sources[0].is_essay]
        first = codes[0] if codes else self.stand_ins[problem]
        slots = self.layouts[first].slots
        drawn = {self.layouts[code].slot: code for code in codes}
        every = [drawn.get(at) or self.stand_ins[problem, slots, at] for at in range(len(slots))]
        return every or [first]

    def _seat(self, sitting: Sitting, chosen: _Chosen) -> Iterator[Response]:
        """Put what the platform drew on their paper. Yields their answers by its labels."""
        work = load_work(self.book, sitting, ())
        for problem in (spec.id for spec in self.book.quiz.problems):
            answered, old = chosen.problems.get(problem), work.issued.get(problem)
            if old and not answered:
                continue
            codes = answered.codes if answered else self._filled(problem, [])
            new = self.book.asked(codes)
            if old and (old.family, old.givens) == (new.family, new.givens):
                continue
            self._issue(sitting, problem, codes)
            if lost := [
                a for a, p in work.labels.items() if p[0] == problem and p in work.overrides
            ]:
                message = f"Another version of {problem} now counts, so its overrides no longer do."
                self._note(
                    "attempts",
                    sitting.id,
                    chosen.attempt,
                    message,
                    "Look at it again.",
                    " ".join(lost),
                )
        if chosen.problems:
            labels = {part: label for label, part in labels_of(self.book.issued(sitting)).items()}
            cells = {
                labels[problem, part]: Cell(text)
                for problem, answered in chosen.problems.items()
                for part, text in answered.answers.items()
            }
            place, timestamp = chosen.attempt.place, chosen.attempt.timestamp
            yield Response(student_of(sitting), sitting.id, place, cells, timestamp)

    def _issue(self, sitting: Sitting, problem: str, codes: Sequence[str]) -> None:
        papers, (layout, draw) = self.book.store.papers, self.book.exported[codes[0]]
        number = papers.mixed_draw(problem, codes) if layout.slots else draw.number
        papers.issue(sitting.paper.number, number, self.intake.source.number)

    def _unread(self, student: str, attempt: Attempt, reply: Reply, fault: str) -> None:
        message = f"The question {reply.code} {fault}, so {quoted(reply.text)} earned nothing."
        action = "Check that the quiz holds this export's questions, or use 'pencilml override'."
        self._note("unknown-question", student, attempt, message, action)

    def _note(
        self, kind: str, student: str, attempt: Attempt, message: str, action: str, label: str = ""
    ) -> None:
        place = one_line(str(attempt.place))
        about = repr([message, [(reply.code, reply.text) for reply in attempt.replies]])
        self.intake.notice(
            self.path, ReviewItem(kind, student, label, place, message, action, about)
        )


def _clash(one: Layout, other: Layout) -> bool:
    """Whether two questions of one problem cannot both count."""
    if one.sources[0].is_essay or other.sources[0].is_essay:
        return one.sources == other.sources
    if one.slots or other.slots:
        return one.slots != other.slots or one.slot == other.slot
    boxes = [{(source.part, source.entry) for source in layout.sources} for layout in (one, other)]
    return one.version != other.version or not boxes[0].isdisjoint(boxes[1])
