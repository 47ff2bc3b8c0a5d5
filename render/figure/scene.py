"""A finished figure and its stored form.

A figure's own size is in points. Every other length is in whole tenths of a point, from the top
left corner. A `width` is that of the outline (0 for none). `fill` and `ink` are how dark the
inside and the outline are, from 0 (unpainted) to 1.
"""

from base64 import b64decode
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Anchor = Literal["start", "middle", "end"]

TENTHS = 10
# Quizzes keep figures for ever: the order of each shape's fields cannot change.
_SCHEMA = 1


class Path(NamedTuple):
    """All the lines that are painted alike."""

    outline: str
    """As SVG has it: each line is "Mx y x y …", and ends in "Z" if it is closed."""
    width: int
    dash: str
    """The lengths of dashes and gaps, between spaces."""
    ink: float
    fill: float

    def lines(self) -> list[list[int]]:
        """Each line's x, y, x, y, …. A closed one ends where it starts."""
        return [list(map(int, line.rstrip("Z").split())) for line in self.outline.split("M")[1:]]


class Circle(NamedTuple):
    x: int
    y: int
    radius: int
    width: int
    fill: float


class Text(NamedTuple):
    """One line of plain text, whose baseline has its `anchor` at (x, y)."""

    x: int
    y: int
    text: str
    size: int
    anchor: Anchor


@dataclass(frozen=True)
class Image:
    """A picture from a file."""

    format: str
    """Either "png" or "jpeg"."""
    digest: str
    """Of the file that it was made from."""
    base64: str = field(repr=False)

    @property
    def content(self) -> bytes:
        return b64decode(self.base64)

    @property
    def path(self) -> str:
        """Where it lies beside a paper that cannot hold it."""
        return f"figures/image-{self.digest}.{self.format}"


@dataclass(frozen=True)
class Figure:
    """Shapes to paint in order, and the words that stand in for them."""

    alt: str
    width: int
    height: int
    paths: tuple[Path, ...]
    circles: tuple[Circle, ...]
    texts: tuple[Text, ...]
    image: Image | None = None
    """It fills the figure, under the shapes."""

    def to_data(self) -> dict[str, Any]:
        """Values for JSON, which `from_data` turns back into an equal figure."""
        shapes = {name: value for name, value in vars(self).items() if name != "image"}
        return {"schema": _SCHEMA, **shapes, **({"image": vars(self.image)} if self.image else {})}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Figure":
        """The figure that `to_data` stored."""
        if data["schema"] != _SCHEMA:
            raise ValueError("This figure was stored by a newer PencilML. Upgrade to show it.")
        return cls(
            data["alt"],
            data["width"],
            data["height"],
            tuple(map(Path._make, data["paths"])),
            tuple(map(Circle._make, data["circles"])),
            tuple(map(Text._make, data["texts"])),
            Image(**data["image"]) if "image" in data else None,
        )
