"""Tell which student of the class a platform's user is. A wrong guess would hand over a paper."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from pencilml._quiz.identities import EMAIL, is_identity
from pencilml._storage.lti import Identity, Member
from pencilml._tables import Student
from pencilml._tables.matching import words_of

FIELDS = ("id", "username", "email")
_COLUMNS = {"id": ("ID number", "SIS User ID"), "username": ("Username", "SIS Login ID")}


class Matcher:
    """For one platform. A student is free while none of its members is matched to them."""

    def __init__(self, students: Iterable[Student], members: Sequence[Member]) -> None:
        self.students = {student.id: student for student in students}
        self.taken = {member.student for member in members if member.student in self.students}
        self._holders: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._alike: defaultdict[str, set[str]] = defaultdict(set)
        self._uses = Counter(mark for member in members for mark in _marks(member.identity))
        for student in self.students.values():
            for mark in _marks_on_roster(student):
                self._holders[mark].add(student.id)
            for text in _likenesses(student.name, student.id, *_texts(_marks_on_roster(student))):
                self._alike[text].add(student.id)

    def certain(self, identity: Identity, trusted: Collection[str]) -> str | None:
        """The free student who alone has a trusted field, on both sides, if nothing disagrees."""
        holders = {mark: ids for mark in _marks(identity) if (ids := self._holders[mark])}
        for mark, ids in holders.items():
            is_sole = len(ids) == self._uses[mark] == 1 and ids.isdisjoint(self.taken)
            if mark[0] in trusted and is_sole and all(ids <= other for other in holders.values()):
                return min(ids)
        return None

    def candidates(self, identity: Identity) -> list[Student]:
        """The free students that they could be."""
        texts = _likenesses(identity.name, *_texts(_marks(identity)))
        ids = {id for text in texts for id in self._alike[text]}
        return [self.students[id] for id in sorted(ids - self.taken)]

    def newcomer(self, member: Member, trusted: Collection[str]) -> Student:
        """With nothing by which a build could take them for somebody else."""
        identity, marks = member.identity, dict(_marks(member.identity))
        own = (getattr(identity, field) for field in FIELDS if field in trusted and field in marks)
        made = (f"lms-{member.number}" + f"-{n}" * (n > 1) for n in count(1))
        id = next(id for ids in (own, made) for id in ids if not self._alike[_folded(id)])
        has_own_address = "email" in marks and not self._alike[_folded(identity.email)]
        student = Student(id, identity.name, identity.email if has_own_address else "")
        self.students[id] = student
        self._alike[_folded(id)].add(id)
        return student


def _marks(identity: Identity) -> list[tuple[str, str]]:
    return _usable((field, getattr(identity, field)) for field in FIELDS)


def _marks_on_roster(student: Student) -> list[tuple[str, str]]:
    """Their id stands in for a column that the roster lacks."""
    own = {f: next(filter(None, map(student.lms.get, names)), "") for f, names in _COLUMNS.items()}
    return _usable((f, text or student.id) for f, text in {**own, "email": student.email}.items())


def _usable(marks: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(f, t.casefold()) for f, t in marks if is_identity(EMAIL if f == "email" else f, t)]


def _texts(marks: Iterable[tuple[str, str]]) -> list[str]:
    return [text for _, text in marks]


def _likenesses(name: str, *texts: str) -> set[str]:
    return {" ".join(sorted(words_of(name))), *map(_folded, texts)} - {""}


def _folded(text: str) -> str:
    """A spreadsheet drops an id's zeros."""
    return text.casefold().lstrip("#0")
