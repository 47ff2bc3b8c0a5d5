"""A family's text: one Jinja2 Markdown file, cut into sections by its top-level headings.

    # statement
    # prompt PART        # hint PART        # solution STEP
    # mistakes

TeX is full of braces, so the delimiters are << value >>, <% statement %> and <# comment #>.
"""

import re
import traceback
from collections.abc import Callable, Mapping
from contextlib import nullcontext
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
from pencilml.generator.sandbox import Sandbox, metered
from pencilml.generator.template_faults import syntax_fault
from pencilml.render import MarkupError, check_markup

T = TypeVar("T")

HEADING = re.compile(r"^# (statement|(?:prompt|hint|solution) \w+)[ \t]*$", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n\s*\n")


def _print(value: Any) -> Any:
    return value if isinstance(value, (str, jinja2.Undefined)) else tex(value)


@cache
def _environment(sandboxed: bool) -> jinja2.Environment:
    environment = (Sandbox if sandboxed else jinja2.Environment)(
        "<%", "%>", "<<", ">>", "<#", "#>",
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=_print,
        optimized=False,  # Folding constants costs more than it saves.
    )  # fmt: skip
    filters = {**NOTATION, "aligned": aligned, "joined": joined}
    functions = {**NOTATION, "zip": zip}
    if isinstance(environment, Sandbox):
        environment.offer(filters, functions)
    else:
        environment.filters.update(filters)
        environment.globals.update(functions)
    return environment


def fill_line(text: str, *, sandboxed: bool = False, **names: Any) -> str:
    """Text that stands outside the sections, and so sees only these names."""
    with metered():
        return _compiled_line(text, sandboxed).render(names)


@cache
def _compiled_line(text: str, sandboxed: bool) -> jinja2.Template:
    return _environment(sandboxed).from_string(with_blocks_expanded(text))


def _line_ends(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


class Template:
    """A `sandboxed` one can run no code, and each section is checked to be printable.

    `text` stands in for what the file has below its header, with the same line numbers.
    `definitions` are added to those above its first heading.
    """

    def __init__(
        self, path: Path, *, sandboxed: bool = False, text: str | None = None, definitions: str = ""
    ) -> None:
        self.path = path
        self.sandboxed = sandboxed
        self.text = MISTAKES_SECTION.sub(_line_ends, text or split_template(path)[1])
        text = with_blocks_expanded(self.text)
        self.sections = set(HEADING.findall(text))
        # Each section becomes a macro, so what stands above the first heading serves them all.
        source, *pieces = HEADING.split(text)
        bodies = list(zip(pieces[::2], pieces[1::2], strict=True))
        self.fixed = {h: _tidied(body) for h, body in dict(bodies).items() if not TAG.search(body)}
        """The sections that are the same in every problem, as most hints are."""
        for heading, body in bodies:
            macro = f"<% macro {_macro_name(heading)}(index, value) %>{body}<% endmacro %>"
            source += "\n" * body.count("\n") if heading in self.fixed else macro
        self._compiled = self.located(
            _environment(sandboxed).from_string, source + with_blocks_expanded(definitions)
        )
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
            with metered() if self.sandboxed else nullcontext():
                return function(*arguments)
        except jinja2.TemplateSyntaxError as error:
            line, reason = syntax_fault(error, self.text, _environment(self.sandboxed))
            raise AuthorError(f"{self.path}, line {line}: {reason}") from error
        except Exception as error:
            if not hasattr(self, "_compiled"):
                raise AuthorError(f"{self.path}: its tags are nested too deeply") from error
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno or 0 for frame in frames if frame.filename == "<template>"]
            line = self._compiled.get_corresponding_lineno(lines[-1] if lines else 0)
            raise AuthorError(f"{self.path}, line {line}: {self.explained(error)}") from error

    def explained(self, error: Exception) -> str:
        return str(error)

    def check(self, heading: str, filled: str) -> None:
        """Report at its line whatever some format could not print."""
        try:
            check_markup(filled)
        except MarkupError as error:
            start = re.search(rf"^# {heading}[ \t]*$", self.text, re.MULTILINE)
            raise AuthorError(self.blamed(error, start.end() if start else 0)) from None

    def blamed(self, error: MarkupError, start: int = 0) -> str:
        """The error at the first line from `start` on that has its cause, or else at `start`."""
        places = (self.text.find(clue, start) for clue in error.clues)
        place = next((place for place in places if place >= 0), start)
        line = self.text.count("\n", 0, place) + 1
        return f"{self.path}, line {line}: {error}" if place else f"{self.path}: {error}"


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
        if heading not in template.sections:
            raise AuthorError(f"{template.path} has no section '# {heading}'")
        if (text := template.fixed.get(heading)) is None:
            macro = getattr(self._module, _macro_name(heading))
            text = _tidied(template.located(macro, index, *value))
        if template.sandboxed:
            template.check(heading, text)
        return text
