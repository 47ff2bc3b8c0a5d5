"""A figure's shapes, measured in points, with a path for each line."""

from typing import NamedTuple


class Line(NamedTuple):
    coordinates: list
    width: float
    fill: float


def lines(figure):
    return [
        Line([number / 10 for number in line], path.width / 10, path.fill)
        for path in figure.paths
        for line in path.lines()
    ]


def circles(figure):
    return [c._replace(x=c.x / 10, y=c.y / 10, radius=c.radius / 10) for c in figure.circles]


def labels(figure):
    return [t._replace(x=t.x / 10, y=t.y / 10, size=t.size / 10) for t in figure.texts]
