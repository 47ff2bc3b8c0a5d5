"""Markdown around the mathematics: tables, lists and sentences."""

from collections.abc import Iterable, Sequence
from typing import Any

from pencilml.generator.ask import Option
from pencilml.generator.notation._tex import label, tex
from pencilml.generator.values import Real


def maths(value: Any) -> str:
    """Between dollars, for running text or a table."""
    return f"${tex(value)}$"


def table(header: Sequence[Any], rows: Iterable[Iterable[Any]]) -> str:
    """A Markdown table. Strings are Markdown; anything else is set as mathematics."""

    def line(cells: Iterable[Any]) -> str:
        return "| " + " | ".join(c if isinstance(c, str) else maths(c) for c in cells) + " |"

    rule = "|:--|" + ":-:|" * (len(header) - 1)
    return "\n".join(["", line(header), rule, *map(line, rows), ""])


def listing(items: Iterable[Any], last: str = "and") -> str:
    """`a, b and c` in running text, with numbers set as mathematics."""
    *most, final = (item if isinstance(item, str) else maths(item) for item in items)
    return f"{', '.join(most)} {last} {final}" if most else final


def plural(noun: str, count: Real) -> str:
    return noun if count == 1 else f"{noun}s"


def winner(measure: str, labels: Sequence[str], options: Iterable[Option] = ()) -> str:
    """A sentence that names the option with the "largest posterior", or all that tie for it."""
    captions = {option.label: option.caption for option in options}
    named = listing(captions.get(name) or maths(label(name)) for name in labels)
    if len(labels) > 1:
        return f"The {measure} is shared by {named}, so any of them may be chosen."
    return f"The {measure} is that of {named}."
