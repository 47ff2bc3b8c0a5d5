"""A figure as a LaTeX `picture`, drawn with PDF operators so that it needs no graphics package."""

from collections.abc import Callable

from pencilml.generator.figures._lettering import runs
from pencilml.generator.figures._scene import Circle, Figure, Path, Text

LATEX_PREAMBLE = r"""\usepackage{iftex}
\ifluatex
  \newcommand{\pencilmldraw}[1]{\pdfextension literal{#1}}
\else\ifxetex
  \newcommand{\pencilmldraw}[1]{\special{pdf:content #1}}
\else
  \newcommand{\pencilmldraw}[1]{\pdfliteral{#1}}
\fi\fi
"""

_ALIGNMENT = {"start": "l", "middle": "c", "end": "r"}
# How far a Bézier curve's handles reach, in radii, to follow a quarter of a circle.
_HANDLE = 0.5523


def to_latex(figure: Figure, escape: Callable[[str], str]) -> str:
    """The figure for a document that has `LATEX_PREAMBLE`; `escape` makes LaTeX of plain text."""
    strokes = [_operators(shape) for shape in figure.shapes if not isinstance(shape, Text)]
    labels = [
        _label(shape, figure.height, escape) for shape in figure.shapes if isinstance(shape, Text)
    ]
    lines = [
        r"{\setlength{\unitlength}{1bp}\normalfont%",
        rf"\begin{{picture}}({figure.width:g},{figure.height:g})",
        rf"\put(0,{figure.height:g}){{\pencilmldraw{{q 1 0 0 -1 0 0 cm 1 J 1 j",
        *strokes,
        "Q}}",
        *labels,
        r"\end{picture}}",
    ]
    return "\n".join(lines)


def _operators(shape: Path | Circle) -> str:
    if isinstance(shape, Path):
        x, y, *rest = shape.coordinates
        outline = f"{x} {y} m " + ("{} {} l\n" * (len(rest) // 2)).format(*rest)
        outline += "h " if shape.closed else ""
        ink, dash = shape.ink, " ".join(map(str, shape.dash))
    else:
        outline, ink, dash = _circle(shape), 1, ""
    paint = "S" if not shape.fill else "B" if shape.width else "f"
    return f"{1 - shape.fill:.2f} g {1 - ink:.2f} G {shape.width} w [{dash}] 0 d {outline}{paint}"


def _circle(circle: Circle) -> str:
    centre, arm = complex(circle.x, circle.y), complex(circle.radius)
    outline = f"{circle.x + circle.radius:.2f} {circle.y} m "
    for _ in range(4):
        for turn in (1 + _HANDLE * 1j, _HANDLE + 1j, 1j):
            point = centre + arm * turn
            outline += f"{point.real:.2f} {point.imag:.2f} "
        outline += "c "
        arm *= 1j
    return outline + "h "


def _label(label: Text, height: float, escape: Callable[[str], str]) -> str:
    text = "".join(
        rf"{{\itshape {escape(run)}}}" if italic else escape(run)
        for run, italic in runs(label.text)
    )
    return (
        rf"\put({label.x},{height - label.y:.1f}){{\makebox[0pt][{_ALIGNMENT[label.anchor]}]"
        rf"{{\fontsize{{{label.size}}}{{{label.size}}}\selectfont {text}}}}}"
    )
