"""The settings in which a problem may be told: `[stories.NAME]` in its template's header."""

import tomllib
from collections import namedtuple
from pathlib import Path
from typing import Any

from pencilml.generator.errors import AuthorError
from pencilml.generator.info import TEMPLATE_SUFFIX, split_template
from pencilml.generator.values import map_leaves


def read_stories(code: str) -> dict[str, Any]:
    """By name, for the family whose `__file__` this is. A story's entries are its attributes."""
    template = Path(code).with_name(Path(code).stem + TEMPLATE_SUFFIX)
    tables = tomllib.loads(split_template(template)[0]).get("stories")
    if not (isinstance(tables, dict) and tables and all(type(t) is dict for t in tables.values())):
        raise AuthorError(f"{template}: the header needs a table [stories.NAME] for each story")
    entries = list(next(iter(tables.values())))
    for name, table in tables.items():
        if table.keys() != set(entries):
            raise AuthorError(f"{template}: the story '{name}' needs just {', '.join(entries)}")
    story: Any = namedtuple("story", entries)  # type: ignore[misc]
    return {name: story(**map_leaves(lambda leaf: leaf, table)) for name, table in tables.items()}
