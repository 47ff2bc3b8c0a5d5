"""Naive Bayes. A document is a count for each word, or else a value for each categorical feature.

>>> words = multinomial_estimates([[2, 0], [1, 1]], smoothing=1)
>>> words, multinomial_likelihood(words, [2, 1])
((Fraction(2, 3), Fraction(1, 3)), Fraction(4, 27))
"""

from collections.abc import Sequence
from math import prod

from pencilml.solvers.exact import Numbers, Real, Rows, Vector, divide
from pencilml.solvers.linalg import normalise, transpose


def multinomial_estimates(documents: Rows, smoothing: Real) -> Vector:
    """(count + α) / (total + α V) for each of V words, from the documents of one class."""
    return normalise([sum(counts) + smoothing for counts in transpose(documents)])


def bernoulli_estimates(documents: Rows, smoothing: Real) -> Vector:
    """(documents with the word + α) / (documents + 2α), from the documents of one class."""
    holding = (sum(map(bool, counts)) for counts in transpose(documents))
    return tuple(divide(count + smoothing, len(documents) + 2 * smoothing) for count in holding)


def matching(examples: Rows, x: Numbers) -> list[int]:
    """For each categorical feature, how many of the examples have the value that x has."""
    return [column.count(value) for column, value in zip(transpose(examples), x, strict=True)]


def categorical_estimates(examples: Rows, x: Numbers, sizes: Numbers, smoothing: Real) -> Vector:
    """(examples with x's value + α) / (examples + α K) for each feature, which has K values."""
    pairs = zip(matching(examples, x), sizes, strict=True)
    return tuple(divide(n + smoothing, len(examples) + size * smoothing) for n, size in pairs)


def multinomial_likelihood(estimates: Numbers, document: Sequence[int]) -> Real:
    """Π_k θ_k^(x_k), without the multinomial coefficient, which every class shares."""
    return prod(theta**count for theta, count in zip(estimates, document, strict=True))


def bernoulli_likelihood(estimates: Numbers, document: Sequence[int]) -> Real:
    """The product of θ_k for each word that is present and 1 - θ_k for each that is absent."""
    pairs = zip(estimates, document, strict=True)
    return prod(theta if count else 1 - theta for theta, count in pairs)
