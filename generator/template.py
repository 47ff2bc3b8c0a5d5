"""A family's text: one Jinja2 Markdown file, cut into sections by its top-level headings.

    # statement
    # prompt PART        # hint PART        # solution STEP

TeX is full of braces, so the delimiters are << value >>, <% statement %> and <# comment #>.
"""

import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from pencilml.generator.errors import AuthorError
from pencilml.generator.info import split_template
from pencilml.generator.notation import NOTATION, tex

_HEADING = re.compile(r"^# (statement|(?:prompt|hint|solution) \w+)[ \t]*$", re.MULTILINE)
_BLANK_LINES = re.compile(r"[ \t]*\n\s*\n")


def _print(value: Any) -> Any:
    return value if isinstance(value, jinja2.Undefined) else tex(value)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        "<%", "%>", "<<", ">>", "<#", "#>",
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=_print,
    )  # fmt: skip
    environment.filters.update(NOTATION)
    environment.globals.update(NOTATION, zip=zip)
    return environment


class Template:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = split_template(path)[1]
        self.sections = set(_HEADING.findall(text))
        # Each section becomes a macro, so what stands above the first heading serves them all.
        source, *pieces = _HEADING.split(text)
        for heading, body in zip(pieces[::2], pieces[1::2], strict=True):
            source += f"<% macro {_macro_name(heading)}(index, value) %>{body}<% endmacro %>"
        with self.located():
            self._compiled = _environment().from_string(source)

    def fill(self, names: Mapping[str, Any]) -> "FilledTemplate":
        with self.located():
            return FilledTemplate(self, self._compiled.make_module(dict(names)))

    @contextmanager
    def located(self) -> Iterator[None]:
        """Report any fault at its line of the template."""
        try:
            yield
        except jinja2.TemplateSyntaxError as error:
            raise AuthorError(f"{self.path}, line {error.lineno}: {error.message}") from error
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno or 0 for frame in frames if frame.filename == "<template>"]
            line = self._compiled.get_corresponding_lineno(lines[-1] if lines else 0)
            raise AuthorError(f"{self.path}, line {line}: {error}") from error


def _macro_name(heading: str) -> str:
    return "section_" + heading.replace(" ", "_")


class FilledTemplate:
    def __init__(self, template: Template, module: Any) -> None:
        self._template = template
        self._module = module

    def section(self, heading: str, index: int | None = None, *value: Any) -> str:
        """A repeated step's sections get its `index`, and a solution gets the step's `value`."""
        template = self._template
        if heading not in template.sections:
            raise AuthorError(f"{template.path} has no section '# {heading}'")
        with template.located():
            text = getattr(self._module, _macro_name(heading))(index, *value)
        return _BLANK_LINES.sub("\n\n", text).strip()
