"""Hidden Markov models with discrete observations. States and symbols count from 0.

>>> from fractions import Fraction as F
>>> sticky = [[F(3, 4), F(1, 4)], [F(1, 4), F(3, 4)]]
>>> model = trellis([F(1, 2), F(1, 2)], transition=sticky, emission=sticky, observed=[0, 0])
>>> joint(model, [0, 0]), sum(joints(model).values()), sum(forward(model)[-1])
(Fraction(27, 128), Fraction(9, 32), Fraction(9, 32))
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from pencilml.solvers.exact import Matrix, Numbers, Real, Rows, Vector
from pencilml.solvers.linalg import apply, column, multiply, transpose

Path = tuple[int, ...]


class Trellis(NamedTuple):
    """A model laid out along one sequence of observations."""

    initial: Numbers
    transition: Rows
    """a_ij, with a row for each state that is left."""
    likelihoods: Rows
    """b_j(v_t), with a row for each step."""


def trellis(initial: Numbers, transition: Rows, emission: Rows, observed: Sequence[int]) -> Trellis:
    """`emission` has a row for each state. The first state emits the first observation."""
    return Trellis(initial, transition, tuple(column(emission, symbol) for symbol in observed))


def factors(model: Trellis, path: Sequence[int]) -> Matrix:
    """For each step, the probability of entering its state and that of its observation."""
    entries = [model.initial, *(model.transition[state] for state in path[:-1])]
    steps = zip(path, entries, model.likelihoods, strict=True)
    return tuple((entry[state], emitted[state]) for state, entry, emitted in steps)


def joint(model: Trellis, path: Sequence[int]) -> Real:
    """P(V, q) = π_q1 b_q1(v_1) Π_t a_q(t-1)q(t) b_q(t)(v_t)."""
    return prod(entry * emitted for entry, emitted in factors(model, path))


def joints(model: Trellis) -> dict[Path, Real]:
    """P(V, q) for each of the c^T paths q, in dictionary order."""
    first, *later = model.likelihoods
    found: dict[Path, Real] = {(j,): p for j, p in enumerate(multiply(model.initial, first))}
    for emitted in later:
        moves = [multiply(row, emitted) for row in model.transition]
        found = {
            (*path, j): so_far * move
            for path, so_far in found.items()
            for j, move in enumerate(moves[path[-1]])
        }
    return found


def forward(model: Trellis) -> Matrix:
    """α_j(t) = b_j(v_t) Σ_i α_i(t-1) a_ij, with a row for each step. The last sums to P(V)."""
    first, *later = model.likelihoods
    into = transpose(model.transition)
    alphas: list[Vector] = [multiply(model.initial, first)]
    for emitted in later:
        alphas.append(multiply(emitted, apply(into, alphas[-1])))
    return tuple(alphas)
