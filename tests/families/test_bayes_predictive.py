import numpy as np
import pytest
from scipy.stats import bernoulli

import pencilml
from support.families import (
    assert_agrees,
    assert_keys_agree,
    assert_refused,
    assert_rounding_is_fair,
    levels,
    plain_givens,
)
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "bayes-predictive"
COIN = {"grid": [0.25, 0.75], "prior": [0.5, 0.5], "heads": 1, "tails": 1}


def by_ratios_of_evidence(given, r=lambda value: value):
    """A prediction is P(the data and the future) / P(the data)."""

    def likelihoods(more):
        outcomes = np.array([1] * (given.heads + more) + [0] * given.tails)
        return r(bernoulli.pmf(outcomes[:, None], given.grid).prod(axis=0))

    def evidence(more):
        return r(r(likelihoods(more) * given.prior).sum())

    posterior = r(likelihoods(0) * given.prior) / evidence(0)
    parts = {
        "evidence": evidence(0),
        "posterior": posterior,
        "ml_estimate": given.grid[likelihoods(0).argmax()],
        "map_estimate": given.grid[posterior.argmax()],
        "predictive": evidence(1) / evidence(0),
    }
    if hasattr(given, "run"):
        parts["run_predictive"] = evidence(given.run) / evidence(0)
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, by_ratios_of_evidence, draws=40)
    assert_rounding_is_fair(FAMILY, level, by_ratios_of_evidence, draws=20)


def test_a_tie_is_accepted_either_way():
    problem = pencilml.generate(FAMILY, givens=COIN)
    for value in ("0.25", "3/4"):
        assert problem.mark({"ml_estimate": value, "map_estimate": value}).score == 2
    assert "shared by" in problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(
    "change",
    [
        {"grid": [0, 0.5, 1], "prior": [0.2, 0.3, 0.5], "tails": 0, "run": 2},
        {"prior": [0, 1], "heads": 0},
        {
            "grid": [f"{k}/13" for k in range(1, 13)],
            "prior": ["1/12"] * 12,
            "heads": 100,
            "run": 10,
        },
    ],
)
def test_extreme_givens(change):
    problem = pencilml.generate(FAMILY, givens=COIN | change)
    assert_keys_agree(problem, by_ratios_of_evidence(plain_givens(problem)))
    assert "MAP" in problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"grid": [0.5, 0.5]}, "grid"),
        ({"grid": [0, 1]}, "prior"),
        ({"prior": [0.2, 0.3, 0.5]}, "prior"),
        ({"heads": 0, "tails": 0}, "heads"),
        ({"grid": [1e-9, 0.5], "heads": 100}, "grid"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, COIN | change, field)


def test_named_posteriors_follow_the_order_of_the_grid():
    problem = pencilml.generate(FAMILY, givens=COIN | {"grid": [0.75, 0.25], "prior": [0.9, 0.1]})
    assert problem.mark({"posterior": "P(θ=0.75|D) = 0.9, P(θ=0.25|D) = 0.1"}).score == 3


TOSSES = {"grid": [0.2, 0.7], "prior": [0.9, 0.1], "heads": 2, "tails": 1, "run": 2}


def test_every_mistake_is_named():
    likelihoods = np.array([0.2 * 0.2 * 0.8, 0.7 * 0.7 * 0.3])
    joints = likelihoods * [0.9, 0.1]
    wrong = {
        "failures-ignored": ("evidence", 0.9 * 0.04 + 0.1 * 0.49),
        "orders-counted": ("evidence", 3 * joints.sum()),
        "prior-ignored": ("posterior", likelihoods / likelihoods.sum()),
        "not-normalised": ("posterior", joints),
        "ml-for-map": ("map_estimate", 0.7),
        "map-plugged-in": ("predictive", 0.2),
        "prior-predictive": ("predictive", 0.9 * 0.2 + 0.1 * 0.7),
        "predictions-multiplied": ("run_predictive", (joints @ [0.2, 0.7] / joints.sum()) ** 2),
    }
    assert_every_mistake_is_named(FAMILY, (TOSSES, wrong))


def test_the_prompts_notation_is_read():
    assert_forms_are_read(
        FAMILY,
        TOSSES | {"story": "advert"},
        ("evidence", "P(D) = {}", [0.0435], [0.05]),
        ("posterior", "P(0.7|D) = {}, P(0.2|D) = {}", [0.338, 0.662], [0.662, 0.338]),
        ("posterior", "θ = 0.2: {}, θ = 0.7: {}", [0.662, 0.338], [0.338, 0.662]),
        ("posterior", "0.2: {}, 0.7: {}", [0.662, 0.338], [0.338, 0.662]),
        ("ml_estimate", "θ̂_ML = {}", [0.7], [0.2]),
        ("map_estimate", "theta_MAP = {}", [0.2], [0.7]),
        ("predictive", "P(x = click | D) = {}", [0.369], [0.4]),
        ("run_predictive", "P(click, click | D) = {}", [0.192], [0.4]),
    )
