"""What a family's template says about it, read without running any of its code."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pencilml.generator.draws import LEVELS, Level
from pencilml.generator.errors import AuthorError

TEMPLATE_SUFFIX = ".md.j2"
MOST_BYTES = 1_000_000
MOST_TITLE = 200
MOST_MINUTES = 24 * 60
_FENCE = "+++\n"
_EXAMPLE = 'title = "...", minutes = 5 and levels = ["standard"]'


@dataclass(frozen=True)
class FamilyInfo:
    id: str
    topic: str
    title: str
    levels: tuple[Level, ...]
    minutes: int
    """For one problem at the standard level."""
    template: Path
    level_minutes: tuple[int, ...] = ()
    """For each of `levels`, where the family tells them apart."""

    def minutes_at(self, level: str) -> int:
        stated: dict[str, int] = dict(zip(self.levels, self.level_minutes, strict=False))
        return stated.get(level, self.minutes)

    @property
    def code(self) -> Path:
        return self.template.with_name(self.template.name.removesuffix(TEMPLATE_SUFFIX) + ".py")

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "topic": self.topic,
            "title": self.title,
            "levels": list(self.levels),
            "minutes": self.minutes,
            "minutes_by_level": {level: self.minutes_at(level) for level in self.levels},
        }


def split_template(path: Path) -> tuple[str, str]:
    """The TOML between the two +++ lines, and the text, which keeps its line numbers."""
    if path.stat().st_size > MOST_BYTES:
        raise AuthorError(f"{path} is larger than the limit of {MOST_BYTES:,} bytes")
    pieces = path.read_text(encoding="utf-8-sig").split(_FENCE, 2)
    if len(pieces) != 3 or pieces[0].strip():
        raise AuthorError(f"{path} must begin with {_EXAMPLE} between two +++ lines")
    before, header, text = pieces
    return header, "\n" * ((before + header).count("\n") + 2) + text


def read_info(template: Path, topic: str) -> FamilyInfo:
    try:
        header = tomllib.loads(split_template(template)[0])
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, OSError) as error:
        raise AuthorError(f"{template}: {error}") from None
    match header:
        case {"title": str(title), "minutes": int() | dict() as stated, "levels": list(listed)} if (
            "standard" in listed and all(level in LEVELS for level in listed)
        ):
            if not 0 < len(title) <= MOST_TITLE:
                raise AuthorError(f"{template}: the title needs 1 to {MOST_TITLE} characters")
            identifier = template.name.removesuffix(TEMPLATE_SUFFIX).replace("_", "-").lower()
            levels = tuple(level for level in LEVELS if level in listed)
            minutes = _minutes(template, stated, levels)
            topic = str(header.get("topic", topic))
            standard = minutes[levels.index("standard")]
            return FamilyInfo(identifier, topic, title, levels, standard, template, minutes)
    raise AuthorError(f"{template}: the header needs {_EXAMPLE}, with easy and hard optional")


def _minutes(
    template: Path, stated: int | dict[str, Any], levels: tuple[Level, ...]
) -> tuple[int, ...]:
    """One number stands for every level."""
    by_level = stated if isinstance(stated, dict) else {str(level): stated for level in levels}
    if by_level.keys() != set(levels):
        example = ", ".join(f"{level} = 5" for level in levels)
        raise AuthorError(f"{template}: minutes must name each level, as in {{ {example} }}")
    if not all(isinstance(n, int) and 0 < n <= MOST_MINUTES for n in by_level.values()):
        raise AuthorError(f"{template}: minutes must be from 1 to {MOST_MINUTES:,}")
    return tuple(by_level[level] for level in levels)
