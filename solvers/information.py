"""Entropy and information gain, in bits. A split has a row of class counts for each branch.

>>> entropy([4, 4]), entropy([1, 3]), gain([[1, 2], [3, 6]])
(Fraction(1, 1), 2 - 3*log2(3)/4, 0)
"""

from pencilml.solvers.exact import Numbers, Real, Rows, log2
from pencilml.solvers.linalg import dot, normalise, transpose


def entropy(counts: Numbers) -> Real:
    """H = -Σ_k p_k log2 p_k, where p_k is a count's share of the total and 0 log 0 = 0."""
    return sum(-share * log2(share) for share in normalise(counts) if share)


def conditional_entropy(split: Rows) -> Real:
    """H(Y | A) = Σ_v (n_v / n) H(Y | A = v)."""
    branches = [counts for counts in split if any(counts)]
    weights = normalise([sum(counts) for counts in branches])
    return dot(weights, [entropy(counts) for counts in branches])


def gain(split: Rows) -> Real:
    """H(Y) - H(Y | A)."""
    return entropy([sum(counts) for counts in transpose(split)]) - conditional_entropy(split)


def split_information(split: Rows) -> Real:
    """H(A), the entropy of the sizes of the branches. The gain ratio divides by it."""
    return entropy([sum(counts) for counts in split])


def cross_entropy(p: Numbers, q: Numbers) -> Real:
    """H(p, q) = -Σ_k p_k log2 q_k."""
    return sum(-share * log2(model) for share, model in zip(p, q, strict=True) if share)
