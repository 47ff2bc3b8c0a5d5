from math import comb

import pytest
from scipy import optimize, stats

import pencilml
from support.families import (
    assert_agrees,
    assert_refused,
    assert_rounding_is_fair,
    assert_solved,
    levels,
)

FAMILY = "beta-bernoulli"
COIN = {"prior": [2, 3], "heads": 4, "tails": 1}


def by_scipy(given):
    a, b = float(given.prior[0] + given.heads), float(given.prior[1] + given.tails)
    mean, variance = stats.beta.stats(a, b)
    parts = {"posterior": [a, b], "mean": mean}
    if min(a, b) > 1:
        parts["map"] = optimize.brentq(lambda x: (a - 1) / x - (b - 1) / (1 - x), 1e-12, 1 - 1e-12)
    elif min(a, b) == 1 and a != b:
        parts["map"] = max((0.0, 1.0), key=lambda x: stats.beta.pdf(x, a, b))
    if hasattr(given, "spread"):
        parts["variance"] = variance
    if hasattr(given, "future"):
        parts["predictive"] = stats.betabinom.pmf(given.future[0], given.future.sum(), a, b)
    return parts


def by_weighting_prior_and_data(given, r):
    (a, b), n = given.prior, given.heads + given.tails
    weight = r(n / (n + a + b))
    mean = r(r(weight * r(given.heads / n)) + r((1 - weight) * r(a / (a + b))))
    counts = [a + given.heads, b + given.tails]
    parts = {"posterior": counts[:], "mean": mean, "map": (counts[0] - 1) / (sum(counts) - 2)}
    if hasattr(given, "spread"):
        parts["variance"] = r(mean * (1 - mean)) / (n + a + b + 1)
    if hasattr(given, "future"):
        parts["predictive"] = comb(given.future.sum(), given.future[0])
        for side in [0] * given.future[0] + [1] * given.future[1]:
            parts["predictive"] = r(parts["predictive"] * r(counts[side] / sum(counts)))
            counts[side] += 1
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, by_scipy, draws=40)
    assert_rounding_is_fair(FAMILY, level, by_weighting_prior_and_data, draws=40)


@pytest.mark.parametrize(
    "change",
    [
        {"prior": [1, 1], "heads": 0},
        {"prior": [1, 1], "tails": 0, "future": [0, 5]},
        {"prior": [1, 1], "heads": 0, "tails": 0},
        {"prior": [0.5, 0.5], "heads": 0, "spread": True},
        {"prior": ["1/3", "1/3"], "future": [1, 0]},
        {"heads": 10**9, "tails": 10**8, "spread": True},
    ],
)
def test_extreme_givens_are_solved_in_full(change):
    assert_solved(FAMILY, COIN | change, by_scipy)


@pytest.mark.parametrize(("prior", "reason"), [([1, 1], "is flat"), ([0.5, 3], "without bound")])
def test_the_solution_says_why_there_is_no_mode(prior, reason):
    problem = pencilml.generate(FAMILY, givens={"prior": prior, "heads": 0, "tails": 0})
    assert reason in problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(
    ("change", "field"),
    [({"prior": [0, 1]}, "prior"), ({"heads": 1.5}, "heads"), ({"future": [0, 0]}, "future")],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, COIN | change, field)


@pytest.mark.parametrize(
    ("part", "typed", "status"),
    [
        ("posterior", "b′ = 4, a′ = 6", "correct"),
        ("posterior", "a'=4, b'=6", "incorrect"),
        ("posterior", "Beta(6, 4)", "correct"),
        ("posterior", "θ|D ~ Beta(6,4)", "correct"),
        ("posterior", "Beta(4, 6)", "incorrect"),
        ("posterior", "Gamma(6, 4)", "invalid"),
        ("posterior", "2 Beta(3, 2)", "invalid"),
    ],
)
def test_answers_may_use_the_problems_own_names(part, typed, status):
    problem = pencilml.generate(FAMILY, givens=COIN)
    assert {each.id: each.status for each in problem.mark({part: typed}).parts}[part] == status
