"""A set that picks out items by their numbers, which may be typed as x2, but not as coordinates."""

import re
from collections.abc import Callable, Sequence

from pencilml.grader.errors import UnreadableError

Points = Sequence[Sequence[float]]
Numbers = Sequence[float]

NOT_COORDINATES = "Give the number of each point, such as 1 for the first, and not its coordinates."
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_GLOSS = r"(?: ?= ?|: ?| )?([(\[][^()\[\]]*[)\]])| ?= ?(-?[\d.]+)"


def without_names(
    text: str, names: Sequence[str], points: Points, read: Callable[[str], Numbers]
) -> str:
    """Plain text with "2" for each of "x2", "x^(2)", "2nd" and "x2 = (1, 3)", if that is so."""
    words = "|".join(map(re.escape, sorted([*names, "number", "no."], key=len, reverse=True)))

    def number(match: re.Match[str]) -> str:
        index, gloss = int(match[1] or match[2]), match[3] or match[4]
        if gloss and tuple(read(gloss)) not in map(tuple, points[index - 1 : index]):
            raise UnreadableError(f"Point {index} is not at these coordinates. Type its number.")
        return f" {index}"

    index = r"(?:_? ?#?(\d{1,9})|[_^]?[({]{1,2}(\d{1,9})[)}]{1,2})(?![\d.])"
    text = re.sub(rf"(?i)(?<![a-z])(?:(?:{words})s? ?)+{index}(?:{_GLOSS})?", number, text)
    text = re.sub(
        rf"(?i)^the |(?<=\d) (?:{words})s?$| only$|^only ", "", _ORDINAL.sub("", text).strip()
    )
    return text.strip()


def check_numbers(members: Numbers, points: Points) -> None:
    """Refuse members that spell some of the points, and cannot be their numbers."""
    if all(member % 1 == 0 and 1 <= member <= len(points) for member in members):
        return
    size, known = len(points[0]), set(map(tuple, points))
    if all(tuple(members[at : at + size]) in known for at in range(0, len(members), size)):
        raise UnreadableError(f"These are coordinates. {NOT_COORDINATES}")


def are_coordinates(members: Numbers, key: Numbers, points: Points) -> bool:
    """Whether the members, which could be numbers of points too, are where the key's lie."""
    return sorted(members) == sorted(x for number in key for x in points[round(number) - 1])
