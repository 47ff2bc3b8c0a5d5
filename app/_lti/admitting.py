"""Match a platform's users to students, and give them papers."""

from collections.abc import Mapping, Sequence

from pencilml._grading.gradebook import Gradebook
from pencilml._host.host import Host, HostedQuiz
from pencilml._lti.matching import Matcher
from pencilml._lti.tool import Tool
from pencilml._quiz import student_of
from pencilml._storage.host import Account
from pencilml._storage.lti import Member, Platform
from pencilml._tables import Student
from pencilml._tables.roster import tidy_id
from pencilml.generator.errors import PencilMLError

_AT_ONCE = 20
"""So that a launch does not wait for a whole roster's papers."""


def matcher_for(tool: Tool, platform: Platform) -> Matcher:
    students: dict[str, Student] = {}
    for quiz in tool.host.quizzes.values():
        for new in quiz.clerk.do(_students):
            old = students.get(new.id, new)
            facts = new.name or old.name, new.email or old.email, new.lms or old.lms
            students[new.id] = Student(new.id, *facts)
    return Matcher(students.values(), tool.store.members.of(platform.number))


def _students(book: Gradebook) -> list[Student]:
    """With those who were dropped, who must not come back as newcomers."""
    return [student_of(own) for own in (*book.sittings, *book.ended("dropped")) if own.person]


def _has_paper(book: Gradebook, id: str) -> bool:
    return book.store.sittings.find(id) is not None


def account_of(
    tool: Tool, platform: Platform, member: Member, quizzes: Sequence[HostedQuiz]
) -> Account | None:
    """With a paper in each of these quizzes that is online. None while staff must match them."""
    id = member.student
    if not (id and all(quiz.clerk.do(_has_paper, id) for quiz in quizzes)):
        admit(tool, platform, [member], quizzes)
        id = tool.store.members.numbered(member.number).student
    store = tool.host.accounts.store
    return store.find("student", id) or store.put("student", {id: ""})[0] if id else None


def admit(
    tool: Tool, platform: Platform, members: Sequence[Member], quizzes: Sequence[HostedQuiz]
) -> None:
    """Whoever may be a student of the class already, but not for certain, is left unmatched."""
    for at in range(0, len(members), _AT_ONCE):
        with tool.matching:
            matcher = matcher_for(tool, platform)
            batch = [tool.store.members.numbered(m.number) for m in members[at : at + _AT_ONCE]]
            students = {member: _student(matcher, member, platform) for member in batch}
            _settle(tool, students, quizzes)


def _student(matcher: Matcher, member: Member, platform: Platform) -> Student | None:
    if member.student in matcher.students:  # Unless `rename` has given them another id.
        return matcher.students[member.student]
    if id := matcher.certain(member.identity, platform.trusted):
        student = matcher.students[id]
    elif matcher.candidates(member.identity):
        return None
    else:
        student = matcher.newcomer(member, platform.trusted)
    matcher.taken.add(student.id)
    return student


def decide(tool: Tool, platform: Platform, typed: Mapping[Member, str | None]) -> None:
    """What staff say: a student's id, nothing to leave them unmatched, or None for a newcomer."""
    with tool.matching:
        matcher = matcher_for(tool, platform)
        matcher.taken -= {member.student for member in typed}
        students: dict[Member, Student | None] = {}
        for member, text in typed.items():
            id = tidy_id(text or "")
            if id and (id not in matcher.students or id in matcher.taken):
                fault = "is matched to someone else" if id in matcher.taken else "is no student's"
                raise PencilMLError(
                    f"the id '{id[:60]}', given for {member.name}, {fault}. Nothing was changed."
                )
            matcher.taken.add(id)
            is_new = text is None
            students[member] = (
                matcher.newcomer(member, platform.trusted) if is_new else matcher.students.get(id)
            )
        _give_papers(
            tool.host,
            [own for member, own in students.items() if own and typed[member] is None],
            list(tool.host.quizzes.values()),
        )
        _settle(tool, students, [])


def _settle(
    tool: Tool, students: Mapping[Member, Student | None], quizzes: Sequence[HostedQuiz]
) -> None:
    with tool.store.writing():
        for member in students:  # First, since two may swap.
            tool.store.members.match(member, None)
        for member, student in students.items():
            tool.store.members.match(member, student.id if student else None)
        tool.host.accounts.store.put("student", {s.id: s.name for s in students.values() if s})
    _give_papers(tool.host, list(filter(None, students.values())), quizzes)


def _give_papers(host: Host, students: Sequence[Student], quizzes: Sequence[HostedQuiz]) -> None:
    for quiz in quizzes:
        if quiz.is_open_anyway or quiz.clerk.do(lambda book: bool(book.quiz.online)):
            without = [own for own in students if not quiz.clerk.do(_has_paper, own.id)]
            if without:
                host.admit(quiz, without)
