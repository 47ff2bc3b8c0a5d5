"""Who a checked launch lets in, and to which quiz."""

from typing import NamedTuple

from pencilml._host.host import HostedQuiz
from pencilml._lti.admitting import account_of
from pencilml._lti.claims import GRADES, LTI, ROSTER, key, line, table
from pencilml._lti.launches import Launch, RefusedError
from pencilml._lti.tool import Tool
from pencilml._storage.host import Account, Role
from pencilml._storage.lti import Context, Member

_KEPT_OUT = {
    "assistant": "assistants are not let in from this course. Its staff can allow that on their "
    "page about the learning platform, or give you a staff link.",
    "test student": "a test student gets no paper. Open the activity as yourself, and choose a "
    "student to see their page.",
    "other": "you are neither a student nor an instructor in this course.",
}


class Entry(NamedTuple):
    account: Account
    quiz: HostedQuiz | None


def enrol(tool: Tool, launch: Launch) -> tuple[Context, Member, Role]:
    context, part = _context(tool, launch), launch.part
    is_staff = part == "instructor" or (part == "assistant" and context.access == "assistants")
    if not (is_staff or part == "student"):
        raise RefusedError(_KEPT_OUT[part])
    role: Role = "staff" if is_staff else "student"
    roster_url = key(table(launch.claims, ROSTER), "context_memberships_url")
    if roster_url not in ("", context.roster_url):
        tool.store.contexts.set_roster_url(context, roster_url)
    return context, tool.store.members.enrol(context, launch.identity, role), role


def _context(tool: Tool, launch: Launch) -> Context:
    """Anyone who teaches on a platform may be able to add its tools, so each course needs leave."""
    claim = table(launch.claims, LTI + "context")
    place = launch.platform.number, launch.deployment, key(claim, "id")
    if launch.part == "instructor":
        title = line(claim.get("title")) or line(claim.get("label")) or "Untitled"
        tool.store.contexts.add(*place, title, launch.identity.name)
    context = tool.store.contexts.find(*place)
    if context and context.access != "none":
        return context
    if context and launch.part == "instructor":
        raise RefusedError(
            f"this course is not connected yet. Connect course {context.number} on the staff's "
            "page about the learning platform, or run "
            f"'pencilml lti COURSE --connect {context.number}'. Then try again."
        )
    raise RefusedError("this course is not connected yet. Tell its staff.")


def enter(tool: Tool, launch: Launch) -> Entry:
    context, member, role = enrol(tool, launch)
    quiz, link = _quiz(tool, launch), table(launch.claims, LTI + "resource_link")
    column = key(table(launch.claims, GRADES), "lineitem") if quiz else ""
    name = quiz.name if quiz else ""
    tool.store.scores.put_link(context, key(link, "id"), line(link.get("title")), name, column)
    if role == "staff":
        return Entry(tool.host.accounts.staff(f"lms-staff-{member.number}", member.name), quiz)
    quizzes = [quiz] if quiz else list(tool.host.quizzes.values())
    if not (account := account_of(tool, launch.platform, member, quizzes)):
        raise RefusedError(
            "you may be on the class list already, so the course's staff must confirm who you are. "
            "Tell them, and then open the activity again. A private link works meanwhile."
        )
    return Entry(account, quiz)


def _quiz(tool: Tool, launch: Launch) -> HostedQuiz | None:
    """None is the whole course."""
    quizzes, name = tool.host.quizzes, line(table(launch.claims, LTI + "custom").get("quiz"))
    if not name:
        return None
    if name.lower() not in quizzes:
        names = f" The quizzes are: {', '.join(quizzes)}." * (launch.part == "instructor")
        raise RefusedError(
            f"this activity is for the quiz '{name}', which is not hosted here. "
            f"The course's staff must choose its content again.{names}"
        )
    return quizzes[name.lower()]
