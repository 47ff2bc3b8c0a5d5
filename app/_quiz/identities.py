"""Addresses and ids that cannot tell a student from the others in a platform's gradebook."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pencilml._quiz.naming import some_of
from pencilml._tables import Student

EMAIL = "Email address"
_NOUNS = {
    EMAIL: "e-mail address",
    "ID number": "ID number",
    "Username": "username",
    "ID": "Canvas ID",
    "SIS User ID": "SIS ID",
    "SIS Login ID": "login",
}
"""By the heading that Moodle or Canvas gives the column."""
_ADDRESS = re.compile(r"[^\s@,;:<>]+@[^\s@,;:<>.]+(?:\.[^\s@,;:<>.]+)+")
_NOBODYS_ADDRESS = re.compile(r"(?:no.?(?:e.?)?mail|no.?reply|do.?not.?reply|none|unknown)@.*")
_PLACEHOLDER = re.compile(
    r"0*|x{2,}|na|nd|none|null|nil|unknown|missing|pending|tb[acd]|noid|not(?:available|applicable)"
)


def identity(student: Student, heading: str) -> str:
    return student.email if heading == EMAIL else student.lms.get(heading, "")


def is_identity(heading: str, text: str) -> bool:
    """False for an empty cell, and for what people type in place of one."""
    text = text.casefold()
    if heading == EMAIL:
        return bool(_ADDRESS.fullmatch(text)) and not _NOBODYS_ADDRESS.fullmatch(text)
    if heading == "ID" and not text.isdecimal():
        return False  # Canvas would take 12ab for the user 12.
    return not _PLACEHOLDER.fullmatch(re.sub(r"[\W_]", "", text))


def faults(heading: str, texts: Sequence[str]) -> list[str]:
    """For each of a column's cells, why it names no one student. Empty where it does."""
    noun, counts = _NOUNS[heading], Counter(_folded(heading, text) for text in texts)

    def fault(text: str) -> str:
        if not text:
            return f"there is no {noun}"
        if not is_identity(heading, text):
            return f"'{text}' is no {noun}"
        return f"the {noun} '{text}' is shared" if counts[_folded(heading, text)] > 1 else ""

    return list(map(fault, texts))


def warnings(students: Sequence[Student]) -> Iterator[str]:
    """One for each value that is shared, and one for each column's placeholders."""
    for heading, noun in _NOUNS.items():
        holders: defaultdict[str, list[Student]] = defaultdict(list)
        unusable = []
        for student in students:
            if is_identity(heading, text := identity(student, heading)):
                holders[_folded(heading, text)].append(student)
            elif text:
                unusable.append(student)
        remedy = "A gradebook file cannot match them by it. Correct the roster and build again."
        for same in holders.values():
            if len(same) > 1:
                yield f"{some_of(same)} share the {noun} '{identity(same[0], heading)}'. {remedy}"
        if unusable:
            example = identity(unusable[0], heading)
            yield f"the {noun} is not a real one, as '{example}', for {some_of(unusable)}. {remedy}"


def _folded(heading: str, text: str) -> str:
    """Moodle ignores case, and Canvas reads its own id as a number."""
    return text.lstrip("0") if heading == "ID" else text.casefold()
