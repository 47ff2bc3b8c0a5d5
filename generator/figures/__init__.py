"""Textbook figures: `Plot` and `Diagram` build a `Figure`, which becomes SVG, LaTeX or Typst.

Matplotlib takes 0.75 s to import and 46 ms a figure, and papers for 300 students must be built in
a few seconds. So a figure here is a tiny scene of paths, circles and text, in pure Python. It has
one ink: dashes, markers and greys tell things apart, so it survives any printer and a dark page.

A family returns a `Plot` or a `Diagram`, which the `*_diagram` functions also give. `Figure`,
`text_width`, the `to_*` functions and `LATEX_PREAMBLE` serve the renderers, and are internal.

>>> plot = Plot("A parabola and its minimum", x_label="θ", x_range=(-1, 3))
>>> plot = plot.curve(lambda theta: (theta - 1) ** 2).points([(1, 0)], names=["θ₀"])
>>> to_svg(plot.figure()).startswith("<svg")
True
"""

from pencilml.generator.figures._diagram import Diagram
from pencilml.generator.figures._latex import LATEX_PREAMBLE, to_latex
from pencilml.generator.figures._layouts import layered_diagram, state_diagram, tree_diagram
from pencilml.generator.figures._lettering import text_width
from pencilml.generator.figures._plot import Plot
from pencilml.generator.figures._scene import Figure
from pencilml.generator.figures._svg import to_svg
from pencilml.generator.figures._typst import to_typst

__all__ = [
    "LATEX_PREAMBLE",
    "Diagram",
    "Figure",
    "Plot",
    "layered_diagram",
    "state_diagram",
    "text_width",
    "to_latex",
    "to_svg",
    "to_typst",
    "tree_diagram",
]
