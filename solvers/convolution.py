"""A convolution layer and pooling on one channel, forward and backward. Kernels are not flipped.

>>> correlate([[1, 2, 0], [0, 1, 3]], [[1, 0], [0, -1]]), pool([[1, 2], [4, 3]], max, 2, 2)
(((0, -1),), ((4,),))
"""

from collections.abc import Callable
from itertools import product

from pencilml.solvers import linalg
from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector, divide

Cell = tuple[int, int]
"""A row and a column, counted from 0."""
Size = tuple[int, int]
Windows = tuple[tuple[tuple[Cell, ...], ...], ...]
"""For each row and column of the output, the cells under its window in reading order."""


def size_of(rows: Rows) -> Size:
    return len(rows), len(rows[0])


def flat(rows: Rows) -> Vector:
    return tuple(entry for row in rows for entry in row)


def padded(image: Rows, padding: int) -> Matrix:
    margin, blank = (0,) * padding, ((0,) * (len(image[0]) + 2 * padding),) * padding
    return (*blank, *((*margin, *row, *margin) for row in image), *blank)


def windows(image: Size, window: Size, stride: int) -> Windows:
    """Every place where the window fits whole."""
    (height, width), (tall, wide) = image, window
    return tuple(
        tuple(
            tuple(product(range(top, top + tall), range(left, left + wide)))
            for left in range(0, width - wide + 1, stride)
        )
        for top in range(0, height - tall + 1, stride)
    )


def patches(image: Rows, window: Size, stride: int, padding: int = 0) -> tuple[Matrix, ...]:
    """For each row and column of the output, the values under its window in reading order."""
    whole = padded(image, padding)
    places = windows(size_of(whole), window, stride)
    return tuple(tuple(tuple(whole[i][j] for i, j in cells) for cells in row) for row in places)


def correlate(
    image: Rows, kernel: Rows, stride: int = 1, padding: int = 0, bias: Real = 0
) -> Matrix:
    """Z_ij = b + Σ_uv K_uv X_(si + u)(sj + v), on the padded image."""
    weights, under = flat(kernel), patches(image, size_of(kernel), stride, padding)
    return tuple(tuple(linalg.dot(patch, weights) + bias for patch in row) for row in under)


def pool(image: Rows, summary: Callable[[Numbers], Real], size: int, stride: int) -> Matrix:
    return tuple(tuple(map(summary, row)) for row in patches(image, (size, size), stride))


def to_largest(patch: Numbers) -> Vector:
    """The slopes of a maximum: 1 for the largest entry, or for the first of several."""
    first = patch.index(max(patch))
    return tuple(int(at == first) for at in range(len(patch)))


def to_all(patch: Numbers) -> Vector:
    """The slopes of a mean."""
    return (divide(1, len(patch)),) * len(patch)


def unpool(
    image: Rows, upstream: Rows, slopes: Callable[[Numbers], Numbers], size: int, stride: int
) -> Matrix:
    """The gradient at a pooling layer's input. A cell collects from every window that holds it."""
    gradient: list[list[Real]] = [[0] * len(row) for row in image]
    places = (cells for row in windows(size_of(image), (size, size), stride) for cells in row)
    for cells, above in zip(places, flat(upstream), strict=True):
        for (i, j), slope in zip(cells, slopes([image[i][j] for i, j in cells]), strict=True):
            gradient[i][j] += slope * above
    return tuple(map(tuple, gradient))


def kernel_gradient(image: Rows, deltas: Rows, window: Size, stride: int, padding: int) -> Matrix:
    """∂L/∂K = Σ_ij δ_ij times the patch under window (i, j)."""
    under = patches(image, window, stride, padding)
    used = [under[i][j] for i, j in product(*map(range, size_of(deltas)))]
    entries = linalg.apply(linalg.transpose(used), flat(deltas))
    return tuple(entries[at : at + window[1]] for at in range(0, len(entries), window[1]))


def uses(
    pixel: Cell, kernel: Rows, output: Size, stride: int, padding: int
) -> list[tuple[Cell, Real]]:
    """Each output whose window holds the pixel, with the weight that the pixel meets there."""
    tall, wide = size_of(kernel)
    return [
        ((i, j), kernel[u][v])
        for i, j in product(*map(range, output))
        if 0 <= (u := pixel[0] + padding - stride * i) < tall
        if 0 <= (v := pixel[1] + padding - stride * j) < wide
    ]
