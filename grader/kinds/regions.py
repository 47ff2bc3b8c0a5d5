"""Regions of the real line, read from intervals, inequalities and set notation."""

import math
import re
from collections.abc import Iterable

from pencilml.grader.errors import UnreadableError
from pencilml.grader.kinds.number import Number
from pencilml.grader.kinds.set import EMPTY
from pencilml.grader.parsing.chains import is_name
from pencilml.grader.parsing.reading import read_number
from pencilml.grader.parsing.text import split_outside_brackets, unwrapped

Region = tuple[tuple[float, float], ...]

_LINE: Region = ((-math.inf, math.inf),)
_EVERYTHING = re.compile(
    r"R|(?:for )?(?:all|any|every) (?:real )?(?:values of )?(?:[a-z]|theta)|always|everywhere"
    r"|(?:all |the )?(?:reals|real numbers|real [a-z])|(?:the )?(?:whole |entire )?real line"
    r"|(?:on |over )?(?:the |its )?(?:whole|entire) domain",
    re.IGNORECASE,
)
_FOR_ALL = re.compile(r"^(?:for )?(?:all|any|every) (?:real )?(?=\w+ ?[<>])", re.IGNORECASE)
_INFINITY = re.compile(r"([-+]?) *(?:inf|infty|infinity|oo)", re.IGNORECASE)
_OR = re.compile(
    r",? *\bor\b|∪|(?<![a-z])u(?![a-z])|\bunion\b|(?<= )\|\|(?= )|(?<=\)) ?\|(?= ?\()",
    re.IGNORECASE,
)
_AND = re.compile(r"\band\b|&&?", re.IGNORECASE)
_CAP, _MINUS = re.compile("∩"), re.compile(r"∖|\\|(?<=R) *-(?= *[(\[{])")
_COMMA, _SEMICOLON = re.compile(r",(?!\d)|(?<!\d),|;"), re.compile(";")
_ANY_COMMA, _DOTS = re.compile(","), re.compile(r"\.\.")
_RELATION = re.compile(r"([<>]=?|!=)")
_NAME = r"[^\W\d]\w*"
_BUILDER = re.compile(rf"\{{ *{_NAME} *(?:(?:∈|in) *R *)?(?:[|:]|such that)(.*)\}}")
_MEMBER = re.compile(rf"^{_NAME} *(?:∈|\bin\b) *")
_ALL = re.compile(r"^(?:for )?(?:all|any|every) (?=[a-z] *(?:[<>∈]|in\b))", re.IGNORECASE)
_DISTANCE = re.compile(rf"(?:\||abs\() *({_NAME}) *([-+].*)?[|)]", re.IGNORECASE)
_SQUARE = re.compile(rf"({_NAME})\^(?:2|\(2\)|\{{2\}})")
_BETWEEN = re.compile(r"^(?:[a-z] )?(?:between|from) (\S+) (?:and|to) (\S+)$|^(\S+) to (\S+)$")
_OUTWARD = re.compile(r"(^|[∪Uu=∈] *|or +|in +)\]|\[(?= *(?:$|[∪Uu]|or\b))")
_HOW = "Type intervals such as (-inf, 2) U (3, 5), or inequalities such as x < 2 or 3 < x < 5."


def merged(pieces: Iterable[tuple[float, float]]) -> Region:
    """The same region as sorted pieces that do not touch."""
    region: list[tuple[float, float]] = []
    for low, high in sorted(pieces):
        if region and low <= region[-1][1]:
            region[-1] = (region[-1][0], max(high, region[-1][1]))
        else:
            region.append((low, high))
    return tuple(region)


def complement(region: Region) -> Region:
    ends = [-math.inf, *(end for piece in merged(region) for end in piece), math.inf]
    return merged(
        (low, high) for low, high in zip(ends[::2], ends[1::2], strict=True) if low < high
    )


def _intersection(regions: Iterable[Region]) -> Region:
    return complement(tuple(piece for region in regions for piece in complement(region)))


def read_region(text: str) -> Region:
    """
    >>> read_region("|x - 1| > 2")
    ((-inf, -1.0), (3.0, inf))
    """
    text = _OUTWARD.sub(
        lambda match: ")" if match[1] is None else match[1] + "(", " ".join(text.split())
    )
    reader = _Reader()
    region = reader.union(_BETWEEN.sub(r"(\1\3, \2\4)", text))
    if len(reader.variables) > 1:
        raise UnreadableError("This uses more than one variable. Please use just one.")
    return region


class _Reader:
    def __init__(self) -> None:
        self.variables: set[str] = set()

    def union(self, text: str) -> Region:
        return merged(
            piece for part in split_outside_brackets(text, _OR) for piece in self.joined(part)
        )

    def joined(self, text: str) -> Region:
        """Conditions joined by "and" must all hold; intervals joined by it are listed."""
        for separator in (_COMMA, _AND):
            parts = split_outside_brackets(text, separator)
            if len(parts) > 1:
                regions = [self.joined(part) for part in parts]
                common = _intersection(regions)
                if common and all(map(_RELATION.search, parts)):
                    return common
                if separator is _AND and any(map(_RELATION.search, parts)):
                    raise UnreadableError(
                        'No value meets both conditions. If one is enough, join them with "or".'
                    )
                return merged(piece for region in regions for piece in region)
        whole, *removed = split_outside_brackets(text, _MINUS)
        kept = [self.piece(part) for part in split_outside_brackets(whole, _CAP)]
        kept += [complement(self.piece(part)) for part in removed]
        return kept[0] if len(kept) == 1 else _intersection(kept)

    def piece(self, text: str) -> Region:
        text = _MEMBER.sub("", _ALL.sub("", text))
        if EMPTY.fullmatch(text):
            return ()
        if _EVERYTHING.fullmatch(text):
            return _LINE
        if builder := _BUILDER.fullmatch(text):
            return self.union(builder[1].strip())
        inside = unwrapped(text)
        if inside == text:
            return self.inequality(_FOR_ALL.sub("", text))
        if _RELATION.search(inside) or len(split_outside_brackets(inside, _OR)) > 1:
            return self.union(inside)
        for separator in (_SEMICOLON, _COMMA, _ANY_COMMA, _DOTS):
            ends = split_outside_brackets(inside, separator)
            if len(ends) == 2 and text[0] != "{":
                return _between(_end(ends[0]), _end(ends[1]))
        raise UnreadableError(f"An interval has two ends. {_HOW}")

    def inequality(self, text: str) -> Region:
        pieces = [piece.strip() for piece in _RELATION.split(text)]
        sides, relations = pieces[::2], pieces[1::2]
        if len(sides) == 2 and not sides[0] and not _subject(sides[1]):
            sides[0] = "x"  # As in "> 2".
        if not all(sides) and relations:
            raise UnreadableError(f"One side of the inequality is missing. {_HOW}")
        place = next((i for i, side in enumerate(sides) if _subject(side)), None)
        if place is None or not relations or len(sides) > 3 or (len(sides) == 3 and place != 1):
            raise UnreadableError(f"This is not clear as a region. {_HOW}")
        if "!=" in relations and len(relations) == 1:
            _end(sides[1 - place])
            return _LINE
        bounds: dict[bool, float] = {}
        for i, relation in enumerate(relations):
            is_upper = (relation[0] == "<") == (i == place)
            if is_upper in bounds or relation == "!=":
                raise UnreadableError(f"The inequality signs point different ways. {_HOW}")
            bounds[is_upper] = _end(sides[i + 1 if i == place else i])
        return self.solved(sides[place], bounds.get(False, -math.inf), bounds.get(True, math.inf))

    def solved(self, subject: str, low: float, high: float) -> Region:
        region = _between(low, high)
        if square := _SQUARE.fullmatch(subject):
            subject, low, high = f"|{square[1]}|", math.sqrt(max(low, 0)), math.sqrt(max(high, 0))
        distance = _DISTANCE.fullmatch(subject)
        self.variables.add((distance[1] if distance else subject).lower().replace("_", ""))
        if not distance:
            return region
        centre, low = -read_number(distance[2] or "0"), max(low, 0.0)
        pieces = [(centre - high, centre - low), (centre + low, centre + high)]
        return merged(pieces) if low < high else ()


def _subject(side: str) -> bool:
    """Whether this side of an inequality is the variable, its square or a distance from it."""
    distance = _DISTANCE.fullmatch(side) or _SQUARE.fullmatch(side)
    name = distance[1] if distance else side
    constant = name.lower() in ("e", "pi") or _INFINITY.fullmatch(name)
    return bool(re.fullmatch(_NAME, name)) and not constant and is_name(name)


def _end(text: str) -> float:
    if infinity := _INFINITY.fullmatch(text):
        return -math.inf if infinity[1] == "-" else math.inf
    return Number().read(text) if "=" in text else read_number(text)


def _between(low: float, high: float) -> Region:
    if low > high or (low == high and math.isinf(low)):
        raise UnreadableError(f"The lower end must come first. {_HOW}")
    return ((low, high),)
