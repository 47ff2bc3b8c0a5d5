from itertools import combinations

import networkx as nx
import pytest

import pencilml
from support.families import assert_agrees, assert_refused, assert_solved, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read, mark_of

FAMILY = "d-separation"
VEE = {
    "edges": [[1, 3], [2, 3], [3, 4], [1, 5]],
    "claims": [[1, 2], [1, 2, 3], [1, 2, 4], [1, 4, 3], [4, 5]],
    "claim": [2, 5, 4],
    "source": [2],
    "target": 2,
}


def by_networkx(given):
    graph, has = nx.DiGraph(given.edges.tolist()), vars(given).keys()
    graph.add_nodes_from(range(1, max(graph)))

    def holds(a, b, *observed):
        return nx.is_d_separator(graph, {a}, {b}, set(observed))

    def listed(nodes):
        return "{" + ", ".join(map(str, nodes)) + "}"

    first, *seen = given.source
    parts = {
        "independent": ", ".join("ABCDEF"[i] for i, c in enumerate(given.claims) if holds(*c)),
        "verdict": str(holds(*given.claim)),
        "separated": listed(n for n in graph if n not in given.source and holds(first, n, *seen)),
        "blanket": listed(nx.moral_graph(graph)[given.target]),
    }
    if "pair" in has:
        others = sorted(set(graph) - set(given.pair))
        sets = (each for size in range(len(graph)) for each in combinations(others, size))
        parts["separator"] = listed(next(each for each in sets if holds(*given.pair, *each)))
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree(level):
    assert_agrees(FAMILY, level, by_networkx, draws=15)


@pytest.mark.parametrize(
    "change",
    [
        {"pair": [1, 2], "source": [1, 4]},
        {"edges": [*VEE["edges"], [7, 8]], "pair": [4, 8], "target": 6},
        {"edges": [[a, b] for a in (1, 2) for b in (3, 4, 5)] + [[6, 12]], "pair": [3, 4]},
        {"edges": [[1, m] for m in (3, 4, 5)] + [[m, 2] for m in (3, 4, 5)], "pair": [1, 2]}
        | {"claims": [[3, 4, 1], [1, 2]]},
    ],
)
def test_supplied_givens(change):
    assert_solved(FAMILY, VEE | change, by_networkx)


def test_any_smallest_separator_is_right():
    problem = pencilml.generate(FAMILY, givens={"edges": VEE["edges"], "pair": [4, 5]})
    statuses = [mark_of(problem, "separator", typed).status for typed in ("X1", "X3", "X1, X3")]
    assert statuses == ["correct", "correct", "incorrect"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"edges": [[1, 1], [2, 5]]}, "edges"),
        ({"claims": [[1, 2], [1, 2, 2]]}, "claims"),
        ({"target": 6}, "target"),
        ({"pair": [3, 1]}, "pair"),
        (dict.fromkeys(("claims", "claim", "source", "target")), "claims"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, VEE | change, field)


def test_the_prompts_notation_is_read():
    assert_forms_are_read(
        FAMILY,
        VEE,
        ("blanket", "{{X_{}, X_{}}}", [3, 1], [3, 4]),
        ("blanket", "MB(X2) = {{X{}, X{}}}", [3, 1], [3, 4]),
        ("separated", "X{} and X{}", [1, 5], [1, 4]),
        ("separated", "X{}, X{}", "₁₅", "₁₄"),
        ("verdict", "{}", ["No"], ["T"]),
        ("verdict", "{}", ["not implied"], ["implied"]),
        ("independent", "{} and {}", "ad", "ae"),
    )


def test_every_mistake_is_named():
    wrong = {
        "colliders-as-chains": ("independent", "B, D"),
        "descendants-ignored": ("independent", "A, C, D"),
        "colliders-always-block": ("independent", "A, B, C, D"),
        "co-parents-left-out": ("blanket", [3]),
    }
    sibling = {"siblings-included": ("blanket", [1, 2, 4, 5])}
    assert_every_mistake_is_named(FAMILY, (VEE, wrong), (VEE | {"target": 3}, sibling))
