import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

import pencilml
from support.families import (
    assert_agrees,
    assert_keys_agree,
    assert_refused,
    assert_rounding_is_fair,
    drawn,
    levels,
    plain_givens,
)
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "hmm-forward"
MODEL = {
    "initial": ["1/2", "1/2"],
    "transition": [["1/3", "2/3"], ["3/4", "1/4"]],
    "emission": [[0.25, 0.5, 0.25], [0.7, 0.3, 0]],
    "observed": [1, 3, 2],
}
FEVER = {
    "initial": [0.6, 0.4],
    "transition": [[0.7, 0.3], [0.4, 0.6]],
    "emission": [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]],
    "observed": [1, 2, 3],
    "horizon": 5,
}


def costs(given):
    if not hasattr(given, "horizon"):
        return {}
    return {
        "forward_cost": sum(given.transition.size for _ in range(1, given.horizon)),
        "path_count": np.prod([float(len(given.initial))] * given.horizon),
    }


def by_hmmlearn(given):
    """A column is the probability of a prefix times the posterior of the prefix's last state."""
    model = CategoricalHMM(len(given.initial), n_features=given.emission.shape[1])
    model.startprob_, model.transmat_ = given.initial, given.transition
    model.emissionprob_ = given.emission
    parts = costs(given)
    for t in range(1, len(given.observed) + 1):
        log_total, posteriors = model.score_samples(given.observed[:t, None] - 1)
        parts |= {f"alpha_{t}": np.exp(log_total) * posteriors[-1], "total": np.exp(log_total)}
    return parts


def by_rounding_every_product(given, r):
    first, *later = given.emission.T[given.observed - 1]
    columns = [r(given.initial * first)]
    for emitted in later:
        columns.append(r(r(columns[-1][:, None] * given.transition * emitted).sum(axis=0)))
    parts = {f"alpha_{t}": column for t, column in enumerate(columns, start=1)}
    return parts | costs(given) | {"total": columns[-1].sum()}


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, by_hmmlearn, draws=40)
    assert_rounding_is_fair(FAMILY, level, by_rounding_every_product, draws=40)


def test_only_an_absorbing_end_state_is_called_one():
    assert "absorbing" in drawn(FAMILY, "hard", 0).view.statement
    problem = pencilml.generate(FAMILY, givens=MODEL | {"observed": [1, 3]})
    assert "absorbing" not in str(problem.to_dict(solution=True))


@pytest.mark.parametrize(
    "change",
    [
        {"observed": [2], "horizon": 60},
        {"observed": [1, 2, 3, 3, 1] * 12},
        {"initial": [0, 1], "transition": [[0, 1], [1, 0]]},
    ],
)
def test_extreme_givens_are_solved_in_full(change):
    problem = pencilml.generate(FAMILY, givens=MODEL | change)
    assert_keys_agree(problem, by_hmmlearn(plain_givens(problem)))
    assert all(part.working for part in problem.solution.parts)


def test_a_given_path_is_one_term_of_the_total():
    problem = pencilml.generate(FAMILY, givens=MODEL | {"path": [2, 1, 2]})
    joint = 0.5 * 0.7 * 0.75 * 0.25 * (2 / 3) * 0.3
    assert_keys_agree(problem, by_hmmlearn(plain_givens(problem)) | {"path_probability": joint})
    assert "0.013125" in problem.solution.parts[-1].working


def test_a_wrong_column_is_carried_forward():
    problem = pencilml.generate(FAMILY, givens=MODEL)
    marking = problem.mark({"alpha_2": "0.06, 0", "alpha_3": "0.01, 0.012", "total": "0.022"})
    assert [part.status for part in marking.parts[1:]] == ["incorrect", *["follow-through"] * 2]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"observed": [1] * 101}, "observed"),
        ({"initial": [0, 1], "observed": [3]}, "observed"),
        ({"path": [1, 2]}, "path"),
        ({"path": [1, 2, 3]}, "path"),
        ({"horizon": 1}, "horizon"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, MODEL | change, field)


def test_every_mistake_is_named():
    third = [0.1 * (0.0904 * 0.7 + 0.0342 * 0.4), 0.6 * (0.0904 * 0.3 + 0.0342 * 0.6)]
    wrong = {
        "first-emission-dropped": ("alpha_1", [0.6, 0.4]),
        "initial-dropped": ("alpha_1", [0.5, 0.1]),
        "transposed": ("alpha_2", [0.4 * (0.21 + 0.04 * 0.3), 0.3 * (0.3 * 0.4 + 0.024)]),
        "max-for-sum": ("alpha_2", [0.4 * 0.3 * 0.7, 0.3 * 0.3 * 0.3]),
        "staying-for-moving": ("alpha_2", [0.4 * 0.34 * 0.7, 0.3 * 0.34 * 0.6]),
        "later-emissions-dropped": ("alpha_2", [0.21 + 0.016, 0.09 + 0.024]),
        "one-entry": ("total", third[1]),
        "every-column": ("total", 0.34 + 0.0904 + 0.0342 + sum(third)),
        "first-column-counted": ("forward_cost", 4 * 5),
        "one-product-each": ("forward_cost", 2 * 4),
        "power-reversed": ("path_count", 5**2),
    }
    assert_every_mistake_is_named(FAMILY, (FEVER, wrong))


def test_the_notation_of_the_prompts_is_read():
    assert_forms_are_read(
        FAMILY,
        FEVER,
        ("alpha_2", "α₂(2) = {}, α₁(2) = {}", (0.0342, 0.0904), (0.0904, 0.0342)),
        ("total", "P(V) = {}", [0.0363], [0.0373]),
        ("forward_cost", "{} products", [16], [17]),
        ("path_count", "c^T = {} paths", ["2^5"], ["2^4"]),
    )
