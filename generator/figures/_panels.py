"""Several drawings as one figure."""

from collections.abc import Mapping
from itertools import cycle

from pencilml.generator.figures._canvas import MAX_WIDTH
from pencilml.generator.figures._diagram import Diagram
from pencilml.generator.figures._plot import Plot
from pencilml.render.figure.lettering import SIZE
from pencilml.render.figure.scene import TENTHS, Figure, Path, Text

_GAP, _HEADING = 10, 18


class Panels:
    """Plots or diagrams under their headings, two to a row if they fit the page.

    Only this `alt` is kept, so that of a panel cannot give away which one it is.
    """

    def __init__(self, alt: str, drawings: Mapping[str, Plot | Diagram]) -> None:
        self._alt, self._drawings = alt, drawings

    def figure(self) -> Figure:
        """Lay the panels out."""
        panels = {heading: drawing.figure() for heading, drawing in self._drawings.items()}
        width = max(panel.width for panel in panels.values()) + _GAP
        height = max(panel.height for panel in panels.values()) + _HEADING
        columns = min(len(panels), 2 if 2 * width - _GAP <= MAX_WIDTH else 1)
        paths, circles, texts = [], [], []
        for index, (heading, panel) in enumerate(panels.items()):
            row, column = divmod(index, columns)
            x, y = TENTHS * column * width, TENTHS * (row * height + _HEADING)
            paths += [_moved(path, x, y) for path in panel.paths]
            circles += [each._replace(x=each.x + x, y=each.y + y) for each in panel.circles]
            texts += [each._replace(x=each.x + x, y=each.y + y) for each in panel.texts]
            middle = x + TENTHS * panel.width // 2
            texts.append(
                Text(middle, y - 3 * TENTHS, heading, round(TENTHS * (SIZE + 2)), "middle")
            )
        size = columns * width - _GAP, -(-len(panels) // columns) * height
        return Figure(self._alt, *size, tuple(paths), tuple(circles), tuple(texts))


def _moved(path: Path, x: int, y: int) -> Path:
    outline = ""
    for line, written in zip(path.lines(), path.outline.split("M")[1:], strict=True):
        numbers = (str(number + shift) for number, shift in zip(line, cycle((x, y))))
        outline += "M" + " ".join(numbers) + "Z" * written.endswith("Z")
    return path._replace(outline=outline)
