import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors

from support.distances import table_of
from support.families import assert_agrees, assert_refused, assert_solved, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "dbscan"
LINE = {
    "samples": [0, 1, 3, 5, 9, 20, 21, 22],
    "radius": 2,
    "min_points": 3,
    "point": 2,
    "widened": True,
}


def by_scikit_learn(given):
    table = table_of(given)
    fit = DBSCAN(given.radius, min_samples=given.min_points, metric="precomputed").fit(table)
    search = NearestNeighbors(radius=given.radius, metric="precomputed").fit(table)
    near = search.radius_neighbors(table, return_distance=False)
    parts = {
        "neighbourhood": near[given.point - 1] + 1,
        "sizes": list(map(len, near)),
        "core": ", ".join(f"o{i + 1}" for i in fit.core_sample_indices_) or "none",
        "noise": ", ".join(f"o{i + 1}" for i in np.flatnonzero(fit.labels_ < 0)) or "none",
        "count": fit.labels_.max() + 1,
    }
    if hasattr(given, "widened"):
        parts["least_radius"] = search.kneighbors(table, given.min_points)[0][given.point - 1, -1]
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree(level):
    assert_agrees(FAMILY, level, by_scikit_learn, draws=8)


@pytest.mark.parametrize(
    "givens",
    [
        LINE,
        LINE | {"radius": 0.5},
        LINE | {"radius": 30, "min_points": 8},
        LINE | {"samples": [0, 0, 1, 3, 5, 6, 6], "min_points": 4},
        LINE | {"samples": [[0, 0, 1], [1, 2, 0], [3, 3, 3]], "metric": "chebyshev"},
        LINE | {"samples": None, "distances": [[0, 1, 3], [1, 0, 2], [3, 2, 0]]},
    ],
)
def test_supplied_givens(givens):
    assert_solved(FAMILY, givens, by_scikit_learn)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"point": 9}, "point"),
        ({"min_points": 9}, "min_points"),
        ({"radius": 0}, "radius"),
        ({"metric": "cosine"}, "metric"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, LINE | change, field)


def test_the_prompts_notation_is_read():
    assert_forms_are_read(
        FAMILY,
        LINE,
        ("noise", "o_{}", [5], [4]),
        ("core", "2, 3, 6, 7 and {}", [8], [5]),
        ("count", "{} clusters", [2], [1]),
        ("least_radius", "ε ≥ {}", [2], [3]),
    )


def test_every_mistake_is_named():
    wrong = {
        "edge-left-out": ("neighbourhood", [1, 2]),
        "itself-left-out": ("neighbourhood", [1, 3]),
        "more-than-needed": ("core", "none"),
        "border-as-noise": ("noise", "o1, o4, o5"),
        "noise-counted": ("count", 3),
        "one-neighbour-more": ("least_radius", 4),
    }
    assert_every_mistake_is_named(FAMILY, (LINE, wrong))
