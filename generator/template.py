"""A family's text: one Jinja2 Markdown file, cut into sections by its top-level headings.

    # statement
    # prompt PART        # hint PART        # solution STEP
    # mistakes

TeX is full of braces, so the delimiters are << value >>, <% statement %> and <# comment #>.
"""

import re
import traceback
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import jinja2
from jinja2.environment import TemplateModule

from pencilml.generator.blocks import aligned, joined, with_blocks_expanded
from pencilml.generator.errors import AuthorError
from pencilml.generator.feedback import MISTAKES_SECTION, TAG
from pencilml.generator.info import split_template
from pencilml.generator.notation import NOTATION, tex

T = TypeVar("T")

_HEADING = re.compile(r"^# (statement|(?:prompt|hint|solution) \w+)[ \t]*$", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n\s*\n")


def _print(value: Any) -> Any:
    return value if isinstance(value, (str, jinja2.Undefined)) else tex(value)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        "<%", "%>", "<<", ">>", "<#", "#>",
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=_print,
        optimized=False,  # Folding constants costs more than it saves.
    )  # fmt: skip
    environment.filters.update(NOTATION, aligned=aligned, joined=joined)
    environment.globals.update(NOTATION, zip=zip)
    return environment


def fill_line(text: str, **names: Any) -> str:
    """Text that stands outside the sections, and so sees only these names."""
    return _compiled_line(text).render(names)


@cache
def _compiled_line(text: str) -> jinja2.Template:
    return _environment().from_string(with_blocks_expanded(text))


def _line_ends(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


class Template:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = MISTAKES_SECTION.sub(_line_ends, split_template(path)[1])
        text = with_blocks_expanded(text)
        self.sections = set(_HEADING.findall(text))
        # Each section becomes a macro, so what stands above the first heading serves them all.
        source, *pieces = _HEADING.split(text)
        bodies = list(zip(pieces[::2], pieces[1::2], strict=True))
        self.fixed = {h: _tidied(body) for h, body in dict(bodies).items() if not TAG.search(body)}
        """The sections that are the same in every problem, as most hints are."""
        for heading, body in bodies:
            macro = f"<% macro {_macro_name(heading)}(index, value) %>{body}<% endmacro %>"
            source += "\n" * body.count("\n") if heading in self.fixed else macro
        self._compiled = self.located(_environment().from_string, source)
        # Every filling copies these, which is slow for the ChainMap that Jinja keeps them in.
        self._compiled.globals = dict(self._compiled.globals)

    def fill(self, names: Mapping[str, Any]) -> "FilledTemplate":
        context = self._compiled.new_context(dict(names))
        module = self.located(TemplateModule, self._compiled, context)
        # The module has its own copy. This one would tie the whole problem into a cycle of garbage.
        context.vars.clear()
        return FilledTemplate(self, module)

    def located(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call the function, and report any fault at its line of the template."""
        try:
            return function(*arguments)
        except jinja2.TemplateSyntaxError as error:
            raise AuthorError(f"{self.path}, line {error.lineno}: {error.message}") from error
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno or 0 for frame in frames if frame.filename == "<template>"]
            line = self._compiled.get_corresponding_lineno(lines[-1] if lines else 0)
            raise AuthorError(f"{self.path}, line {line}: {error}") from error


def _macro_name(heading: str) -> str:
    return "section_" + heading.replace(" ", "_")


def _tidied(text: str) -> str:
    return "\n\n".join([piece.rstrip(" \t") for piece in _BLANK_LINES.split(text)]).strip()


class FilledTemplate:
    def __init__(self, template: Template, module: Any) -> None:
        self._template = template
        self._module = module

    def section(self, heading: str, index: int | None = None, *value: Any) -> str:
        """A repeated step's sections get its `index`, and a solution gets the step's `value`."""
        template = self._template
        if heading in template.fixed:
            return template.fixed[heading]
        if heading not in template.sections:
            raise AuthorError(f"{template.path} has no section '# {heading}'")
        return _tidied(template.located(getattr(self._module, _macro_name(heading)), index, *value))
