"""Turn functions into runs of points: the graph of f(x), and where f(x, y) is zero."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise, product
from typing import NamedTuple, SupportsFloat

from pencilml.generator.figures._geometry import Run, real

Span = tuple[float, float]
Function = Callable[[float], SupportsFloat]
Field = Callable[[float, float], SupportsFloat]
_GridEdge = tuple[tuple[int, int], tuple[int, int]]

_PIECES = 40
_MAX_HALVINGS = 12
_MAX_POINTS = 2000
_COLUMNS, _ROWS = 48, 36


class Graph(NamedTuple):
    run: Run
    """Its y is NaN wherever the graph breaks."""
    heights: list[float]
    """The values that the y axis should show, which leave out the climb to a pole."""


def _value(function: Callable[..., SupportsFloat], *arguments: float) -> float:
    try:
        value = function(*arguments)
    except (ArithmeticError, ValueError):
        return math.nan
    y = math.nan if isinstance(value, complex) else real(value)
    return y if math.isfinite(y) else math.nan


def graph(function: Function, span: Span, landmarks: Iterable[float]) -> Graph:
    """Sample evenly and at the landmarks, where a narrow peak may hide; then more in the bends."""
    low, high = span
    xs = {low + (high - low) * step / _PIECES for step in range(_PIECES)}
    xs.update((x for x in landmarks if low < x < high), [high])
    coarse = [complex(x, _value(function, x)) for x in sorted(xs)]
    heights = sorted(at.imag for at in coarse if not math.isnan(at.imag))
    if not heights:
        return Graph([], [])
    tenth = len(heights) // 10
    usual = heights[tenth : len(heights) - tenth]
    tolerance = (heights[-1] - heights[0]) / 800
    run, has_pole = coarse[:1], False

    def refine(start: complex, end: complex, halvings: int) -> None:
        nonlocal has_pole
        x = (start.real + end.real) / 2
        middle = complex(x, y := _value(function, x))
        bend = abs(y - (start.imag + end.imag) / 2)
        if bend <= tolerance / 2 or (math.isnan(start.imag) and math.isnan(end.imag)):
            run.append(end)
        elif bend <= 2 * tolerance or len(run) > _MAX_POINTS:
            run.extend((middle, end))
        elif halvings < _MAX_HALVINGS:
            refine(start, middle, halvings + 1)
            refine(middle, end, halvings + 1)
        # A step is level on at least one side of its jump, and a pole on neither.
        elif min(abs(y - start.imag), abs(y - end.imag)) > (usual[-1] - usual[0]) / 20:
            has_pole = True
            run.extend((complex(x, math.nan), end))
        else:
            run.append(end)

    for start, end in pairwise(coarse):
        refine(start, end, 0)
    if has_pole:
        return Graph(run, usual)
    unbroken = not any(math.isnan(at.imag) for at in run)
    return Graph(run, [at.imag for at in run] if unbroken else heights)


def zero_contour(field: Field, x_span: Span, y_span: Span) -> list[Run]:
    """Marching squares, with the pieces joined up so that dashes run evenly along them."""
    xs = [x_span[0] + (x_span[1] - x_span[0]) * i / _COLUMNS for i in range(_COLUMNS + 1)]
    ys = [y_span[0] + (y_span[1] - y_span[0]) * j / _ROWS for j in range(_ROWS + 1)]
    values = [[_value(field, x, y) for y in ys] for x in xs]
    above = [[value > 0 for value in column] for column in values]

    def zero(edge: _GridEdge) -> complex:
        (i, j), (k, m) = edge
        share = values[i][j] / (values[i][j] - values[k][m])
        return complex(xs[i] + share * (xs[k] - xs[i]), ys[j] + share * (ys[m] - ys[j]))

    links: dict[_GridEdge, list[_GridEdge]] = {}
    for i, j in product(range(_COLUMNS), range(_ROWS)):
        if above[i][j] == above[i + 1][j] == above[i][j + 1] == above[i + 1][j + 1]:
            continue
        a, b, c, d = (i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)
        sides = ((a, b), (b, c), (d, c), (a, d))
        cut = [(p, q) for p, q in sides if above[p[0]][p[1]] != above[q[0]][q[1]]]
        for one, other in zip(cut[::2], cut[1::2], strict=True):
            links.setdefault(one, []).append(other)
            links.setdefault(other, []).append(one)

    runs: list[Run] = []
    # Loose ends come first; what is left after them is loops.
    for edge in sorted(links, key=lambda edge: len(links[edge])):
        chain = [edge]
        while links[chain[-1]]:
            following = links[chain[-1]].pop()
            links[following].remove(chain[-1])
            chain.append(following)
        if len(chain) > 1:
            runs.append([zero(edge) for edge in chain])
    return runs
