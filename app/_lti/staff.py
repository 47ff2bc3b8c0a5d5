"""The staff's page about the learning platform: its courses, who is who, and the grades sent."""

from collections import defaultdict
from typing import NamedTuple, cast, get_args

from flask import Blueprint, abort, current_app, request
from werkzeug import Response

from pencilml._host.web import limits
from pencilml._host.web.context import page, see
from pencilml._lti import admitting
from pencilml._lti.matching import FIELDS
from pencilml._lti.tool import Tool
from pencilml._storage.lti import Access, Context, Link, Member, Platform
from pencilml._storage.lti.scores import Tally
from pencilml._tables import Student
from pencilml.generator.errors import PencilMLError

MOST_MATCHES_BYTES = 5_000_000
"""The form has a box for every student."""

routes = Blueprint("lti_staff", __name__, url_prefix="/staff/lti")


class Summary(NamedTuple):
    unconnected: int
    unmatched: int
    faults: int


class Activity(NamedTuple):
    link: Link
    is_hosted: bool
    tally: Tally
    faults: dict[tuple[str, bool], list[str]]
    """Names, by the fault and whether it will be tried again."""


class Unmatched(NamedTuple):
    member: Member
    candidates: list[Student]
    suggestion: str


def tool() -> Tool:
    found: Tool = current_app.extensions["pencilml.lti"]
    return found


def summary() -> Summary | None:
    store = tool().store
    if not (platforms := store.platforms.all()):
        return None
    return Summary(
        sum(context.access == "none" for context in store.contexts.all()),
        sum(not member.student for platform in platforms for member in _students(platform)),
        sum(len(store.scores.with_faults(link)) for link in _links()),
    )


def _students(platform: Platform) -> list[Member]:
    contexts = (context for own, context in tool().connected() if own == platform)
    members = (
        member for own in contexts for member in tool().store.members.enrolled(own, "student")
    )
    return list(dict.fromkeys(members))


def _links() -> list[Link]:
    return [link for _, own in tool().connected() for link in tool().store.scores.links(own)]


def _context(number: int) -> Context:
    return tool().store.contexts.numbered(number) or abort(404)


def _activity(link: Link) -> Activity:
    store, faults = tool().store, defaultdict(list)
    for score in store.scores.with_faults(link):
        faults[score.fault, score.due is not None].append(store.members.numbered(score.member).name)
    return Activity(link, link.quiz in tool().host.quizzes, store.scores.tally(link), faults)


@routes.get("")
def home() -> str:
    store, unmatched, matched = tool().store, [], []
    for platform in store.platforms.all():
        matcher = admitting.matcher_for(tool(), platform)
        for member in _students(platform):
            if member.student:
                matched.append(member)
            else:
                suggestion = matcher.certain(member.identity, FIELDS) or ""
                unmatched.append(Unmatched(member, matcher.candidates(member.identity), suggestion))
    courses = {own: list(map(_activity, store.scores.links(own))) for own in store.contexts.all()}
    return page("lti/staff", courses=courses, unmatched=unmatched, matched=matched)


@routes.post("/courses/<int:number>")
def set_access(number: int) -> Response:
    if (access := request.form["access"]) not in get_args(Access):
        abort(400)
    tool().store.contexts.set_access(_context(number), cast(Access, access))
    return _done()


@routes.post("/courses/<int:number>/roster")
def read_roster(number: int) -> Response:
    context = _context(number)
    if context.access == "none" or not context.roster_url:
        raise PencilMLError(
            "the platform has offered no roster. Let the tool read it, and open an activity once."
        )
    tool().store.contexts.want_roster(context)
    return _done()


@routes.post("/activities/<int:number>")
def change_activity(number: int) -> Response:
    link = next((link for link in _links() if link.number == number), None) or abort(404)
    if "forget" in request.form:
        tool().store.scores.forget(link)
    else:
        tool().store.scores.send_again(link, tool().host.clock())
    return _done()


@routes.post("/matches")
@limits.takes(MOST_MATCHES_BYTES)
def match() -> Response:
    form = request.form
    for platform in tool().store.platforms.all():
        typed = {
            member: None if f"new-{member.number}" in form else text
            for member in tool().store.members.of(platform.number)
            if (text := form.get(f"student-{member.number}")) is not None
            # Someone else may have matched them since the page was shown.
            if form.get(f"was-{member.number}", "") == (member.student or "")
            if text != member.student
        }
        admitting.decide(tool(), platform, typed)
    return _done()


def _done() -> Response:
    tool().has_errands.set()
    return see(".home")
