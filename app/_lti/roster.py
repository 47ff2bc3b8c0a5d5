"""Read a course's members from its platform, and give the students papers."""

import re
from urllib.parse import urljoin

from pencilml._grading.model import counted
from pencilml._lti import claims
from pencilml._lti.admitting import admit
from pencilml._lti.calls import PlatformError
from pencilml._lti.services import Services
from pencilml._lti.tool import Tool
from pencilml._quiz.enrolment import MOST_STUDENTS
from pencilml._storage.lti import Context, Identity, Platform

MOST_PAGES = 1000
_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
_ACCEPT = {"Accept": "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"}
_NEXT = re.compile(r'<([^<>]*)>[^<]*?\brel\s*=\s*"?next\b', re.IGNORECASE)


def take_roster(tool: Tool, platform: Platform, context: Context) -> str:
    """Nothing changes unless every page was read. Returns what came of it."""
    members = tool.store.members
    before = members.enrolled(context, "student")
    listed = _students(tool.services(platform), context.roster_url)
    # Moodle lists as learners the non-editing teachers whom it launches as instructors.
    staff = {member.identity.sub for member in members.enrolled(context, "staff")}
    gone = [member for member in before if member.identity.sub not in listed]
    with tool.store.writing():
        students = [members.enrol(context, listed[s], "student") for s in listed if s not in staff]
        members.unenrol(context, gone)
    admit(tool, platform, students, list(tool.host.quizzes.values()))
    names = ", ".join(member.name for member in gone[:20]) + ", ..." * (len(gone) > 20)
    left = f" No longer listed, and sent no more grades: {names}." * bool(gone)
    return f"The roster had {counted(len(students), 'student')}.{left}"


def _students(services: Services, url: str) -> dict[str, Identity]:
    students: dict[str, Identity] = {}
    seen: set[str] = set()
    while url not in seen and len(seen) < MOST_PAGES:
        seen.add(url)
        reply = services.ask(_SCOPE, url, _ACCEPT)
        entries = reply.json().get("members")
        if not isinstance(entries, list) or not all(isinstance(own, dict) for own in entries):
            raise PlatformError("the platform's answer is not a list of members")
        for entry in entries:
            sub, is_active = claims.key(entry, "user_id"), entry.get("status") in (None, "Active")
            if sub and is_active and claims.part_of(entry.get("roles")) == "student":
                ids = entry.get("lis_person_sourcedid"), entry.get("ext_user_username")
                students[sub] = claims.identity(sub, entry, *ids)
        if len(students) > MOST_STUDENTS:
            raise PlatformError(f"it is past the limit of {MOST_STUDENTS:,} students")
        if not (following := _NEXT.search(reply.headers.get("link", ""))):
            return students
        try:
            url = urljoin(url, following[1])
        except ValueError:
            raise PlatformError("the next page has no proper address") from None
    raise PlatformError(f"its pages repeat, or it is past the limit of {MOST_PAGES:,} pages")
