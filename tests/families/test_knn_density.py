import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

import pencilml
from support.families import assert_agrees, assert_refused, assert_rounding_is_fair, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "knn-density"
LINE = {"samples": [[1], [3], [7], [9]], "x": [5], "k": 3}


def solve(given, r=lambda value: value):
    n, d = given.samples.shape
    k = getattr(given, "k", None) or round(given.k1 * n**0.5)
    radius = r(NearestNeighbors(n_neighbors=k).fit(given.samples).kneighbors([given.x])[0][0, -1])
    volume = r(2 * radius if d == 1 else r(np.pi) * r(radius**2))
    parts = {"radius": radius, "volume": volume, "density": r(k / n) / volume}
    if hasattr(given, "k1"):
        parts["neighbour_count"] = k
    if d == 1 and given.x[0] <= 20 * radius + 1e-9:
        parts["cell"] = f"[{given.x[0] - radius:.12g}, {given.x[0] + radius:.12g}]"
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, solve, draws=40)
    assert_rounding_is_fair(FAMILY, level, solve, draws=40)


def test_a_tie_leaves_the_estimate_alone():
    problem = pencilml.generate(FAMILY, givens=LINE)
    assert problem.mark({"density": "3/32"}).score == 3
    assert "tie is broken" in problem.to_dict(solution=True)["solution"]


def test_a_cell_that_is_not_centred_costs_only_its_own_marks():
    problem = pencilml.generate(FAMILY, givens={"samples": [1, 3, 8], "x": 4, "k": 2})
    marking = problem.mark({"radius": "3", "cell": "[1, 3]", "volume": "2", "density": "1/3"})
    assert marking.parts[1].mistake == "not-centred"
    assert marking.score == marking.max - 2


def test_three_dimensions_use_a_ball():
    problem = pencilml.generate(FAMILY, givens={"samples": [[1, 1, 0]], "x": [0, 0, 0], "k1": 1})
    assert problem.mark({"volume": "4/3 * pi * 2^1.5"}).score == 2
    assert "ball" in problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"k": 5}, "k"),
        ({"k": None}, "k"),
        ({"k1": 1}, "k"),
        ({"k": None, "k1": 0.7}, "k1"),
        ({"k": None, "k1": 3}, "k1"),
        ({"k": 1, "x": [3]}, "x"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, LINE | change, field)


PLANE = {"samples": [[1, 2], [3, 0], [4, 4]], "x": [0, 0], "k": 1}


def test_every_mistake_is_named():
    # k = 2, and the distances are 1, 3, 4 and 10.
    line = {"samples": [1, 3, 8, 14], "x": 4, "k1": 1}
    wrong = {
        "divided-by-root": ("neighbour_count", 0.5),
        "one-too-far": ("radius", 4),
        "not-centred": ("cell", "[1, 3]"),
        "radius-for-volume": ("volume", 3),
        "n-omitted": ("density", 2 / 6),
        "volume-omitted": ("density", 2 / 4),
    }
    in_the_plane = {"not-rooted": ("radius", 5), "cube-for-ball": ("volume", 4 * 5)}
    assert_every_mistake_is_named(FAMILY, (line, wrong), (PLANE, in_the_plane))


def test_the_notation_of_the_prompts_is_read():
    assert_forms_are_read(FAMILY, PLANE, ("volume", "V = {} square units", [15.7], [16.7]))
    assert_forms_are_read(
        FAMILY,
        LINE,
        ("cell", "1 to {}", [9], [8]),
        ("cell", "1 ≤ x ≤ {}", [9], [8]),
    )
