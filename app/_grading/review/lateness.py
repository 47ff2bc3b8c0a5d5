"""Review items about answers that came after their time."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from operator import itemgetter

from pencilml._grading.marks import Marked
from pencilml._grading.model import ReviewItem, counted, marks_text, quoted
from pencilml._grading.summary import Summary, Timed
from pencilml._grading.timestamps import Span, spans_of
from pencilml._grading.work import DASHES, Work
from pencilml._quiz import BuiltQuiz
from pencilml._quiz.schedule import time_text
from pencilml._storage.quiz import Import


def own_items(built: BuiltQuiz, student: Marked) -> Iterator[ReviewItem]:
    if student.work.online:
        yield from _late_online(built, student)
        yield from _refused(built, student)


def timed(work: Work) -> list[Timed]:
    """A file's timestamps are read together, since one of them may tell the order of all."""
    deadline = min(work.schedule.due, work.schedule.closes)
    return [
        Timed(label, answer.file, answer.place, answer.timestamp, _read_at(answer.source), deadline)
        for label, part in (work.labels.items() if deadline < math.inf else ())
        if (answer := work.answers.get(part)) and answer.text and answer.timestamp
    ]


def items(built: BuiltQuiz, students: Sequence[Summary]) -> Iterator[ReviewItem]:
    """About the rows of files."""
    by_file: defaultdict[str, dict[str, Timed]] = defaultdict(dict)
    for answer in (answer for student in students for answer in student.timed):
        by_file[answer.file][answer.timestamp] = answer
    spans = {}
    for file, answers in by_file.items():
        read_at = max(answer.read_at for answer in answers.values())
        spans[file] = spans_of(answers, built.zone, read_at)
        if unread := sorted(answers.keys() - spans[file].keys()):
            message = (
                f"{counted(len(unread), 'timestamp')} such as {quoted(unread[0])} cannot be read, "
                "so these rows may be late."
            )
            action = "Compare them with the due time, or write them as in 2030-03-08 23:59."
            yield ReviewItem("late", "", "", file, message, action, repr(unread))
    for student in students:
        late = [
            (span, answer)
            for answer in student.timed
            if (span := spans[answer.file].get(answer.timestamp)) and span.latest > answer.deadline
        ]
        if late:
            span, last = max(late, key=itemgetter(0))
            labels = " ".join(answer.label for _, answer in late)
            how = _how_late(built, last.deadline, span)
            message = f"The timestamp {quoted(last.timestamp)} {how}. It counts in full."
            action = "To take marks off, use 'pencilml override'."
            id = student.sitting.id
            yield ReviewItem("late", id, labels, last.place, message, action, last.timestamp)


def _read_at(source: Import) -> float:
    return datetime.fromisoformat(source.time).timestamp() if source.time else math.inf


def _how_late(built: BuiltQuiz, deadline: float, span: Span) -> str:
    earliest, latest, due = (time_text(at, built.zone) for at in (*span, deadline))
    read = f"is {latest}" if earliest == latest else f"could mean {earliest} or {latest}"
    verb = "is" if span.earliest > deadline else "may be"
    return f"{read}, which {verb} after the due time, {due}"


def _late_online(built: BuiltQuiz, student: Marked) -> Iterator[ReviewItem]:
    """Only where the quiz's late credit has not settled it."""
    work, late = student.work, []
    for part in student.grade.parts:
        online, answer = work.online.get(part.problem), work.answers.get(part.ids)
        if online and answer and answer.act and online.is_late(answer) and not part.voided:
            is_rewritten = work.key(part.ids).is_written and online.was_answered_in_time(part.part)
            if work.schedule.rules.late is None or is_rewritten:
                late.append((part, answer))
    if late:
        last = time_text(max(answer.time for _, answer in late), built.zone)
        earned = marks_text(sum(part.score for part, _ in late))
        message = f"These were changed after the due time, last on {last}, and keep {earned}."
        action = "For late credit, set 'late' under [online], or use 'pencilml override'."
        labels = " ".join(part.label for part, _ in late)
        yield ReviewItem("late", student.grade.id, labels, "", message, action, last)


def _refused(built: BuiltQuiz, student: Marked) -> Iterator[ReviewItem]:
    work, seen = student.work, student.work.schedule.saw_solutions
    for part in student.grade.parts:
        online = work.online.get(part.problem)
        own = [r for r in (online.refused if online else ()) if r.part == part.part]
        if part.is_settled or not own or own[-1].text in (*DASHES, work.typed(part.ids)):
            continue
        last = own[-1]
        message = (
            f"{quoted(last.text, 200)} was typed in time by the browser's clock, but came only on "
            f"{time_text(last.time, built.zone)}, and does not count."
        ) + " The solutions had been shown by then." * bool(seen and seen < last.time)
        action = "If their connection failed, reopen the quiz for them or use 'pencilml override'."
        yield ReviewItem("too-late", student.grade.id, part.label, "", message, action, last.text)
