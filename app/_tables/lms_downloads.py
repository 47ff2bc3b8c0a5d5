"""How learning platforms name the files and folders that students handed in."""

import re
from typing import NamedTuple

_MOODLE = re.compile(r"(?P<name>.*?)(?:_\d+)?_+assignsubmission_[a-z]+_?(?P<own>.*)")
_BRIGHTSPACE = re.compile(
    r"\d+-\d+ - (?P<name>.+?) ?- [^-]*\b(?:19|20)\d\d\b[^-]*(?: - (?P<own>.*))?"
)
_BLACKBOARD = re.compile(r".*_(?P<login>[^_]+)_attempt_\d{4}(?:-\d\d){5}(?:_(?P<own>.*))?")
_CANVAS = re.compile(
    r"(?P<joined>[^\W\dA-Z]+?)(?:_LATE_|_late_|_|(?=\d+_question_))"
    r"(?P<user>\d+)_(?:question_\d+_)?(?P<file>\d+)_(?P<own>.+)"
)
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?anon_[^_]+_\d+_(?P<own>.+)")

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_BRIGHTSPACE_TIME = re.compile(
    rf"({'|'.join(_MONTHS)})[a-z]* (\d\d?), (\d{{4}}) (\d\d?)[_:]?(\d\d) ([AP])M"
)


class Download(NamedTuple):
    """The pieces of such a name that say anything of a student."""

    own: str = ""  # What the student called the file.
    name: str = ""
    login: str = ""
    joined: str = ""  # Canvas runs the last and the first name together,
    user: str = ""  # and adds its own numbers for the student
    file: str = ""  # and for the file.


def as_download(name: str) -> Download | None:
    for pattern in (_MOODLE, _BRIGHTSPACE, _BLACKBOARD, _CANVAS_ANONYMOUS, _CANVAS):
        if found := pattern.fullmatch(name):
            return Download(**found.groupdict(""))
    return None


def with_sortable_time(name: str) -> str:
    """Brightspace tells one student's submissions apart by a time such as "Mar 4, 2030 926 PM"."""

    def sortable(time: re.Match[str]) -> str:
        month, day, year, hour, minute, half = time.groups()
        hours = int(hour) % 12 + 12 * (half == "P")
        return f"{year}-{_MONTHS.index(month) + 1}-{day} {hours}:{minute}"

    return _BRIGHTSPACE_TIME.sub(sortable, name)
