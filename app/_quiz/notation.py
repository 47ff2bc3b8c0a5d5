"""The table `[notation]` of a quiz file, and what it does to an issued problem."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pencilml._quiz.retexting import Retexting
from pencilml._storage.database import Frozen, to_json
from pencilml.generator.keys import Key
from pencilml.generator.renamed_symbols import Notation, clashes, in_markdown, in_words, read_symbol
from pencilml.render.formula.parser import parse

if TYPE_CHECKING:
    from pencilml._quiz.issued import Issued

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
    """A clash among an answer's variables or options is an error: a right one could be misread."""
    for key in problem.keys:
        stems = {re.sub(r"_?\d+$", "", name) for name in key.grader.variables}
        names = {read_symbol(old).name: read_symbol(new).name for old, new in notation}
        if len({names.get(stem, stem) for stem in stems}) < len(stems):
            raise ValueError(
                f"would give two variables of {problem.family}.{key.id} one letter. It has "
                f"{', '.join(sorted(stems))}. Choose another, or rename both."
            )
        if taken := _taken_labels(replace(key, notation=notation)):
            raise ValueError(
                f"would call an option of {problem.family}.{key.id} {taken[0]}, which stands for "
                "another. Choose a letter that none of its options has."
            )
    texts = [problem.view.statement, *(question.prompt for question in problem.view.questions)]
    texts += [part.working for part in problem.solution.parts]
    for symbol in clashes("\n\n".join(texts), notation):
        yield f"{problem.family} already uses {symbol} for something else. Rename that too."


def _taken_labels(key: Key) -> list[str]:
    """Even a swap will not do, since a tick is stored under the family's own label."""
    labels = key.options.get("labels", ())
    own = {label.lower() for label in labels}
    renamed = (new for label in labels if (new := key.as_typed(label)).lower() != label.lower())
    return [new for new in renamed if new.lower() in own]


def in_notation(frozen: Frozen, notation: Notation) -> Frozen:
    """Its keys carry the notation, and its texts are renamed when they are read."""
    return frozen._replace(keys=keys_in(frozen.keys, notation))


def keys_in(keys: str, notation: Notation) -> str:
    return (
        to_json([{**key, "notation": notation} for key in json.loads(keys)]) if notation else keys
    )


def renaming(notation: Notation) -> Retexting:
    return Retexting(partial(in_markdown, notation=notation), partial(in_words, notation=notation))
