"""A finished figure, which is a small scene of shapes, and its form in each format."""

from pencilml.render.figure.latex import LATEX_PREAMBLE, to_latex
from pencilml.render.figure.lettering import text_width
from pencilml.render.figure.scene import Figure
from pencilml.render.figure.svg import to_svg
from pencilml.render.figure.typst import to_typst

__all__ = ["LATEX_PREAMBLE", "Figure", "text_width", "to_latex", "to_svg", "to_typst"]
