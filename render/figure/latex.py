"""A figure as a LaTeX `picture`, drawn with PDF operators so that it needs no graphics package."""

from collections.abc import Callable

from pencilml.render.figure.lettering import runs
from pencilml.render.figure.scene import TENTHS, Circle, Figure, Path, Text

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
    lines = [
        r"{\setlength{\unitlength}{1bp}\normalfont%",
        rf"\begin{{picture}}({figure.width},{figure.height})",
        *_image(figure),
        rf"\put(0,{figure.height}){{\pencilmldraw{{q 0.1 0 0 -0.1 0 0 cm 1 J 1 j",
        *map(_operators, figure.paths + figure.circles),
        "Q}}",
        *(_label(text, figure.height, escape) for text in figure.texts),
        r"\end{picture}}",
    ]
    return "\n".join(lines)


def _image(figure: Figure) -> list[str]:
    size = f"width={figure.width}bp,height={figure.height}bp,keepaspectratio"
    return (
        [rf"\put(0,0){{\includegraphics[{size}]{{{figure.image.path}}}}}"] if figure.image else []
    )


def _operators(shape: Path | Circle) -> str:
    if isinstance(shape, Path):
        outline, ink, dash = "".join(map(_line, shape.lines())), shape.ink, shape.dash
    else:
        outline, ink, dash = _circle(shape), 1, ""
    paint = "S" if not shape.fill else "B" if shape.width else "f"
    return f"{1 - shape.fill:.2f} g {1 - ink:.2f} G {shape.width} w [{dash}] 0 d {outline}{paint}"


def _line(numbers: list[int]) -> str:
    pieces = "{} {} m " + "{} {} l\n" * (len(numbers) // 2 - 1)
    return pieces.format(*numbers) + ("h " if numbers[:2] == numbers[-2:] else "")


def _circle(circle: Circle) -> str:
    centre, arm = complex(circle.x, circle.y), complex(circle.radius)
    outline = f"{circle.x + circle.radius} {circle.y} m "
    for _ in range(4):
        for turn in (1 + _HANDLE * 1j, _HANDLE + 1j, 1j):
            point = centre + arm * turn
            outline += f"{point.real:.1f} {point.imag:.1f} "
        outline += "c "
        arm *= 1j
    return outline + "h "


def _label(label: Text, height: float, escape: Callable[[str], str]) -> str:
    text = "".join(
        rf"{{\itshape {escape(run)}}}" if italic else escape(run)
        for run, italic in runs(label.text)
    )
    x, y, size = label.x / TENTHS, height - label.y / TENTHS, label.size / TENTHS
    return (
        rf"\put({x},{y:.1f}){{\makebox[0pt][{_ALIGNMENT[label.anchor]}]"
        rf"{{\fontsize{{{size}}}{{{size}}}\selectfont {text}}}}}"
    )
