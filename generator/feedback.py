"""What a student is told about each mistake: the list under `# mistakes` in a family's template.

Marking reads it, so Jinja is loaded only for an entry that has a tag.
"""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

from pencilml.generator.errors import AuthorError
from pencilml.generator.info import split_template

MISTAKES_SECTION = re.compile(r"^# mistakes[ \t]*\n((?:(?!# ).*\n?)*)", re.MULTILINE)
TAG = re.compile("<[<%#]")
_ENTRY = re.compile(r"([\w-]+): +(.+)")


class Feedback:
    def __init__(self, template: Path, *, sandboxed: bool = False) -> None:
        self._path, self._sandboxed = template, sandboxed

    @cached_property
    def texts(self) -> dict[str, str]:
        """By the mistake's id. An entry may run over several lines."""
        texts: dict[str, str] = {}
        for section in MISTAKES_SECTION.findall(split_template(self._path, needs_header=False)[1]):
            for item in filter(str.strip, re.split(r"^- ", section, flags=re.MULTILINE)):
                entry = _ENTRY.fullmatch(" ".join(item.split()))
                if entry is None or entry[1] in texts:
                    raise AuthorError(
                        f"{self._path}: '# mistakes' needs one line '- id: feedback' for each "
                        f"mistake, but has '{item.strip()[:60]}'"
                    )
                texts[entry[1]] = entry[2]
        return texts

    def reworded(self, mistake: str, given: Any, index: int | None) -> str | None:
        """A user's own words, which count even where the family's are in its code."""
        return None

    def text(self, mistake: str, given: Any, index: int | None) -> str:
        if mistake not in self.texts:
            raise AuthorError(f"{self._path} needs a line '- {mistake}: ...' under '# mistakes'")
        text = self.texts[mistake]
        if not TAG.search(text):
            return text
        from pencilml.generator.template import fill_line

        try:
            return " ".join(
                fill_line(text, sandboxed=self._sandboxed, given=given, index=index).split()
            )
        except Exception as error:
            raise AuthorError(f"{self._path}, the mistake '{mistake}': {error}") from error
