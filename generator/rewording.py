"""A user's own words for a family. Each section of their file replaces the family's."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pencilml.generator.errors import AuthorError, suggest
from pencilml.generator.feedback import MISTAKES_SECTION, Feedback
from pencilml.generator.info import split_template
from pencilml.generator.problem import Blueprint
from pencilml.generator.template import HEADING, FilledTemplate, Template

_ANY_HEADING = re.compile(r"^# +(.*?)[ \t]*$", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class RewordedBlueprint(Blueprint):
    """Its family must not be shared with another blueprint, since it is given other feedback."""

    words: Path

    def __post_init__(self) -> None:
        self.family.feedback = _RewordedFeedback(self.info.template, self.words)

    @cached_property
    def template(self) -> Template:
        return _RewordedTemplate(self.info.template, self.words, list(self.family.steps))


class _RewordedTemplate(Template):
    def __init__(self, path: Path, words: Path, steps: list[str]) -> None:
        super().__init__(path)
        text = split_template(words, needs_header=False)[1]
        _check_headings(
            words, text, [*self.sections, *(f"solution {s}" for s in steps), "mistakes"]
        )
        # A section that was copied may use what the family defines above its first heading.
        has_definitions = "<%" in HEADING.split(MISTAKES_SECTION.sub("", text))[0]
        definitions = "" if has_definitions else HEADING.split(self.text)[0]
        self._words = Template(words, sandboxed=True, text=text or "\n", definitions=definitions)
        self.sections |= self._words.sections

    def fill(self, names: Mapping[str, Any]) -> FilledTemplate:
        return _Reworded(super().fill(names), self._words.fill(names), self._words.sections)


class _Reworded(FilledTemplate):
    def __init__(self, usual: FilledTemplate, own: FilledTemplate, sections: set[str]) -> None:
        self._usual, self._own, self._sections = usual, own, sections

    def section(self, heading: str, index: int | None = None, *value: Any) -> str:
        source = self._own if heading in self._sections else self._usual
        return source.section(heading, index, *value)


def _check_headings(path: Path, text: str, known: list[str]) -> None:
    found = list(_ANY_HEADING.finditer(text))
    for heading in found:
        if heading[1] not in known:
            line = text.count("\n", 0, heading.start()) + 1
            raise AuthorError(
                f"{path}, line {line}: the family has no section '{heading[1][:60]}'. "
                f"{suggest(heading[1], sorted(set(known)))}"
            )
    if not found and text.strip():
        raise AuthorError(f"{path}, line 1: put its text under a heading, such as '# statement'")


class _RewordedFeedback(Feedback):
    def __init__(self, template: Path, words: Path) -> None:
        super().__init__(template)
        self._own = Feedback(words, sandboxed=True)

    def reworded(self, mistake: str, given: Any, index: int | None) -> str | None:
        return self._own.text(mistake, given, index) if mistake in self._own.texts else None
