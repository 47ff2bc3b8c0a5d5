"""Read what a platform says of a person. Any field may be missing, or of another type."""

from collections.abc import Mapping
from typing import Any, Literal

from pencilml._storage.lti import Identity
from pencilml._tables.roster import MOST_CHARACTERS, tidy

Claims = Mapping[str, Any]
Part = Literal["instructor", "assistant", "student", "test student", "other"]

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
LONGEST_KEY = 2000


def table(claims: Claims, name: str) -> Claims:
    found = claims.get(name)
    return found if isinstance(found, dict) else {}


def key(claims: Claims, name: str) -> str:
    """An id or an address, exactly as it came. Empty if it cannot be one."""
    found = claims.get(name)
    text = str(found) if type(found) in (str, int) else ""
    return text if text.isprintable() and len(text) <= LONGEST_KEY else ""


def line(value: object) -> str:
    """Text for people to read."""
    text = tidy(value[: 4 * MOST_CHARACTERS]) if isinstance(value, str) else ""
    return "".join(filter(str.isprintable, text))[:MOST_CHARACTERS].strip()


def identity(sub: str, claims: Claims, id: object, username: object) -> Identity:
    halves = f"{line(claims.get('given_name'))} {line(claims.get('family_name'))}"
    fields = map(line, (line(claims.get("name")) or halves, claims.get("email"), id, username))
    # A platform leaves a variable's name where it has no value.
    return Identity(sub, *("" if text.startswith("$") else text for text in fields))


def part_of(roles: object) -> Part:
    """Only roles in the course count. Moodle's roster gives them as bare words."""
    names = {line(role) for role in roles} if isinstance(roles, list) else set()

    def has(role: str) -> bool:
        return not names.isdisjoint([role, f"{_IN_COURSE}#{role}"])

    if _TEST_USER in names:
        return "test student"
    if any(name.startswith(f"{_IN_COURSE}/Instructor#TeachingAssistant") for name in names):
        return "student" if has("Learner") else "assistant"  # Canvas calls them Instructor too.
    if has("Instructor"):
        return "instructor"
    return "student" if has("Learner") else "other"
