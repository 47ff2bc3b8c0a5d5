"""Text as features. A document is a sequence of words.

>>> document = "to be or not to be".split()
>>> counts(document, vocabulary([document])), len(set(ngrams(document, 2)))
((2, 1, 1, 2), 4)
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import factorial, prod

from pencilml.solvers.exact import Numbers, Real, divide, sqrt
from pencilml.solvers.linalg import dot

Words = tuple[str, ...]


def vocabulary(documents: Iterable[Sequence[str]]) -> Words:
    """The distinct words, sorted."""
    return tuple(sorted({word for document in documents for word in document}))


def counts(document: Sequence[str], dictionary: Sequence[str]) -> tuple[int, ...]:
    """How often each word of the dictionary occurs. Other words are ignored."""
    return tuple(document.count(word) for word in dictionary)


def ngrams(document: Sequence[str], n: int) -> tuple[Words, ...]:
    """Every run of n adjacent words, with repeats and without padding."""
    return tuple(tuple(document[start : start + n]) for start in range(len(document) - n + 1))


def orderings(document: Sequence[str]) -> int:
    """The multinomial coefficient L! / Π_w n_w!: how many sequences share this bag of words."""
    return factorial(len(document)) // prod(map(factorial, Counter(document).values()))


def cosine(u: Numbers, v: Numbers) -> Real:
    """The cosine similarity u·v / (|u| |v|)."""
    return divide(dot(u, v), sqrt(dot(u, u) * dot(v, v)))
