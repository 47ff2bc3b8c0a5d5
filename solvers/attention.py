"""Scaled dot-product attention for one query. Keys and values have a row for each token.

>>> scores([1, 1, 0, 2], [[2, 0, 0, 1]]), exponentials([0, 5], visible=1), parameters(8, 2, 4)
((Fraction(2, 1),), (Fraction(1, 1), 0), 288)
"""

from pencilml.solvers import linalg
from pencilml.solvers.exact import Numbers, Rows, Vector, divide, exp, sqrt


def scores(query: Numbers, keys: Rows) -> Vector:
    """q·k / √d for each key, where d is the length of a key."""
    root = sqrt(len(query) + 0 * query[0])  # Of the same kind of number as the query.
    return tuple(divide(product, root) for product in linalg.apply(keys, query))


def exponentials(scores: Numbers, visible: int) -> Vector:
    """The softmax's numerators. Tokens after the first `visible` are masked, and get exp(-∞)."""
    return (*map(exp, scores[:visible]), *(0 for _ in scores[visible:]))


def blend(weights: Numbers, values: Rows) -> Vector:
    """Σ_j a_j v_j."""
    return linalg.apply(linalg.transpose(values), weights)


def parameters(width: int, heads: int, size: int) -> int:
    """Three maps from the width to each head's size, and one from all heads back, with biases."""
    return 3 * heads * (width + 1) * size + (heads * size + 1) * width


def unmasked(length: int) -> int:
    """The pairs of a query and a key that a causal mask leaves: 1 + 2 + … + n."""
    return length * (length + 1) // 2
