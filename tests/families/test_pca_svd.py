import numpy as np
import pytest
from sklearn.decomposition import PCA

import pencilml
from support.families import (
    assert_agrees,
    assert_refused,
    assert_rounding_is_fair,
    assert_solved,
    levels,
)
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "pca-svd"
GIVENS = {"count": 11, "singular_values": [6, 3, 2, 1]}
UNUSUAL = [
    {"singular_values": [5, 0, 0], "left_row": [0.5, 0, 0]},
    {"singular_values": [2] * 8, "target": 0.6, "divisor": "n"},
    {"right_vectors": np.eye(4)[::-1], "centred_point": [1, 2, 3, 4]},
]
BAD = [
    ({"singular_values": [1, 2, 3]}, "singular_values"),
    ({"count": 4}, "count"),
    ({"target": 0}, "target"),
    ({"left_row": [1, 1, 0, 0]}, "left_row"),
    ({"left_row": [1, 0, 0]}, "left_row"),
    ({"centred_point": [1, 2, 3, 4]}, "centred_point"),
    ({"right_vectors": np.ones((4, 4)), "centred_point": [1, 2, 3, 4]}, "right_vectors"),
]


def independently(given):
    """Build centred data with this decomposition, and hand it to scikit-learn."""
    n, size = given.count, len(given.singular_values)
    noise = np.random.default_rng(0).normal(size=(n, size))
    left = np.linalg.qr(noise - noise.mean(axis=0))[0]
    right = getattr(given, "right_vectors", np.eye(size))
    data = left * given.singular_values @ right.T
    fitted = PCA(svd_solver="full").fit(data)
    shares = fitted.explained_variance_ratio_.cumsum()
    found = {
        "eigenvalues": fitted.explained_variance_ * ((n - 1) / n if given.divisor == "n" else 1),
        "explained": shares[1],
        "components": np.searchsorted(shares, given.target) + 1,
    }
    if hasattr(given, "left_row"):
        found["scores"] = (given.left_row * given.singular_values @ right.T @ right)[:2]
    if hasattr(given, "right_vectors"):
        two = PCA(2, svd_solver="full").fit(data)
        signs = np.sign(np.diag(two.components_ @ right))
        found["new_scores"] = signs * two.transform([given.centred_point])[0]
        found["squared_error"] = ((two.inverse_transform(two.transform(data)) - data) ** 2).sum()
    return found


def by_hand(given, r):
    """By adding up rounded shares, and by taking the error from the eigenvalues."""
    divisor = given.count - (given.divisor == "n-1")
    values = r(given.singular_values**2 / divisor)
    shares = r(r(values / r(values.sum())).cumsum())
    found = independently(given) | {"eigenvalues": values, "explained": shares[1]}
    found["components"] = np.searchsorted(shares, given.target) + 1
    if "squared_error" in found:
        found["squared_error"] = divisor * r(values[2:].sum())
    return found


@pytest.mark.parametrize(("target", "needed"), [(0.72, 1), (0.9, 2), (0.901, 3), (1, 4)])
def test_a_target_that_is_met_exactly_is_enough(target, needed):
    problem = pencilml.generate(FAMILY, givens=GIVENS | {"target": target})
    assert [k for k in range(1, 5) if problem.mark({"components": k}).score] == [needed]


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, independently, draws=40)
    assert_rounding_is_fair(FAMILY, level, by_hand, draws=40)


@pytest.mark.parametrize("change", UNUSUAL)
def test_unusual_givens_are_solved(change):
    assert_solved(FAMILY, GIVENS | change, independently)


@pytest.mark.parametrize(("change", "field"), BAD)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, GIVENS | change, field)


def test_every_mistake_is_named():
    # The squares are 36, 9, 4 and 1, so 95% takes three components.
    cycle = [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0]]
    more = {
        "target": 0.95,
        "left_row": [0.3, -0.2, 0.1, 0.1],
        "right_vectors": cycle,
        "centred_point": [5, 6, 7, 8],
    }
    values = np.array([6, 3, 2, 1])
    wrong = {
        "wrong-divisor": ("eigenvalues", values**2 / 11),
        "not-divided": ("eigenvalues", values**2),
        "not-squared": ("eigenvalues", values / 10),
        "singular-values-copied": ("eigenvalues", values),
        "shares-of-singular-values": ("explained", 9 / 12),
        "stopped-early": ("components", 2),
        "scaled-by-eigenvalues": ("scores", [0.3 * 3.6, -0.2 * 0.9]),
        "not-scaled": ("scores", [0.3, -0.2]),
        "rows-as-components": ("new_scores", [6, 7]),
        "variance-left-out": ("squared_error", 0.5),
    }
    assert_every_mistake_is_named(FAMILY, (GIVENS | more, wrong))


def test_the_notation_of_the_prompts_is_read():
    assert_forms_are_read(FAMILY, GIVENS, ("explained", "{}% of the variance", [90], [80]))
