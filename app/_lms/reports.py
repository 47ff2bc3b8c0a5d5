"""Read Moodle's Responses report and Canvas's Student Analysis.

Their headings are translated and change between releases, so content decides wherever it can.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pencilml._lms.codes import CODE
from pencilml._lms.numerals import either_way, has_decimal_comma
from pencilml._lms.replies import UNANSWERED
from pencilml._tables import Cell, Grid, Place, Reading, Row, Student, read_grids
from pencilml._tables.headings import squash
from pencilml._tables.roster import tidy, tidy_id, within_limits
from pencilml.generator.errors import PencilMLError

_CANVAS_QUESTION = re.compile(r"\d+:\s")
_MOODLE_GRADE = re.compile(r"[^\d/]+/\s*\d[\d.,]*")
_MOODLE_RESPONSE = re.compile(r"response\d+")
_TRANSLATED_QUESTION = re.compile(r"[^\W\d]{2,30} \d+")
_NUMBERED = re.compile(r"\D+?(\d+)")
_FIRST_GAP = re.compile(r"([^\d;:]{1,20})1\s?:")
_CLOCK = re.compile(r"\d:\d\d")
_UNFINISHED = ("inprogress", "overdue", "neversubmitted", "notstarted")
_MOODLE_IDENTITY = {
    "ID number": ("idnumber", "idnummer", "numerodidentification", "numerodeid"),
    "Email address": ("emailaddress", "email"),
    "Username": ("username",),
}
_USUAL_HEADINGS = ("name", "id", "sisid", "section", "lastname", "surname", "firstname")


class Reply(NamedTuple):
    """To one question. Without a code, that is no question of PencilML's."""

    heading: str
    code: str
    text: str
    as_written: str = ""
    """For an essay. In `text`, a number's point may have become a comma."""


class Attempt(NamedTuple):
    student: Student
    place: Place
    replies: Sequence[Reply]
    timestamp: str
    """When it was submitted, as the report has it."""
    is_finished: bool = True


class Report(NamedTuple):
    lms: str
    attempts: list[Attempt]


def read_report(path: Path, reading: Reading) -> Report | None:
    """None if the file is neither report."""
    for grid in read_grids(path, _recognise, reading):
        for at, header in enumerate(grid.rows[:50]):
            rows = [row for row in grid.rows[at + 1 :] if row.texts != header.texts]
            if any(_CANVAS_QUESTION.match(text) and CODE.search(text) for text in header.texts):
                return Report("canvas", list(_canvas(grid, header, rows)))
            if _is_moodle(header, rows):
                return Report("moodle", list(_moodle(grid, header, rows)))
    return None


def gaps_of(response: str, count: int) -> list[str] | None:
    """The boxes of "part 1: 0.5; part 2: (A)", in any language. None if they are not all there."""
    if response in ("", UNANSWERED):
        return [""] * count
    if not (first := _FIRST_GAP.match(response)):
        return None
    _, *pieces = re.split(rf"(?:^|;\s*){re.escape(first[1])}(\d+)\s?:", response)
    if pieces[::2] != [str(number) for number in range(1, count + 1)]:
        return None
    return [text.strip() for text in pieces[1::2]]


def _recognise(heading: str) -> int:
    is_question = _CANVAS_QUESTION.match(heading) or _TRANSLATED_QUESTION.fullmatch(heading)
    return bool(is_question or squash(heading[:30]) in _USUAL_HEADINGS)


def _is_moodle(header: Row, rows: Sequence[Row]) -> bool:
    names = [squash(text[:30]) for text in header.texts]
    if any(map(_MOODLE_RESPONSE.fullmatch, names)):
        return True
    return any(map(_MOODLE_GRADE.fullmatch, header.texts)) and any(
        CODE.search(text) or _FIRST_GAP.match(text) for row in rows for text in row.texts
    )


def _code_in(text: str) -> str:
    return found[0] if (found := CODE.search(text)) else ""


def _headed(name: str, names: Sequence[str]) -> list[int]:
    return [names.index(name)] if name in names else []


def _timed(columns: Iterable[int], rows: Sequence[Row]) -> list[int]:
    """Those that hold a date with its time."""
    return [at for at in columns if any(_is_moment(row.at(at)) for row in rows)]


def _is_moment(cell: Cell) -> bool:
    return cell.flag == "date" or bool(_CLOCK.search(cell.text))


def _canvas(grid: Grid, header: Row, rows: Sequence[Row]) -> Iterator[Attempt]:
    questions = {
        column: Reply(f"question {text.partition(':')[0]}", _code_in(text), "")
        for column, text in enumerate(header.texts)
        if _CANVAS_QUESTION.match(text)
    }
    names = [squash(text) for text in header.texts[: min(questions)]]
    if "id" not in names and (len(names) < 5 or "section" in names):
        raise PencilMLError(
            f"{grid.place(header)}: this Student Analysis has no name and id columns. "
            "An anonymous survey cannot be graded."
        )
    places = {
        "Student": names.index("name") if "name" in names else 0,
        "ID": names.index("id") if "id" in names else 1,
        "SIS User ID": names.index("sisid") if "sisid" in names else None,
        "Section": names.index("section") if "section" in names else None,
    }
    # Only the attempt's number may stand between it and the questions.
    submitted = _headed("submitted", names) or _timed(range(len(names))[-2:], rows)[-1:]
    for row in rows:
        lms = {name: tidy_id(row.at(at).text) for name, at in places.items() if at is not None}
        # The points are there for every question that was drawn, answered or not.
        drawn = [at for at in questions if row.at(at).text or row.at(at + 1).text]
        has_commas = has_decimal_comma(row.at(at).text for at in drawn)
        replies = []
        for at in drawn:
            # Canvas reads a number in the student's language, which the report does not name.
            text, has_points = row.at(at).text, re.search("[1-9]", row.at(at + 1).text)
            replies.append(
                questions[at]._replace(
                    text=either_way(text) if has_commas or has_points else text, as_written=text
                )
            )
        if replies:
            _check_width(grid, header, row)
            student = Student(lms.get("SIS User ID") or lms["ID"], lms["Student"], "", lms)
            place, time = grid.place(row), "".join(row.at(at).text for at in submitted)
            yield Attempt(within_limits(student, place), place, replies, time)


def _moodle(grid: Grid, header: Row, rows: Sequence[Row]) -> Iterator[Attempt]:
    questions = _moodle_questions(grid, header, rows)
    texts = header.texts
    names = [squash(text) for text in texts]
    places = {
        heading: names.index(spelling)
        for heading, spellings in _MOODLE_IDENTITY.items()
        for spelling in spellings
        if spelling in names
    }
    before = range(min(questions, default=len(names)))
    emails = (at for at in before if any("@" in row.at(at).text for row in rows))
    if "Email address" not in places and (email := next(emails, None)) is not None:
        places["Email address"] = email
    halves = [names.index(half) for half in ("firstname", "lastname", "surname") if half in names]
    halves = halves or [at for at in (1, 0) if at in before and at not in places.values()]
    grade = next((at for at, text in enumerate(texts) if _MOODLE_GRADE.fullmatch(text)), None)
    most = "" if grade is None else texts[grade].partition("/")[2].strip()
    status = next((at for at, name in enumerate(names) if name in ("status", "state")), None)
    timed = _timed(before, rows)  # The start, and next to it the end.
    completed = _headed("completed", names) or [at for at in timed if at - 1 in timed][:1]
    for row in rows:
        lms = {
            name: tidy_id(row.at(places[name]).text) for name in _MOODLE_IDENTITY if name in places
        }
        name = tidy(" ".join(row.at(at).text for at in halves))
        replies = [
            Reply(header.at(at).text, _code_in(row.at(at).text), *[row.at(response).text] * 2)
            for at, response in questions.items()
            if row.at(at).text not in ("", UNANSWERED)
        ]
        if not replies and not any(lms.values()):
            continue
        boxes = (box.strip() for reply in replies for box in re.split("[:;]", reply.text))
        if has_decimal_comma([most, *boxes]):
            replies = [reply._replace(text=either_way(reply.text)) for reply in replies]
        _check_width(grid, header, row)
        identity = next(filter(None, lms.values()), "" if lms else name)
        # In every language, only a finished attempt has a grade.
        is_open = (grade is not None and row.at(grade).text == UNANSWERED) or (
            status is not None and squash(row.at(status).text) in _UNFINISHED
        )
        student = Student(identity, name, lms.get("Email address", ""), lms)
        place, time = grid.place(row), "".join(row.at(at).text for at in completed)
        yield Attempt(within_limits(student, place), place, replies, time, not is_open)


def _moodle_questions(grid: Grid, header: Row, rows: Sequence[Row]) -> dict[int, int]:
    """For each column of question texts, the column of responses."""
    texts, names = header.texts, [squash(text) for text in header.texts]
    coded = [at for at in range(len(texts)) if any(CODE.search(row.at(at).text) for row in rows)]
    # An essay may quote its question, code and all.
    coded = [at for at in coded if not (at - 1 in coded and _follows(header, at - 1, ()))]
    if not coded and rows:
        raise PencilMLError(
            f"{grid.place()} is a Moodle report without PencilML's version codes, so nothing tells "
            "which version each student had. In the quiz's Results > Responses, tick 'question "
            "text' under 'Show the', choose 'Show report', and download it again."
        )
    words = {re.sub(r"\d+", "", names[at]) for at in coded}
    questions = {}
    for at, name in enumerate(names):
        if at in coded or (_NUMBERED.fullmatch(name) and re.sub(r"\d+", "", name) in words):
            named = name.replace("question", "response")
            is_english = name.startswith("question") and any(
                other.startswith(("response", "rightanswer")) for other in names
            )
            if is_english and named in names:
                questions[at] = names.index(named)
            elif not is_english and _follows(header, at, coded):
                questions[at] = at + 1
            else:
                raise PencilMLError(
                    f"{grid.place(header)}: '{texts[at]}' has no column of responses. Tick "
                    "'response' under 'Show the', and download the report again."
                )
    return questions


def _follows(header: Row, at: int, coded: Sequence[int]) -> bool:
    """Whether the next column has the same number, as "Antwort 2" has after "Frage 2"."""
    numbers = [re.findall(r"\d+", header.at(column).text) for column in (at, at + 1)]
    return at + 1 not in coded and bool(numbers[0]) and numbers[0] == numbers[1]


def _check_width(grid: Grid, header: Row, row: Row) -> None:
    if any(row.texts[len(header.cells) :]):
        raise PencilMLError(
            f"{grid.place(row)}: it has more cells than the header, so its answers may be in the "
            "wrong columns. Download the report again."
        )
