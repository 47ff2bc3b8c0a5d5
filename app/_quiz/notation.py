"""The table `[notation]` of a quiz file, and what it does to an issued problem."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pencilml._storage.database import Frozen, to_json
from pencilml.generator.renamed_symbols import Notation, clashes, in_markdown, in_words, read_symbol
from pencilml.render.formula.parser import parse
from pencilml.render.view import Solution, StudentView

if TYPE_CHECKING:
    from pencilml._quiz.issued import Issued
    from pencilml.render.figure import Figure

ROLES = {"class": "omega"}


def read_notation(value: Any) -> Notation:
    if not isinstance(value, dict):
        raise ValueError('must be a table of symbols, such as notation = { class = "C" }')
    pairs = {}
    for name, new in value.items():
        try:
            old = read_symbol(ROLES.get(name.lower(), name))
        except ValueError:
            raise ValueError(
                f"has no symbol '{name[:60]}'. Name class, or a letter: x, theta."
            ) from None
        try:
            pairs[old.name] = old, read_symbol(str(new))
            parse(pairs[old.name][1].tex)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    if any("{" in old.tex or "e" in (old.name, new.name) for old, new in pairs.values()):
        raise ValueError("renames plain letters only, and never e, which answers use as a number")
    if len({new.name for _, new in pairs.values()}) < len(pairs):
        raise ValueError("gives two symbols one letter, so answers could not tell them apart")
    return tuple((old.tex, new.tex) for old, new in pairs.values())


def notation_warnings(problem: "Issued", notation: Notation) -> Iterator[str]:
    """A clash among an answer's variables is an error, since a right answer could be misread."""
    for key in problem.keys:
        stems = {re.sub(r"_?\d+$", "", name) for name in key.grader.variables}
        names = {read_symbol(old).name: read_symbol(new).name for old, new in notation}
        if len({names.get(stem, stem) for stem in stems}) < len(stems):
            raise ValueError(
                f"would give two variables of {problem.family}.{key.id} one letter. It has "
                f"{', '.join(sorted(stems))}. Choose another, or rename both."
            )
    texts = [problem.view.statement, *(question.prompt for question in problem.view.questions)]
    texts += [part.working for part in problem.solution.parts]
    for symbol in clashes("\n\n".join(texts), notation):
        yield f"{problem.family} already uses {symbol} for something else. Rename that too."


def in_notation(frozen: Frozen, notation: Notation) -> Frozen:
    """Its keys carry the notation, and its texts are renamed when they are read."""
    return frozen._replace(keys=keys_in(frozen.keys, notation))


def keys_in(keys: str, notation: Notation) -> str:
    return (
        to_json([{**key, "notation": notation} for key in json.loads(keys)]) if notation else keys
    )


def view_in(view: StudentView, notation: Notation) -> StudentView:
    text = partial(in_markdown, notation=notation)
    questions = (
        replace(
            question,
            prompt=text(question.prompt),
            hint=text(question.hint),
            options={label: text(caption) for label, caption in question.options.items()},
        )
        for question in view.questions
    )
    figures = _figures_in(view.figures, notation)
    return replace(
        view, statement=text(view.statement), questions=tuple(questions), figures=figures
    )


def solution_in(solution: Solution, notation: Notation) -> Solution:
    text = partial(in_markdown, notation=notation)
    parts = (replace(p, working=text(p.working), answer=text(p.answer)) for p in solution.parts)
    return replace(solution, parts=tuple(parts), figures=_figures_in(solution.figures, notation))


def _figures_in(figures: Mapping[str, "Figure"], notation: Notation) -> dict[str, "Figure"]:
    return {
        name: replace(
            figure,
            alt=in_words(figure.alt, notation),
            texts=tuple(t._replace(text=in_words(t.text, notation)) for t in figure.texts),
        )
        for name, figure in figures.items()
    }
