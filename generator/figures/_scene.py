"""A finished figure and its stored form.

Lengths are in points, from the top left corner. A `width` is that of the outline (0 for none).
`fill` and `ink` are how dark the inside and the outline are, from 0 (unpainted) to 1.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

Anchor = Literal["start", "middle", "end"]


class Path(NamedTuple):
    """Straight pieces through x, y, x, y, …; closed if it ends where it starts."""

    coordinates: tuple[float, ...]
    width: float
    dash: tuple[float, ...]
    ink: float
    fill: float

    @property
    def closed(self) -> bool:
        return self.coordinates[:2] == self.coordinates[-2:]


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    width: float
    fill: float


class Text(NamedTuple):
    """One line of plain text, whose baseline has its `anchor` at (x, y)."""

    x: float
    y: float
    text: str
    size: float
    anchor: Anchor


Shape = Path | Circle | Text

# Quizzes keep figures for ever: these tags and the order of each shape's fields cannot change.
_SCHEMA = 1
_SHAPES: dict[str, Any] = {"p": Path, "c": Circle, "t": Text}
_TAGS = {shape: tag for tag, shape in _SHAPES.items()}


@dataclass(frozen=True)
class Figure:
    """Shapes to paint in order, and the words that stand in for them."""

    alt: str
    width: float
    height: float
    shapes: tuple[Shape, ...]

    def to_data(self) -> dict[str, Any]:
        """Plain JSON values, which `from_data` turns back into an equal figure."""
        shapes = [
            [_TAGS[type(shape)], *(list(v) if isinstance(v, tuple) else v for v in shape)]
            for shape in self.shapes
        ]
        size = [self.width, self.height]
        return {"schema": _SCHEMA, "alt": self.alt, "size": size, "shapes": shapes}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Figure":
        """The figure that `to_data` stored."""
        if data["schema"] != _SCHEMA:
            raise ValueError("This figure was stored by a newer PencilML. Upgrade to show it.")
        shapes = tuple(
            _SHAPES[tag](*(tuple(v) if isinstance(v, list) else v for v in values))
            for tag, *values in data["shapes"]
        )
        width, height = data["size"]
        return cls(data["alt"], width, height, shapes)


@runtime_checkable
class Drawing(Protocol):
    """What a family returns for a figure: a `Plot` or a `Diagram`."""

    def figure(self) -> Figure:
        """Lay the drawing out."""
