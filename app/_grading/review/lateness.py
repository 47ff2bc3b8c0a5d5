"""Review items about answers that came after their time."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from pencilml._grading.marks import Marked
from pencilml._grading.model import ReviewItem, counted, marks_text, quoted
from pencilml._grading.timestamps import Span, spans_of
from pencilml._grading.work import DASHES, Work
from pencilml._quiz import BuiltQuiz
from pencilml._quiz.schedule import time_text
from pencilml._storage.quiz import Import, Response


def items(built: BuiltQuiz, marked: Sequence[Marked]) -> Iterator[ReviewItem]:
    if built.quiz.online:
        yield from _late_in_files(built, marked)
    for student in marked:
        yield from _late_online(built, student)
        yield from _refused(built, student)


def _deadline(work: Work) -> float:
    return min(work.schedule.due, work.schedule.closes)


def _late_in_files(built: BuiltQuiz, marked: Sequence[Marked]) -> Iterator[ReviewItem]:
    stamped = [
        (student.work, label, answer)
        for student in marked
        if _deadline(student.work) < math.inf
        for label, part in student.work.labels.items()
        if (answer := student.work.answers.get(part)) and answer.text and answer.timestamp
    ]
    by_file: defaultdict[str, dict[str, Response]] = defaultdict(dict)
    for _, _, answer in stamped:
        by_file[answer.file][answer.timestamp] = answer
    spans = {}
    for file, answers in by_file.items():
        read_at = max(_read_at(answer.source) for answer in answers.values())
        spans[file] = spans_of(answers, built.zone, read_at)
        if unread := sorted(answers.keys() - spans[file].keys()):
            message = (
                f"{counted(len(unread), 'timestamp')} such as {quoted(unread[0])} cannot be read, "
                "so these rows may be late."
            )
            action = "Compare them with the due time, or write them as in 2030-03-08 23:59."
            yield ReviewItem("late", "", "", file, message, action, repr(unread))
    for _, own in groupby(stamped, lambda found: found[0].sitting.number):
        late = [
            (span, label, answer, work)
            for work, label, answer in own
            if (span := spans[answer.file].get(answer.timestamp)) and span.latest > _deadline(work)
        ]
        if late:
            span, _, last, work = max(late, key=itemgetter(0))
            labels, message = " ".join(found[1] for found in late), _how_late(built, work, span)
            message = f"The timestamp {quoted(last.timestamp)} {message}. It counts in full."
            action = "To take marks off, use 'pencilml override'."
            id = work.sitting.id
            yield ReviewItem("late", id, labels, last.place, message, action, last.timestamp)


def _read_at(source: Import) -> float:
    return datetime.fromisoformat(source.time).timestamp() if source.time else math.inf


def _how_late(built: BuiltQuiz, work: Work, span: Span) -> str:
    earliest, latest, due = (time_text(at, built.zone) for at in (*span, _deadline(work)))
    read = f"is {latest}" if earliest == latest else f"could mean {earliest} or {latest}"
    verb = "is" if span.earliest > _deadline(work) else "may be"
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
