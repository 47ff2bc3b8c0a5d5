"""Which of the names along a file's path have a say in whose answers it holds."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pencilml._tables.file_names import Pointer, Weight, pointers_along
from pencilml._tables.matching import Claim, Matcher, agreed_on
from pencilml._tables.roster import Student

_FOLDERS_ABOVE = 2

_Rows = list[list[Claim]]
"""What each row with answers says of its student."""


class PathClaims(NamedTuple):
    claims: list[Claim]
    is_enough: bool  # Whether they can name the student of a row that names nobody.


class _Name(NamedTuple):
    text: str
    pointers: list[Pointer]
    is_above: bool  # A folder around what the user gave, which can only contradict.


def claims_of_paths(
    files: Mapping[Path, _Rows], top: Path, matcher: Matcher
) -> dict[Path, PathClaims]:
    above = top.resolve().parts[1:][-_FOLDERS_ABOVE:]
    paths = {}
    for file in files:
        texts = [*above, *file.relative_to(top).parts[:-1], file.stem]
        paths[file] = [
            _Name(text, pointers, depth < len(above))
            for depth, (text, pointers) in enumerate(
                zip(texts, pointers_along(texts, matcher), strict=True)
            )
        ]
    covered: defaultdict[str, set[Student]] = defaultdict(set)
    for file, names in paths.items():
        owners = [_owners(name) for name in names if not name.is_above]
        students = set(filter(None, map(agreed_on, [*files[file], *owners])))
        for name in names:
            covered[name.text] |= students
    return {file: _weigh(names, files[file], covered) for file, names in paths.items()}


def _owners(name: _Name) -> list[Claim]:
    return [claim for claim, weight in name.pointers if weight is Weight.OWNER]


def _weigh(names: list[_Name], rows: _Rows, covered: Mapping[str, set[Student]]) -> PathClaims:
    if len({agreed_on(claims) or tuple(claims) for claims in rows}) > 1:
        # A class's table may lie in "week 1" or in "1", but not among one student's files.
        return PathClaims([c for name in names if not name.is_above for c in _owners(name)], False)
    claims, is_enough = [], False
    for name in reversed(names):
        pointers = [p for p in name.pointers if _has_a_say(p, name, covered[name.text])]
        firm = [claim for claim, weight in pointers if weight is not Weight.STRAY]
        is_enough |= bool(firm) and not name.is_above
        # A stray number raises a doubt only until something closer to the answers names a student.
        is_named = is_enough or any(rows)
        claims += firm if is_named else [claim for claim, _ in pointers]
    return PathClaims(claims, is_enough)


def _has_a_say(pointer: Pointer, name: _Name, covered: set[Student]) -> bool:
    """A name that several other students' files share is a week's or a quiz's."""
    if name.is_above and pointer.weight is not Weight.OWNER:
        return False
    others = len(covered) - len(covered & pointer.claim)
    return others < 2 or (pointer.weight is Weight.OWNER and not name.is_above)
