"""Finding a question's labels, under any of their names, in typed words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

from pencilml.grader.errors import BadKeyError, UnreadableError
from pencilml.grader.kinds.kind import Kind, MadeOf
from pencilml.grader.parsing.text import plain, quoted

V = TypeVar("V")
Words = tuple[str, ...]

_WORD = re.compile(r"[-=]+>|(?<![\w)\->])[-+](?=\d)|[^\W\d_]+|\d+(?:\.\d+)?|[^\s_\-\"'()\[\]{}]")
_SAME_WORD = {"omega": "w", "alpha": "a", "non": "not"} | {
    word: str(number)
    for number, spellings in enumerate([("one", "first"), ("two", "second"), ("three", "third")], 1)
    for word in spellings
}
_SYNONYMS = [("yes", "y", "true", "t"), ("no", "n", "false", "f")]
_FILLER = re.compile(
    r"decide|decision|choose|chose|pick|select|predict|prediction|classify|classified|assign"
    r"|assigned|take|class|state|action|option|choice|label|category|cluster|path|sequence|array"
    r"|component|the|it|is|as|to|for|we|i|belongs|goes|in|[,;:=.∈#]|[-=]+>"
)
_GLOSSED = re.compile(r"([\w ]{1,40}+)\(([\w -]{1,40})\)")
_LINKS = ("<", ">", "|", "and", "then")
"""Filler between the steps of a sequence."""


def words(text: str) -> Words:
    """
    >>> words("omega_1"), words("s1-s3"), words("-1")
    (('w', '1'), ('s', '1', 's', '3'), ('-', '1'))
    """
    return tuple([_SAME_WORD.get(word, word) for word in _WORD.findall(text.lower())])


def _short_forms(name: Words, initials: bool) -> Iterator[Words]:
    if len(name) == 2 and name[1].isdigit() and name[0] != "-":
        yield name[1:]
    if len(name) > 1 and all(word.isalpha() for word in name):
        yield ("".join(name),)
        if name[0] == "not":
            yield ("non" + "".join(name[1:]),)
    if len(name) == 1:
        if name[0].isdigit():
            yield ("+", *name)
        if initials and name[0].isalpha():
            yield (name[0][0],)
        yield from ((word,) for group in _SYNONYMS if name[0] in group[::2] for word in group)


def _is_filler(typed: Words, position: int) -> bool:
    if typed[position] in ("a", "an", "x"):  # Unless it begins a name such as a1.
        return position + 1 < len(typed) and not typed[position + 1].isdigit()
    return bool(_FILLER.fullmatch(typed[position]))


@lru_cache(maxsize=256)
def _names(spellings: tuple[tuple[str, str], ...], initials: bool) -> dict[Words, str]:
    """Each name's label. A name that two labels share stands for neither."""
    given, derived = defaultdict(set), defaultdict(set)
    for spelling, label in spellings:
        try:
            name = words(plain(spelling))
        except UnreadableError:
            continue  # Nobody could type it, so it names nothing.
        given[name].add(label)
        for form in _short_forms(name, initials):
            derived[form].add(label)
    return {name: min(found) for name, found in (derived | given).items() if len(found) == 1}


def _without_glosses(text: str, names: Mapping[Words, str]) -> str:
    """In "s2 (rainy)", the bracket only gives the label before it another name."""

    def kept(match: re.Match[str]) -> str:
        before, gloss = words(match[1]), words(match[2])
        endings = (before[start:] for start in range(len(before)))
        name = next((ending for ending in endings if ending in names), gloss)
        return match[1] if name != gloss and names[name] == names.get(gloss) else match[0]

    return _GLOSSED.sub(kept, text) if "(" in text else text


@dataclass(frozen=True, kw_only=True)
class Labelled(Kind[V]):
    """A kind whose values are made of labels."""

    made_of = MadeOf.LABELS
    is_exact = True
    how_to_choose = "choose one option."
    labels: Sequence[str] = ()
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict, hash=False)
    """Other names that a label may be given by."""

    def __post_init__(self) -> None:
        if not self.labels:
            raise BadKeyError(f"A {self.name} needs the option labels.")
        for label in self.aliases:
            if label not in self.labels:
                raise BadKeyError(f"{label!r} has aliases but is not one of the labels.")

    def find_labels(self, text: str, *, run_together: bool = False) -> list[str]:
        """The labels that the text names, in order. Anything else but filler is refused."""
        spellings = [(label, label) for label in self.labels]
        spellings += [(name, label) for label, names in self.aliases.items() for name in names]
        names = _names(tuple(spellings), run_together)
        longest = max(map(len, names), default=0)
        if any(label[0] in "+-" for label in self.labels):
            text = re.sub(r"([-+]) +(?=\d)", r"\1", text)
            if re.search(r"\w-\d", text):  # A hyphen, or a sign?
                raise self.unknown(text)
        found, position, typed = [], 0, words(_without_glosses(text, names))
        while position < len(typed):
            ahead = typed[position : position + longest]
            name = next((ahead[:n] for n in range(len(ahead), 0, -1) if ahead[:n] in names), None)
            word = typed[position]
            if name:
                found.append(names[name])
            elif run_together and all((char,) in names for char in word) and self._single(word):
                found += [names[char,] for char in word]
            elif not (_is_filler(typed, position) or (run_together and word in _LINKS)):
                raise self.unknown(text)
            position += len(name) if name else 1
        if not found or "<-" in text or ".." in text:
            raise self.unknown(text)
        return found

    def _single(self, word: str) -> bool:
        """Whether each character of the word can only be a label by itself."""
        if word in _LINKS:
            return False
        return not word.isdigit() or not any(re.search(r"\d\d", label) for label in self.labels)

    def unknown(self, text: str) -> UnreadableError:
        if re.search(r"\bor\b|[/±]", text, re.IGNORECASE):
            return UnreadableError("This gives more than one answer. Please choose one.")
        return UnreadableError(
            f"{quoted(text)} is not clear as an answer here. Use only: {', '.join(self.labels)}."
        )
