import numpy as np
import pytest

import pencilml
from support import mixtures
from support.families import (
    assert_agrees,
    assert_keys_agree,
    assert_refused,
    assert_rounding_is_fair,
    levels,
    plain_givens,
)
from support.wrong_answers import assert_every_mistake_is_named

FAMILY = "em-multivariate"
START = {
    "samples": [[0, 0]],
    "means": [[0, 0], [0, 0]],
    "covariances": [[[1, 0], [0, 1]], [[2, 0], [0, 2]]],
    "weights": [0.5, 0.5],
}


def start(given):
    return given.samples, given.weights, given.means, given.covariances


def parts(shares, weights, means, covariances):
    spreads = {f"new_covariance_{k}": each for k, each in enumerate(covariances, start=1)}
    return {"responsibilities": shares, "new_weights": weights, "new_means": means, **spreads}


def by_scikit_learn(given):
    shares, _, new = mixtures.by_scikit_learn(*start(given))
    return parts(shares, new.weights_, new.means_, new.covariances_)


def by_hand(given, r):
    return parts(*mixtures.by_hand(*start(given), r)[1:])


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, by_scikit_learn, draws=40)
    assert_rounding_is_fair(FAMILY, level, by_hand, draws=40)


def test_the_normaliser_is_the_root_of_the_determinant():
    shown = pencilml.generate(FAMILY, givens=START).to_dict(solution=True)
    assert shown["parts"][0]["key"] == "[[2/3, 1/3]]"


def test_three_components_in_three_dimensions():
    givens = {
        "samples": [[i % 3, i * i % 5, i * 3 % 7] for i in range(12)],
        "means": [[0, 0, 0], [1, 2, 3], [2, 4, 4]],
        "covariances": [[[k, 1, 0], [1, 3, 1], [0, 1, 4]] for k in (1, 2, 3)],
        "weights": [0.2, 0.3, 0.5],
    }
    problem = pencilml.generate(FAMILY, givens=givens)
    assert_keys_agree(problem, by_scikit_learn(plain_givens(problem)))
    assert problem.to_dict(solution=True)["solution"]


def test_a_covariance_that_is_0_by_symmetry_is_exactly_0():
    corners = [[x, y] for x in (-1, 1) for y in (0.3, 1.7)]
    problem = pencilml.generate(FAMILY, givens=START | {"samples": corners})
    assert problem.to_dict(solution=True)["parts"][-1]["value"][0][1] == 0


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"means": [[0], [1]]}, "means"),
        ({"covariances": [[[1]], [[2]]]}, "covariances"),
        ({"covariances": [[[1, 2], [2, 1]]] * 2}, "covariances"),
        ({"means": [[0, 0], [0, 500]]}, "means"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, START | change, field)


def test_every_mistake_is_named():
    x, means, weights = (
        np.array([[0, 0], [1, 2], [3, 1]]),
        np.array([[0, 1], [2, 1]]),
        np.array([0.3, 0.7]),
    )
    variances = np.array([1, 2])
    bells = np.exp(-((x[:, None] - means) ** 2).sum(axis=2) / variances / 2)
    r = mixtures.by_row(weights * bells / variances)
    old, first = x - means[0], r[:, 0]
    wrong = mixtures.wrong_first_steps(weights, bells, variances) | {
        "means-divided-by-n": ("new_means", r.T @ x / 3),
        "old-means": ("new_covariance_1", first * old.T @ old / first.sum()),
        "only-diagonal": ("new_covariance_1", np.cov(x.T, aweights=first, bias=True) * np.eye(2)),
    }
    assert_every_mistake_is_named(
        FAMILY, (START | {"samples": x, "means": means, "weights": weights}, wrong)
    )
