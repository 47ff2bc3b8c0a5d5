"""Find the student that a row or a file's name speaks of, and never guess between two."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from pencilml._tables.headings import squash
from pencilml._tables.roster import Student, tidy, tidy_id

_WORD = re.compile(r"[^\W_]+")
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")
_SHORTEST_FRAGMENT = 3  # The 2 of "quiz 2 answers" is not student 2.
_MOST_FRAGMENT_WORDS = 6

_Index = dict[str, set[Student]]


def _exact(text: str) -> str:
    return tidy_id(text).casefold()


def _unpadded(text: str) -> str:
    text = tidy_id(text)
    return text.lstrip("0") or "0" if text.isdecimal() else ""


def _name_words(text: str) -> str:
    return " ".join(sorted(map(squash, _WORD.findall(tidy(text)))))


def _aliases(student: Student) -> list[str]:
    logins = ("SIS User ID", "SIS Login ID", "Username", "ID number")
    return [student.email, *(student.lms.get(heading, "") for heading in logins)]


class Matcher:
    def __init__(self, students: Sequence[Student]) -> None:
        def index(key: Callable[[str], str], texts: Callable[[Student], list[str]]) -> _Index:
            found = defaultdict(set)
            for student in students:
                for text in filter(None, map(key, filter(None, texts(student)))):
                    found[text].add(student)
            return dict(found)

        self._ids = index(_exact, lambda student: [student.id])
        self._aliases = index(_exact, _aliases)
        self._numbers = index(_unpadded, lambda student: [student.id])
        self._names = index(_name_words, lambda student: [student.name])
        self._words = index(str, lambda student: _name_words(student.name).split())
        self._fragments = index(squash, lambda student: [student.id, student.email, student.name])

    def match(self, ids: Iterable[str], name: str) -> Student | None:
        """The one student that ids and e-mail addresses agree on.

        A name may contradict them. It is enough only where the roster or the row has no more.
        """
        written = [text for text in ids if text and text.casefold() != "anonymous"]
        claims = [found for text in written if (found := self._by_id(text))]
        named = self._names.get(_name_words(name), set())
        if named and (claims or not written or all(s.id == s.name for s in named)):
            claims.append(named)
        elif not written and name:
            claims.append(self._by_id(name))  # A column headed "Student" may hold ids.
        agreed = _only(set.intersection(*claims)) if claims else None
        return None if agreed and not named and self._is_anothers(name, agreed) else agreed

    def _is_anothers(self, name: str, student: Student) -> bool:
        """Whether a name has no word of this student's, and two of somebody else's."""
        words = set(_name_words(name).split())
        if not student.name or not words.isdisjoint(_name_words(student.name).split()):
            return False
        shared = Counter(other for word in words for other in self._words.get(word, ()))
        return max(shared.values(), default=0) >= 2

    def match_file(self, stem: str) -> Student | None:
        stem = _COPY_NUMBER.sub("", tidy(stem))
        if whole := self._by_id(stem) or self._names.get(_name_words(stem)):
            return _only(whole)
        words = [squash(word) for word in _WORD.findall(stem)]
        found: set[Student] = set()
        for start in range(len(words)):
            for length in range(1, _MOST_FRAGMENT_WORDS + 1):
                if len(fragment := "".join(words[start : start + length])) >= _SHORTEST_FRAGMENT:
                    found |= self._fragments.get(fragment, set())
        return _only(found)

    def _by_id(self, text: str) -> set[Student]:
        key = _exact(text)
        return (
            self._ids.get(key)
            or self._aliases.get(key)
            or self._numbers.get(_unpadded(text), set())
        )


def _only(students: set[Student]) -> Student | None:
    return next(iter(students)) if len(students) == 1 else None
