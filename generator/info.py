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
        case {"title": str(title), "minutes": int(minutes), "levels": list(listed)} if (
            "standard" in listed and all(level in LEVELS for level in listed)
        ):
            if not 0 < len(title) <= MOST_TITLE:
                raise AuthorError(f"{template}: the title needs 1 to {MOST_TITLE} characters")
            if not 0 < minutes <= MOST_MINUTES:
                raise AuthorError(f"{template}: minutes must be from 1 to {MOST_MINUTES:,}")
            identifier = template.name.removesuffix(TEMPLATE_SUFFIX).replace("_", "-").lower()
            levels = tuple(level for level in LEVELS if level in listed)
            return FamilyInfo(
                identifier, str(header.get("topic", topic)), title, levels, minutes, template
            )
    raise AuthorError(f"{template}: the header needs {_EXAMPLE}, with easy and hard optional")
