"""Textbook figures: `Plot` and `Diagram` build a `Figure`, which becomes SVG, LaTeX or Typst.

Matplotlib takes 0.75 s to import and 46 ms a figure, and papers for 300 students must be built in
a few seconds. So a figure here is a tiny scene of paths, circles and text, in pure Python. It has
one ink: dashes, markers and greys tell things apart, so it survives any printer and a dark page.

A family returns a `Plot`, a `Diagram` (as the `*_diagram` functions do), or `Panels` of those.
`render.figure` draws the result in each format.

>>> plot = Plot("A parabola and its minimum", x_label="θ", x_range=(-1, 3))
>>> plot = plot.curve(lambda theta: (theta - 1) ** 2).points([(1, 0)], names=["θ₀"])
>>> to_svg(plot.figure()).startswith("<svg")
True
"""

from pencilml.generator.figures._diagram import Diagram
from pencilml.generator.figures._layouts import layered_diagram, state_diagram, tree_diagram
from pencilml.generator.figures._panels import Panels
from pencilml.generator.figures._plot import Plot
from pencilml.render.figure import Figure, to_svg

__all__ = [
    "Diagram",
    "Figure",
    "Panels",
    "Plot",
    "layered_diagram",
    "state_diagram",
    "to_svg",
    "tree_diagram",
]
