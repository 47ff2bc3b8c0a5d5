"""An answer as one number to a box."""

from collections.abc import Iterable

GAP = "#"
"""Stands for a box in an answer's template."""


def fill(template: str, texts: Iterable[str]) -> str:
    first, *rest = template.split(GAP)
    return first + "".join(text + after for text, after in zip(texts, rest, strict=True))
