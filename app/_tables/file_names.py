"""The students whom the name of a file or a folder points at, and how firmly."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from pencilml._tables.lms_downloads import Download, as_download
from pencilml._tables.matching import Claim, Matcher, words_of
from pencilml._tables.roster import tidy

_SHORTEST = 3  # The 2 of "quiz 2 answers" is not student 2.
_MOST_WORDS = 6
_COPY_NUMBER = re.compile(r" ?\([1-9]\d{0,2}\)$")
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
_PACKED_DATE = r"20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_PACKED_TIME = r"(?:[01]\d|2[0-3])[0-5]\d[0-5]\d"
_DATE_OR_TIME = re.compile(
    rf"""(?<!\d)(?:
        {_YEAR}([-_. ]){_MONTH}\1{_DAY}(?:[-_ T]{_PACKED_TIME})?
      | {_DAY}([-_.]){_DAY}\2{_YEAR}
      | {_PACKED_DATE}[-_ T]{_PACKED_TIME}(?:Z(?:-\d+)*)?  # Google Drive numbers its zip files.
      | \d{{3,4}}\ [AP]M\b
    )(?!\d)""",
    re.VERBOSE,
)
_MAY_BE_DATE = re.compile(rf"{_YEAR}|{_PACKED_DATE}")
# The words that a number of their own often follows.
_NUMBERED = re.compile(
    r"quiz|test|exam|midterm|final|hw|homework|assignment|sheet|worksheet|exercise|ex|lab|task|q"
    r"|problem|ps|pset|question|part|page|scan|attempt|try|draft|version|ver|v|rev|copy|submission"
    r"|upload|export|file|week|day|unit|chapter|lecture|section|sec|group|team|room|class|course"
    r"|blatt|aufgabe|ubung|klausur|versuch|woche|gruppe|examen|tarea|intento|devoir|essai|prova"
    r"|spring|summer|fall|autumn|winter|term|semester|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?"
    r"|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?"
)
_CONTENTS = re.compile(r"answers?|responses?|solutions?|student|id")


class Weight(Enum):
    OWNER = auto()  # The whole name is a student's, or a platform says that the file is.
    LIKELY = auto()  # An id or a name among other words.
    SHORT = auto()  # The whole name is a number that may be an id, or may count something.
    STRAY = auto()  # A number that more likely counts something, or is a date.


class Pointer(NamedTuple):
    claim: Claim
    weight: Weight


def pointers_along(names: Sequence[str], matcher: Matcher) -> list[list[Pointer]]:
    """For each name of a path, from the outermost folder to the file without its ending."""
    along, is_handed_in = [], False
    for name in map(tidy, names):
        pointers = []
        if download := _download(name, matcher):
            pointers = [Pointer(c, Weight.OWNER) for c in _uploader(download, matcher) if c]
            name, is_handed_in = download.own, True
        # Within one person's submission, even a stranger's, small numbers count attempts.
        pointers += [
            pointer
            for pointer in _pointers(name, matcher)
            if not is_handed_in or pointer.weight in (Weight.OWNER, Weight.LIKELY)
        ]
        along.append(pointers)
        is_handed_in |= not pointers and name.isdecimal() and len(name) in matcher.id_lengths
    return along


def uploader_along(names: Sequence[str], matcher: Matcher) -> tuple[str, bool] | None:
    """What a platform calls whoever handed a file in, and whether that fits any student."""
    for name in map(tidy, names):
        if found := _download(name, matcher):
            return found.name or found.login or found.user, any(_uploader(found, matcher))
    return None


def _download(name: str, matcher: Matcher) -> Download | None:
    """Canvas's pattern also fits a name such as quiz_2_1001_final, so it needs more evidence."""
    found = as_download(name)
    if not found or not found.joined or matcher.by_joined_name(found.joined):
        return found
    words = words_of(found.joined)
    if any(_NUMBERED.fullmatch(word) or _CONTENTS.fullmatch(word) for word in words):
        return None
    # Longer than a course's code, as in cs_229_1001_final.
    is_long = len(found.joined) > 4 and min(len(found.user), len(found.file)) >= _SHORTEST
    return found if is_long or matcher.by_canvas_id(found.user) else None


def _uploader(download: Download, matcher: Matcher) -> list[Claim]:
    named = (p.claim for p in _pointers(download.name, matcher) if p.weight is not Weight.STRAY)
    return [
        *named,
        matcher.by_login(download.login),
        matcher.by_joined_name(download.joined),
        matcher.by_canvas_id(download.user),
    ]


def _pointers(name: str, matcher: Matcher) -> list[Pointer]:
    name = _COPY_NUMBER.sub("", name)
    if not (whole := matcher.by_id(name) or matcher.by_name(name)):
        pieces = _DATE_OR_TIME.sub("/", name).split("/")
        return [pointer for piece in pieces for pointer in _among(words_of(piece), matcher)]
    if name.isdecimal() and (len(name) < _SHORTEST or not matcher.by_exact_id(name)):
        return [Pointer(whole, Weight.SHORT)]
    return [Pointer(whole, Weight.LIKELY if _MAY_BE_DATE.fullmatch(name) else Weight.OWNER)]


def _among(words: list[str], matcher: Matcher) -> Iterator[Pointer]:
    """The longest run counts, so that "Jo Doe Roe" is not also Jo Doe."""
    reached = 0
    for start in range(len(words)):
        for end in range(min(start + _MOST_WORDS, len(words)), max(start, reached), -1):
            run = words[start:end]
            if len("".join(run)) >= _SHORTEST and (claim := matcher.by_words(run)):
                is_stray = _is_stray("".join(run), words[start - 1] if start else "")
                yield Pointer(claim, Weight.STRAY if is_stray else Weight.LIKELY)
                reached = end
                break


def _is_stray(word: str, before: str) -> bool:
    """Nobody sets a thousand quizzes, so quiz_1001 is a student's, and quiz_001 may not be."""
    if not word.isdecimal():
        return False
    if re.fullmatch(_PACKED_DATE, word):
        return True
    return bool(_NUMBERED.fullmatch(before) and (int(word) < 1000 or re.fullmatch(_YEAR, word)))
