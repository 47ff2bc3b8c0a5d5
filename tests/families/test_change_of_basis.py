import numpy as np
import pytest

import pencilml
from support.families import (
    assert_agrees,
    assert_refused,
    assert_rounding_is_fair,
    assert_solved,
    levels,
)
from support.wrong_answers import assert_every_mistake_is_named

FAMILY = "change-of-basis"
GIVENS = {"data": [[3, -1, -2], [1, 2, -3]], "basis": [[0.6, 0.8], [-0.8, 0.6]]}
UNUSUAL = [
    {"basis": [["5/13", "12/13"], ["12/13", "-5/13"]], "direction": [0, 2], "divisor": "n-1"},
    {"data": [[1, -1, 0, 0], [0, 0, 2, -2]]},
    {"data": [[1, -1], [2, -2]], "redundancy": False},
    {"data": [[1, -2, 1] * 4, [0.5, 1, 2, -3.5] * 3]},
]
BAD = [
    ({"data": [[1, 2, 3], [1, 0, -1]]}, "data"),
    ({"data": [[3, -3], [4, -4]]}, "data"),
    ({"data": [[1, 1], [0, 0], [-1, -1]]}, "data"),
    ({"basis": [[1, 1], [1, -1]]}, "basis"),
    ({"direction": [0, 0]}, "direction"),
]


def independently(given):
    y, bias = given.basis @ given.data, given.divisor == "n"
    found = {"transformed": y, "covariance": np.cov(y, bias=bias), "snr": y[0].var() / y[1].var()}
    if given.redundancy:
        found["correlations"] = rho = [np.corrcoef(rows)[0, 1] for rows in (given.data, y)]
        found["less_redundant"] = ("original", "new")[np.abs(rho).argmin()]
    if hasattr(given, "direction"):
        unit = given.direction / np.linalg.norm(given.direction)
        found["variance_along"] = (unit @ given.data).var(ddof=0 if bias else 1)
    return found


def by_hand(given, r):
    """By C_Y = P C_X Pᵀ, and by projecting each sample on a rounded unit vector."""
    found, divisor = independently(given), given.data.shape[1] - (given.divisor == "n-1")
    old = r(given.data @ given.data.T / divisor)
    found["covariance"] = new = r(r(given.basis @ old) @ given.basis.T)
    found["snr"] = new[0, 0] / new[1, 1]
    if given.redundancy:
        found["correlations"] = [c[0, 1] / r(np.sqrt(np.diag(c))).prod() for c in (old, new)]
    if hasattr(given, "direction"):
        unit = r(given.direction / r(np.linalg.norm(given.direction)))
        found["variance_along"] = r(r(unit @ given.data) ** 2).sum() / divisor
    return found


def test_equally_redundant_bases_are_both_accepted():
    problem = pencilml.generate(FAMILY, givens=GIVENS | {"basis": [[0, 1], [-1, 0]]})
    assert [problem.mark({"less_redundant": b}).score for b in ("original", "new")] == [1, 1]
    assert "either answer" in problem.to_dict(solution=True)["solution"]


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


def test_a_basis_may_be_named_in_words():
    givens = {"data": [[1, 0, -1], [1, -2, 1]], "basis": [[0.6, 0.8], [-0.8, 0.6]]}
    problem = pencilml.generate(FAMILY, givens=givens)
    typed = ("the original basis", "the original one", "X", "the new basis", "Y")
    assert [problem.mark({"less_redundant": text}).score for text in typed] == [1, 1, 1, 0, 0]


def test_every_mistake_is_named():
    x, p = np.array([[3, -1, -2], [-3, 2, 1]]), np.array([[0.6, -0.8], [0.8, 0.6]])
    old, new = np.cov(x, bias=True), np.cov(p @ x, bias=True)
    signal, noise = np.diag(new)
    wrong = {
        "columns-as-basis": ("transformed", p.T @ x),
        "wrong-divisor": ("covariance", np.cov(p @ x)),
        "not-divided": ("covariance", 3 * new),
        "ratio-of-deviations": ("snr", np.sqrt(signal / noise)),
        "share-of-total": ("snr", signal / (signal + noise)),
        "variances-for-deviations": (
            "correlations",
            [c[0, 1] / np.diag(c).prod() for c in (old, new)],
        ),
        "sign-counted": ("less_redundant", "original"),  # The correlations are -0.93 and 0.33.
        "not-unit": ("variance_along", (np.array([1, 2]) @ x).var()),
    }
    assert_every_mistake_is_named(FAMILY, ({"data": x, "basis": p, "direction": [1, 2]}, wrong))
