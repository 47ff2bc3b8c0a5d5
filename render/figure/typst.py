"""A figure as Typst. It sets the words itself, which is quicker than reading them from SVG."""

from collections.abc import Callable
from dataclasses import replace

from pencilml.render.figure.lettering import runs
from pencilml.render.figure.scene import TENTHS, Figure, Text
from pencilml.render.figure.svg import to_svg

_ALIGNMENT = {"start": "left", "middle": "center", "end": "right"}


def to_typst(figure: Figure, quote: Callable[[str], str]) -> str:
    """A call of the paper's `drawing`. `quote` makes a Typst string of plain text."""
    shapes = quote(to_svg(replace(figure, texts=())))
    labels = "".join(f",{_label(text, quote)}" for text in figure.texts)
    return f"drawing({shapes},{figure.width},{quote(figure.alt)}{labels})"


def _label(label: Text, quote: Callable[[str], str]) -> str:
    x, y, text, size, anchor = label
    words = "+".join(
        f'text(style:"italic",{quote(run)})' if italic else quote(run) for run, italic in runs(text)
    )
    return f"({x / TENTHS},{y / TENTHS},{_ALIGNMENT[anchor]},{size / TENTHS},{words})"
