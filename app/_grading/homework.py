"""Add students' answer files to an import. One that may be misplaced is flagged, and not stored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pencilml._grading.imports import Intake
from pencilml._grading.model import ReviewItem, quoted
from pencilml._grading.work import Work
from pencilml._quiz import BuiltQuiz, student_of
from pencilml._quiz.homework import homework_for, quiz_token
from pencilml._quiz.naming import described, some_of
from pencilml._storage.quiz import Sitting
from pencilml._tables import Cell, Place
from pencilml._tables.answer_files import AnswerFile
from pencilml._tables.file_names import uploader_along
from pencilml._tables.matching import Claim, Matcher, agreed_on
from pencilml._tables.owners import PathClaims, claims_of_paths
from pencilml.grader import UnreadableError, is_blank
from pencilml.render.form import fields
from pencilml.render.source import one_line

_ASK = "Ask the student for the file from their present sheet, and grade that."


class _Refused(Exception):
    """The arguments are a review item's kind, message and action."""


def add_answer_files(
    book: BuiltQuiz, intake: Intake, files: Sequence[AnswerFile], top: Path
) -> set[str]:
    """`top` is the folder that they were found in. Returns the ids of those who have answers."""
    owners = _Owners(book, files, top)
    by_sitting: defaultdict[str, list[AnswerFile]] = defaultdict(list)
    for file in files:
        try:
            by_sitting[owners.of(file).id].append(file)
        except _Refused as refusal:
            _flag(intake, file, "", *refusal.args)
    return {
        sitting.id
        for sitting in book.sittings
        if (own := by_sitting.get(sitting.id)) and _add(book, intake, intake.work(sitting), own)
    }


class _Owners:
    def __init__(self, book: BuiltQuiz, files: Sequence[AnswerFile], top: Path) -> None:
        self._quiz = quiz_token(book.secret)
        self._present = {student_of(s): s for s in book.sittings if s.person}
        self._papers = {s.paper.name: s for s in book.sittings if not s.person} | {
            s.paper.name: s for s in book.sittings if s.paper.kind == "spare"
        }
        self._matcher = Matcher([*self._present, *map(student_of, book.ended("dropped"))])
        rows = {file.path: [self._inside(file)] for file in files}
        self._outside: Mapping[Path, PathClaims] = claims_of_paths(rows, top, self._matcher)
        self._uploaders = {
            path: uploader_along(path.relative_to(top).parts, self._matcher) for path in rows
        }
        self._senders: defaultdict[str, set[str]] = defaultdict(set)
        """By sheet, whoever signed it or else uploaded it."""
        for file in (file for file in files if file.quiz == self._quiz):
            if sender := file.signed or self._uploaders[file.path]:
                self._senders[file.id].add(sender[0].strip().casefold())

    def of(self, file: AnswerFile) -> Sitting:
        if file.quiz != self._quiz:
            message = f"This file, of {_whose(file)}, is for another quiz: {quoted(file.title)}."
            raise _Refused("wrong-file", message, _ASK)
        inside, (outside, is_enough) = self._inside(file), self._outside[file.path]
        if file.signed and not (inside or is_enough):
            return self._unnamed(file)
        student = agreed_on([*inside, *outside]) if inside or file.signed else None
        uploader = self._uploaders[file.path]
        if uploader and not (uploader[1] or file.signed) and len(self._senders[file.id]) > 1:
            message = f"Several people handed in the file of {_whose(file)}."
            raise _Refused("wrong-file", message, "Remove the wrong one, and grade it again.")
        if student in self._present:
            return self._present[student]
        if student:
            action = "If they are back, run 'pencilml drop --undo' and grade it again."
            raise _Refused("unknown-student", f"{described(student)} was dropped.", action)
        if not inside and not file.signed:
            action = "Add the student with 'pencilml build', or ask for a file from their sheet."
            raise _Refused("unknown-student", f"No student matches {_whose(file)}.", action)
        owner = agreed_on(inside)
        others = [s for s in self._matcher.everyone_in([*inside, *outside]) if s != owner]
        raise _Refused(
            "wrong-file",
            f"This is the file of {_whose(file)}, but it came from {some_of(others, ' or ')}.",
            f"{_ASK} If only its name or folder is wrong, change that.",
        )

    def _inside(self, file: AnswerFile) -> list[Claim]:
        """A sheet keeps the id that it was printed with, so its name may have to tell."""
        id, name = file.signed or (file.id, file.name)
        if not file.signed and (exact := self._matcher.by_exact_id(id)):
            return [exact]
        return list(filter(None, [self._matcher.by_id(id), self._matcher.by_name(name)]))

    def _unnamed(self, file: AnswerFile) -> Sitting:
        if file.id not in self._papers:
            action = "Add the student with 'pencilml build', and grade it again."
            raise _Refused("unknown-student", f"No student matches {_whose(file)}.", action)
        if len(self._senders[file.id]) > 1:
            message = f"Several students answered {file.id}, which can hold only one's answers."
            raise _Refused("wrong-file", message, "Build the quiz with a roster.")
        return self._papers[file.id]


def _add(book: BuiltQuiz, intake: Intake, work: Work, files: Sequence[AnswerFile]) -> bool:
    """Of several attempts, the one saved last counts. A blank in it erases nothing."""
    homework = homework_for(book.secret, book.quiz, work.sitting, work.issued)
    labels = {token: label for label, token in homework.tokens.items()}
    given: defaultdict[str, list[tuple[str, AnswerFile]]] = defaultdict(list)
    for file in sorted(files, key=lambda file: file.saved):
        own = [answer for answer in file.answers if answer.question in labels]
        is_other = not own or (len(own) < len(file.answers) and file.title != homework.title)
        if is_other:
            _flag(intake, file, work.sitting.id, *_other_paper(file, work, homework.title))
            continue
        gone = [a.label for a in file.answers if a.question not in labels and any(a.boxes)]
        if gone:
            message = f"The answers to {quoted(', '.join(gone))} are for problems since reissued."
            outcome = "Only the others were stored."
            _flag(intake, file, work.sitting.id, "wrong-file", message, _ASK, outcome)
        for answer in own:
            label = labels[answer.question]
            given[label].append((_joined(work, label, answer.boxes), file))
    for label, attempts in given.items():
        text, file = next((each for each in reversed(attempts) if each[0]), attempts[-1])
        saved = file.saved.isoformat(timespec="seconds")
        intake.add(work, label, Cell(text), Place(file.path), timestamp=saved)
    for file, item in _doubts(work, given):
        intake.notice(file.path, item)
    return bool(given)


def _joined(work: Work, label: str, boxes: Sequence[str]) -> str:
    problem, part = work.labels[label]
    question = next(q for q in work.issued[problem].view.questions if q.id == part)
    typed = fields.to_answer(question, boxes)
    if (shown := fields.shown(question, typed)) != typed:
        try:
            work.key((problem, part)).read_answer(shown)
        except UnreadableError:
            return shown  # Feedback then says which box was blank.
    return "" if is_blank(typed) else typed.strip()


def _other_paper(file: AnswerFile, work: Work, title: str) -> tuple[str, str, str]:
    if file.title != title:
        return "wrong-file", f"This file is for other problems, of {quoted(file.title)}.", _ASK
    if file.signed and file.id != work.sitting.paper.name:
        action = f"If they worked it, run 'pencilml assign DIR {work.sitting.id} {file.id}'."
        message = f"This file answers the paper {quoted(file.id)}, which is not theirs."
        return "wrong-file", message, f"{action} Then grade it again."
    message = "This file answers another student's paper, or one that has since been reissued."
    return "wrong-file", message, _ASK


def _doubts(
    work: Work, given: Mapping[str, Sequence[tuple[str, AnswerFile]]]
) -> Iterator[tuple[AnswerFile, ReviewItem]]:
    changed = [label for label, attempts in given.items() if _is_changed(attempts)]
    kept = [
        label
        for label, attempts in given.items()
        if not attempts[-1][0] and (label in changed or work.typed(work.labels[label]))
    ]
    changed = [label for label in changed if label not in kept]
    for kind, labels, message in (
        ("attempts", changed, "Their files disagree, and the one that was saved last counts."),
        ("kept-answer", kept, "Blank in their last file, so an earlier file's answers stay."),
    ):
        if labels:
            last = given[labels[0]][-1][1]
            action = "To count one file alone, remove the others and grade with --replace."
            about = repr([[text for text, _ in given[label]] for label in labels])
            place, student = one_line(str(last.path)), work.sitting.id
            yield last, ReviewItem(kind, student, " ".join(labels), place, message, action, about)


def _is_changed(attempts: Sequence[tuple[str, AnswerFile]]) -> bool:
    """Filling in a blank changes nothing."""
    return any(text and text != attempts[-1][0] for text, _ in attempts)


def _whose(file: AnswerFile) -> str:
    return quoted(", ".join(filter(None, file.signed or (file.id, file.name))))


def _flag(
    intake: Intake,
    file: AnswerFile,
    student: str,
    kind: str,
    message: str,
    action: str,
    outcome: str = "Nothing was stored.",
) -> None:
    place = one_line(str(file.path))
    told = f"{message} {outcome}"
    about = repr((one_line(file.path.name), file.id, file.saved.isoformat(), message))
    intake.notice(file.path, ReviewItem(kind, student, "", place, told, one_line(action), about))
