"""Inference by enumeration in a Bayesian network of binary variables.

A variable's table lists P(variable = 1) for each setting of its parents, counting in binary
from all 0 to all 1, with the lowest-numbered parent as the first digit.

>>> probability(Dag(((1, 2),), 2), [[0.5], [0.25, 0.75]], {2: 1})
0.5
"""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from pencilml.solvers.dag import Dag
from pencilml.solvers.exact import Real, Rows

Values = Mapping[int, int]
"""0 or 1 for some of the variables."""


class Term(NamedTuple):
    values: Values
    factors: Mapping[int, Real]
    """P(value | parents' values) of each variable."""

    @property
    def product(self) -> Real:
        return prod(self.factors.values())


def factor(graph: Dag, tables: Rows, node: int, values: Values) -> Real:
    """P(x_i | parents of x_i)."""
    row = 0
    for parent in graph.parents[node]:
        row = 2 * row + values[parent]
    chance = tables[node - 1][row]
    return chance if values[node] else 1 - chance


def terms(graph: Dag, tables: Rows, fixed: Values) -> list[Term]:
    """One for each setting of the ancestors that are not fixed. Other variables sum to 1."""
    relevant = graph.ancestry(fixed)
    choices = ((fixed[node],) if node in fixed else (0, 1) for node in relevant)
    settings = (dict(zip(relevant, values, strict=True)) for values in product(*choices))
    return [Term(v, {node: factor(graph, tables, node, v) for node in v}) for v in settings]


def probability(graph: Dag, tables: Rows, fixed: Values) -> Real:
    """P(fixed) = Σ Π_i P(x_i | parents of x_i), summed over the other variables."""
    return sum(term.product for term in terms(graph, tables, fixed))


def parameter_count(graph: Dag, states: Sequence[int]) -> int:
    """Σ_i (k_i - 1) Π_{parents j} k_j, where variable i takes k_i values."""
    return sum(
        (states[node - 1] - 1) * prod(states[parent - 1] for parent in parents)
        for node, parents in graph.parents.items()
    )
