import random
from itertools import combinations, permutations

import networkx as nx
import pytest

from pencilml.solvers.dag import Dag


def random_graph(seed, size, arrows):
    rng = random.Random(seed)
    order = rng.sample(range(1, size + 1), size)
    edges = tuple(rng.sample(list(combinations(order, 2)), arrows))
    other = nx.DiGraph(edges)
    other.add_nodes_from(order)
    return Dag(edges, size), other


def independences(other):
    return {
        (a, b, observed)
        for a, b in combinations(sorted(other), 2)
        for size in range(len(other) - 1)
        for observed in combinations(sorted(set(other) - {a, b}), size)
        if nx.is_d_separator(other, a, b, set(observed))
    }


@pytest.mark.parametrize("seed", range(6))
def test_separation_and_blankets_agree_with_networkx(seed):
    graph, other = random_graph(seed, 6, 4 + seed)
    expected, moral = independences(other), nx.moral_graph(other)
    for a, b in permutations(graph.nodes, 2):
        for size in range(5):
            for observed in combinations(sorted(set(graph.nodes) - {a, b}), size):
                assert graph.separates(a, b, observed) == ((*sorted((a, b)), observed) in expected)
    assert [set(graph.blanket(n)) for n in graph.nodes] == [set(moral[n]) for n in graph.nodes]


def test_a_graph_implies_those_with_no_independence_that_it_lacks():
    graphs = [random_graph(seed, 4, 2 + seed % 4) for seed in range(20)]
    known = [(graph, independences(other)) for graph, other in graphs]
    pairs = [(a.implies(b), theirs <= own) for (a, own), (b, theirs) in permutations(known, 2)]
    assert set(pairs) == {(True, True), (False, False)}
