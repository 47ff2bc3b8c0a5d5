"""What a column holds, going by its heading."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from string import ascii_lowercase

from pencilml._tables.usual_headings import USUAL_HEADINGS

_LONGEST_HEADING = 200
_ACCENT = re.compile(r"[\u0300-\u036f\u3099\u309a]")
_ROLES = [
    # Accents come off the patterns as they do off the headings.
    (role, rank, re.compile(_ACCENT.sub("", unicodedata.normalize("NFKD", pattern))))
    for role, patterns in USUAL_HEADINGS.items()
    for rank, pattern in enumerate(patterns)
]
# Forms ask in sentences, and number a heading that they already have.
_ASKING = re.compile(
    r"^(?:\d+[.)] )?(?:please )?(?:(?:what is|what's|enter|type|write) )?(?:your )?"
    r"|\((?!(?:first|last)\))[^()]*\)|(?<=[a-z])\d$"
)

_LABEL = re.compile(
    r"""(?<![^\W_])(?<!\d\.)
    (?:(?:q|question|p|problem|part|ex|exercise|task)[\s._#]{0,2})? 0*(?P<number>\d{1,3})
    (?: [._-]?(?P<joined>[a-z]{1,2})(?![^\W_])
      | [\s.,]{0,3}(?:part\s)?[(\[]\s?(?P<bracketed>[a-z]{1,2})\s?[)\]]
      | [\s.,:-]{1,3}(?:part\s)?(?P<spaced>[a-z])(?=\s*(?:$|[).:\]-])|(?-i:(?<=[a-z])\s[A-Z]))
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBER = re.compile(
    r"""(?P<named>(?:q|question|p|problem|ex|exercise|task)[\s._#]{0,2})? 0*(?P<number>\d{1,3})
    (?:(?:\.0|[.):])?$ | (?P<opens>(?(named)[.):]?|(?:[.):]|\s[-–]))\s+\S))""",
    re.VERBOSE | re.IGNORECASE,
)
_MARKING = r"(?:points?|pts|scores?|marks?|grade|feedback|comments?|notes?|status|key|max)"
_FORM_MARKING = re.compile(rf"^{_MARKING} [-–] |\[{_MARKING}\]$", re.IGNORECASE)
_ONLY_MARKING = re.compile(rf"{_MARKING}(?:for|on)?")


def squash(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@lru_cache(maxsize=4096)
def _usual_role(heading: str) -> tuple[str, int] | None:
    words = squash(_ASKING.sub("", heading[:_LONGEST_HEADING].casefold().replace("#", " no")))
    return next(((role, rank) for role, rank, usual in _ROLES if usual.fullmatch(words)), None)


class Headings:
    """The usual headings, and those that the user named for a role or a label."""

    def __init__(self, columns: Mapping[str, str]) -> None:
        self.named = dict(columns)
        self._roles = {_folded(heading): role for role, heading in columns.items()}

    def named_role(self, heading: str) -> str | None:
        return self._roles.get(_folded(heading)) if self._roles else None

    def role(self, heading: str) -> tuple[str, int] | None:
        """The role and its rank: of two columns, the one of lower rank is the better."""
        if named := self.named_role(heading):
            return named, 0
        usual = _usual_role(heading)
        return None if usual and usual[0] in self.named else usual

    def find(self, role: str, headings: Sequence[str]) -> list[tuple[int, int]]:
        """The rank and position of each column with this role, best first."""
        roles = enumerate(map(self.role, headings))
        return sorted((found[1], column) for column, found in roles if found and found[0] == role)


def _folded(heading: str) -> str:
    return " ".join(heading.casefold().split())


@lru_cache(maxsize=4096)
def labels_in(heading: str) -> tuple[str, ...]:
    """The labels that a heading may stand for: one that opens it, or else all that it holds."""
    heading = unicodedata.normalize("NFKC", heading).strip()
    matches = list(_LABEL.finditer(heading))
    if not matches or _FORM_MARKING.search(heading):
        return ()
    if _ONLY_MARKING.fullmatch(squash(_LABEL.sub("", heading))):
        return ()
    if not squash(heading[: matches[0].start()]):
        del matches[1:]
    labels = (
        match["number"] + (match["joined"] or match["bracketed"] or match["spaced"]).lower()
        for match in matches
    )
    return tuple(dict.fromkeys(labels))


@lru_cache(maxsize=4096)
def number_in(heading: str) -> str:
    """The number of a whole problem, if a heading is that or opens with it, as "2. Show" does."""
    heading = unicodedata.normalize("NFKC", heading).strip()
    if not (found := _NUMBER.match(heading)) or _LABEL.match(heading):
        return ""
    rest = heading[found.end("number") :]
    is_marking = _ONLY_MARKING.fullmatch(squash(rest)) or _FORM_MARKING.search(heading)
    return "" if is_marking else found["number"]


def label_alone(heading: str) -> str:
    """The label or the problem's number that a heading is, with no other words."""
    if is_bare_label(heading):
        return labels_in(heading)[0]
    found = _NUMBER.match(unicodedata.normalize("NFKC", heading).strip())
    return found["number"] if found and not found["opens"] else ""


def own_spelling(label: str, labels: Collection[str]) -> str:
    """A problem with one part is both 1 and 1a. Any other label is returned as it is."""
    number = label.removesuffix("a")
    if label in labels or not number.isdecimal():
        return label
    parts = [each for each in labels if each.rstrip(ascii_lowercase) == number]
    return parts[0] if len(parts) == 1 else label


def beside_label(heading: str) -> str:
    return _LABEL.sub("", unicodedata.normalize("NFKC", heading), count=1)


def is_bare_label(heading: str) -> bool:
    return bool(labels_in(heading)) and not squash(beside_label(heading))
