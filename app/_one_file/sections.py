"""The text below the header: checked against the steps, with what is left out filled in."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import jinja2

from pencilml._one_file.steps import Step
from pencilml._one_file.typesetting import Typesetter, name_tex
from pencilml.generator.errors import AuthorError, suggest
from pencilml.generator.feedback import MISTAKES_SECTION
from pencilml.generator.info import split_template
from pencilml.generator.notation import listing
from pencilml.generator.template import HEADING, Template
from pencilml.render import escape_markdown

_LIKE_A_HEADING = re.compile(r"(?m)^```(?s:.*?)^```|^(#.*)")
_OTHER_TAG = re.compile(r"\{\{ *given\.\w+.*?\}\}|\{% *(for|if|set) ")
_PRINTS_NOTHING = re.compile(r"(?s)<#.*?#>|<%[-+]? *macro.*?endmacro *[-+]?%>|<%.*?%>")


class Sections(Template):
    def __init__(
        self, path: Path, givens: Collection[str], steps: dict[str, Step], sample: Mapping[str, Any]
    ) -> None:
        self.givens, self.steps = givens, steps
        text = split_template(path)[1]
        written = _written_sections(path, text, steps)
        defaults = _Defaults(givens, steps, sample).sections()
        text += "".join(f"\n# {h}\n{body}\n" for h, body in defaults.items() if h not in written)
        super().__init__(path, sandboxed=True, text=text)

    def explained(self, error: Exception) -> str:
        message = str(error)
        if not isinstance(error, jinja2.UndefinedError):
            is_worded = isinstance(error, jinja2.TemplateError | AuthorError)
            return message if is_worded else f"{message}. Check the values in this line's tags."
        name = re.findall(r"'([^']*)'", f"''{message}")[-1]
        if "Givens" in message:
            advice = f"Write << {name} >>." if name in self.steps else suggest(name, self.givens)
            return f"there is no given '{name}'. {advice}"
        if "is undefined" not in message:
            return f"{message}. In a tag, the entries of a list are counted from 0."
        if name in self.givens:
            return f"'{name}' is a given. Write given.{name}."
        if name in self.steps or name == "value":
            return (
                f"'{name}' would give away an answer, so only a solution may print it. "
                "Remove it, or if students are to be told it, make it a step with shown = true."
            )
        known = [*(f"given.{given}" for given in self.givens), *self.steps]
        return f"'{name}' is unknown. {suggest(name, known)}"


def _written_sections(path: Path, text: str, steps: dict[str, Step]) -> set[str]:
    def fault(at: int, message: str) -> AuthorError:
        return AuthorError(f"{path}, line {text.count(chr(10), 0, at) + 1}: {message}")

    parts = [name for name, step in steps.items() if step.is_asked]
    possible = ["statement", "mistakes", *(f"solution {name}" for name in steps)]
    possible += [f"{kind} {name}" for name in parts for kind in ("prompt", "hint")]
    written: dict[str, int] = {}
    for found in _LIKE_A_HEADING.finditer(text):
        if line := (found[1] or "").rstrip():
            if line not in (headings := [f"# {heading}" for heading in possible]):
                raise fault(
                    found.start(), f"'{line[:60]}' is no section. {suggest(line, headings)}"
                )
            if line[2:] in written:
                raise fault(found.start(), f"'{line}' is here twice. Remove one.")
            if not text[found.end() :].partition("\n# ")[0].strip():
                raise fault(found.start(), f"'{line}' is empty. Write its text below it.")
            written[line[2:]] = found.start()
    above = _PRINTS_NOTHING.sub("", HEADING.split(MISTAKES_SECTION.sub("", text))[0]).split()
    if above:
        raise fault(text.find(above[0]), "this text is in no section. Put '# statement' above it.")
    if other := _OTHER_TAG.search(text):
        raise fault(other.start(), "tags are written << value >> and <% statement %> here.")
    if written.keys() - {"mistakes"} and "statement" not in written:
        raise fault(min(written.values()), "there is no statement. Add a section '# statement'.")
    for name in parts if "statement" in written else ():
        if f"prompt {name}" not in written:
            raise steps[name].table.fault(
                "id", f"the part '{name}' has no prompt. Add a section '# prompt {name}'."
            )
    return set(written)


class _Defaults:
    """Sections that state the header's own formulas."""

    def __init__(
        self, givens: Collection[str], steps: dict[str, Step], sample: Mapping[str, Any]
    ) -> None:
        self.givens, self.steps, self.sample = givens, steps, sample

    def sections(self) -> dict[str, str]:
        stated = [
            f"{escape_markdown(name)} be << given.{name}|string >>"
            if isinstance(self.sample[name], str)
            else f"${name_tex(name)} = << given.{name} >>$"
            for name in self.givens
        ]
        stated += [
            self.defined(s) for s in self.steps.values() if not (s.is_asked or s.formula.labels)
        ]
        sections = {"statement": f"Let {listing(stated)}."}
        for name, step in self.steps.items():
            sections[f"solution {name}"] = self.solution(step)
            if step.is_asked and step.formula.labels:
                sections[f"prompt {name}"] = sections[f"hint {name}"] = self.rule(step)
            elif step.is_asked:
                sections[f"prompt {name}"] = f"Find {self.defined(step)}."
                sections[f"hint {name}"] = f"Put the numbers into {self.defined(step)}."
        return sections

    def formulas(self, step: Step) -> dict[str, str]:
        write = Typesetter(self.sample).write
        return {
            label: write(each.tree, 0 if step.formula.labels else 1)
            for label, each in step.formula.expressions.items()
        }

    def defined(self, step: Step) -> str:
        return f"${name_tex(step.id)} = {self.formulas(step)['']}$"

    def rule(self, step: Step) -> str:
        way, formulas = step.formula.way, self.formulas(step).items()
        link = "if" if way == "options" else "has"
        cases = [f"**{_literal(label)}** {link} ${formula}$" for label, formula in formulas]
        if way == "options":
            return f"Choose {listing(cases, 'or')}."
        return f"Choose the option with the {way} value: {listing(cases)}."

    def solution(self, step: Step) -> str:
        names = step.formula.names
        tags = {name: f"tidy({'given.' * (name in self.givens)}{name})" for name in names}
        if step.formula.labels:
            known = [
                f"${name_tex(n)} << brief({'given.' * (n in self.givens)}{n}) >>$" for n in names
            ]
            return f"Here {listing(known)}." if known else self.rule(step)
        start, tree = self.defined(step)[1:-1], step.formula.expressions[""].tree
        if not (names and tree.operands) or any(
            type(self.sample[n]) is tuple for n in (*names, step.id)
        ):
            return f"$${start} << value|equals >>$$"
        numbers = Typesetter(self.sample, tags).write(tree, 1)
        return (
            f"<% set written_ %>{numbers}<% endset %>"
            f"$${start} << worked(written_, [{', '.join(tags.values())}], value) >>$$"
        )


def _literal(label: str) -> str:
    return escape_markdown(label).replace("%", "\\%")
