"""Find the students that an id, an address or a name fits, and never guess between two."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from pencilml._tables.headings import squash
from pencilml._tables.roster import Student, tidy, tidy_id

Claim = frozenset[Student]
"""All whom one id, address or name fits."""

NOBODY: Claim = frozenset()

_WORD = re.compile(r"[^\W_]+")
_ANONYMOUS = re.compile(r"anon(?:ym(?:ous|e|t)?|im[oa]?|iem|imowy)|аноним\w*|匿名")


def words_of(text: str) -> list[str]:
    return [squash(word) for word in _WORD.findall(tidy(text))]


def _exact(text: str) -> str:
    return tidy_id(text).casefold().removeprefix("#")  # Brightspace puts one before each id.


def _unpadded(text: str) -> str:
    text = _exact(text)
    return text.lstrip("0") or "0" if text.isdecimal() else ""


def _name_words(text: str) -> str:
    return " ".join(sorted(words_of(text)))


def _aliases(student: Student) -> list[str]:
    logins = ("SIS User ID", "SIS Login ID", "Username", "ID number")
    return [student.email, *(student.lms.get(heading, "") for heading in logins)]


def _run_together(student: Student) -> list[str]:
    """The name from each of its words on, since either half may come first."""
    words = words_of(student.name)
    return ["".join(words[at:] + words[:at]) for at in range(len(words))]


class Matcher:
    def __init__(self, students: Sequence[Student]) -> None:
        def index(
            key: Callable[[str], str], texts: Callable[[Student], list[str]]
        ) -> dict[str, Claim]:
            found = defaultdict(set)
            for student in students:
                for text in filter(None, map(key, filter(None, texts(student)))):
                    found[text].add(student)
            return {text: frozenset(fitting) for text, fitting in found.items()}

        self._order = {student: at for at, student in enumerate(students)}
        self._ids = index(_exact, lambda student: [student.id])
        self._aliases = index(_exact, _aliases)
        self._numbers = index(_unpadded, lambda student: [student.id])
        self._names = index(_name_words, lambda student: [student.name])
        self._words = index(str, lambda student: words_of(student.name))
        self._squashed = index(squash, lambda student: [student.id, student.email])
        self._joined_names = index(str, _run_together)
        self._mailboxes = index(_exact, lambda student: [student.email.partition("@")[0]])
        self._canvas_ids = index(_exact, lambda student: [student.lms.get("ID", "")])
        self.id_lengths = {len(student.id) for student in students if student.id.isdecimal()}

    def claims(self, ids: Iterable[str], name: str) -> list[Claim]:
        """What a row's ids, addresses and name each fit. Empty if the row has none of them.

        A name may contradict the others. It is enough only where the roster or the row has no more.
        """
        written = [text for text in ids if text and not _ANONYMOUS.fullmatch(squash(text))]
        claims = [found for text in written if (found := self.by_id(text))]
        named = self.by_name(name)
        if named and (claims or not written or all(s.id == s.name for s in named)):
            return [*claims, named]
        if not written:
            return [self.by_id(name)] if name else []  # A column headed "Student" may hold ids.
        if (agreed := agreed_on(claims)) and (others := self._others_called(name, agreed)):
            claims.append(others)
        return claims or [NOBODY]

    def _others_called(self, name: str, student: Student) -> Claim:
        """Those with two words of a name that has no word of this student's."""
        words = set(words_of(name))
        if not student.name or not words.isdisjoint(words_of(student.name)):
            return NOBODY
        shared = Counter(other for word in words for other in self._words.get(word, ()))
        return frozenset(other for other, count in shared.items() if count >= 2)

    def by_id(self, text: str) -> Claim:
        """By id, address or login, or else as a number that lost or gained zeros."""
        return self.by_exact_id(text) or self._numbers.get(_unpadded(text), NOBODY)

    def by_exact_id(self, text: str) -> Claim:
        key = _exact(text)
        return self._ids.get(key) or self._aliases.get(key, NOBODY)

    def by_name(self, text: str) -> Claim:
        return self._names.get(_name_words(text), NOBODY)

    def by_joined_name(self, text: str) -> Claim:
        return self._joined_names.get(squash(text), NOBODY)

    def by_login(self, text: str) -> Claim:
        return self.by_exact_id(text) or self._mailboxes.get(_exact(text), NOBODY)

    def by_canvas_id(self, text: str) -> Claim:
        return self._canvas_ids.get(text, NOBODY)

    def by_words(self, words: list[str]) -> Claim:
        """By a run of words from a file's name, which may have changed the punctuation."""
        joined = "".join(words)
        found = self._squashed.get(joined, NOBODY)
        if joined.isdecimal() and len(words) > 1:  # 10-01 is not 1001.
            return frozenset(student for student in found if words_of(student.id) == words)
        named = self._names.get(" ".join(sorted(words))) or self._joined_names.get(joined, NOBODY)
        return found | named

    def everyone_in(self, claims: Iterable[Claim]) -> tuple[Student, ...]:
        return tuple(sorted(NOBODY.union(*claims), key=self._order.__getitem__))


def agreed_on(claims: Sequence[Claim]) -> Student | None:
    """The one student whom every claim fits."""
    fitting = min(claims, key=len, default=NOBODY).intersection(*claims)
    return next(iter(fitting)) if len(fitting) == 1 else None
