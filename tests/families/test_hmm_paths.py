import itertools
from fractions import Fraction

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

FAMILY = "hmm-paths"
FEVER = {
    "initial": [0.6, 0.4],
    "transition": [[0.7, 0.3], [0.4, 0.6]],
    "emission": [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]],
    "observed": [1, 2, 3],
}
FAIR = {"initial": [0.5, 0.5], "transition": [[0.5, 0.5]] * 2, "emission": [[0.5, 0.5]] * 2}


def named(path):
    return " ".join(f"s{state + 1}" for state in path)


def path_factors(given, path):
    moves = given.transition[path[:-1], path[1:]]
    return [given.initial[path[0]], *moves, *given.emission[path, given.observed - 1]]


def by_hmmlearn(given):
    count, seen = len(given.initial), given.observed[:, None] - 1
    model = CategoricalHMM(count, n_features=given.emission.shape[1])
    model.startprob_, model.transmat_ = given.initial, given.transition
    model.emissionprob_ = given.emission
    log_total, posteriors = model.score_samples(seen)
    log_best, best = model.decode(seen)
    parts = {
        "path_count": len(list(itertools.product(range(count), repeat=len(seen)))),
        "total": np.exp(log_total),
        "best_path": named(best),
        "best_posterior": np.exp(log_best - log_total),
    }
    if hasattr(given, "path"):
        parts["path_probability"] = np.prod(path_factors(given, given.path - 1))
    if hasattr(given, "step"):
        parts["state_posteriors"] = posteriors[given.step - 1]
    return parts


def by_backward_pass(given, r):
    """Backward variables and Viterbi scores, with no list of paths."""
    first, second, third = given.emission.T[given.observed - 1]
    beta = r(r(given.transition * third).sum(axis=1))
    start = r(given.initial * first)
    middle = r(r(r(start @ given.transition) * second) * beta)
    total = r(middle.sum())
    into_second = r(start[:, None] * given.transition * second)
    into_third = r(into_second.max(axis=0)[:, None] * given.transition * third)
    j, k = np.unravel_index(into_third.argmax(), into_third.shape)
    parts = {
        "path_count": len(start) ** 3,
        "path_probability": r(np.prod(path_factors(given, given.path - 1))),
        "total": total,
        "best_path": named([into_second[:, j].argmax(), j, k]),
        "best_posterior": into_third.max() / total,
    }
    return parts | ({"state_posteriors": middle / total} if hasattr(given, "step") else {})


def table_rows(problem):
    lines = problem.to_dict(solution=True)["solution"].splitlines()
    return [line.strip("| ").split(" | ") for line in lines if line.startswith("| $s_")]


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, by_hmmlearn, draws=100)
    assert_rounding_is_fair(FAMILY, level, by_backward_pass, draws=100)


def test_the_solution_lists_all_27_paths_with_their_factors():
    problem = drawn(FAMILY, "standard", 0)
    rows = table_rows(problem)
    assert len({row[0] for row in rows}) == len(rows) == 27
    for _, *steps, joint in rows:
        factors = [Fraction(f) for step in steps for f in step.strip("$").split(r" \cdot ")]
        assert len(factors) == 6
        assert np.prod(factors) == Fraction(joint.strip("$"))


@pytest.mark.parametrize(
    "change",
    [
        {"observed": [2], "path": [2], "step": 1},
        {"observed": [1, 2, 3, 3, 1] * 2, "path": [1, 2] * 5, "step": 7},
        {"initial": [1, 0], "transition": [[0, 1], [1, 0]], "path": [2, 2, 2], "step": 2},
    ],
)
def test_extreme_givens_are_solved_in_full(change):
    problem = pencilml.generate(FAMILY, givens=FEVER | change)
    assert_keys_agree(problem, by_hmmlearn(plain_givens(problem)))
    assert len(table_rows(problem)) == 2 ** len(problem.givens["observed"])


def test_every_tied_path_is_accepted():
    problem = pencilml.generate(FAMILY, givens=FAIR | {"observed": [1, 2, 1]})
    for path in itertools.product(range(2), repeat=3):
        assert problem.mark({"best_path": named(path), "best_posterior": "1/8"}).score == 4
    assert "shared by 8 paths" in problem.to_dict(solution=True)["solution"]


def test_a_wrong_term_is_carried_into_the_total():
    problem = pencilml.generate(FAMILY, givens=FEVER | {"path": [1, 1, 1]})
    marking = problem.mark({"path_probability": "0.00788", "total": "0.03828"})
    assert marking.parts[2].status == "follow-through"


def test_an_impossible_path_and_a_posterior_of_0_earn_nothing():
    problem = pencilml.generate(FAMILY, givens=FEVER | {"initial": [1, 0]})
    assert problem.mark({"best_path": "s2 s2 s2", "best_posterior": "0"}).score == 0


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"initial": [0.5, 0.6]}, "initial"),
        ({"transition": [[0.7, 0.4], [0.3, 0.6]]}, "transition"),
        ({"transition": [[0.5, 0.25, 0.25]] * 2}, "transition"),
        ({"emission": [[0.5, 0.25, 0.25]] * 3}, "emission"),
        ({"emission": [[0.5, 0.5, 0]] * 2}, "observed"),
        ({"observed": [1, 4]}, "observed"),
        ({"observed": [0, 1]}, "observed"),
        ({"observed": [1] * 11}, "observed"),
        ({"path": [1, 2]}, "path"),
        ({"path": [1, 2, 3]}, "path"),
        ({"step": 4}, "step"),
        ({"emission": [[0.25] * 4] * 2, "story": "robot"}, "story"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, FEVER | change, field)


def test_every_mistake_is_named():
    later = 0.3 * 0.3 * 0.6 * 0.6
    second = np.array([0.0904, 0.0342])
    wrong = {
        "states-times-steps": ("path_count", 2 * 3),
        "power-reversed": ("path_count", 3**2),
        "transposed": ("path_probability", 0.6 * 0.5 * 0.4 * 0.3 * 0.6 * 0.6),
        "first-emission-dropped": ("path_probability", 0.6 * later),
        "initial-dropped": ("path_probability", 0.5 * later),
        "max-for-sum": ("total", 0.3 * 0.28 * 0.18),
        "not-normalised": ("best_posterior", 0.3 * 0.28 * 0.18),
        "later-observations-ignored": ("state_posteriors", second / second.sum()),
        "states-not-normalised": ("state_posteriors", second * [0.07 + 0.18, 0.04 + 0.36]),
    }
    sticky = {
        "transition": [[0.9, 0.1], [0.4, 0.6]],
        "emission": [[0.5, 0.4, 0.1], [0.5, 0.1, 0.4]],
        "observed": [1, 3, 2],
    }
    # Its forward columns are (0.3, 0.2), (0.035, 0.06) and (0.0222, 0.00395).
    assert_every_mistake_is_named(
        FAMILY,
        (FEVER | {"path": [1, 2, 2], "step": 2}, wrong),
        (FEVER | sticky, {"best-state-per-step": ("best_path", "s1 s2 s1")}),
    )


def test_the_notation_of_the_prompts_is_read():
    assert_forms_are_read(
        FAMILY,
        FEVER | {"step": 2},
        ("path_count", "{} possible paths", [8], [7]),
        ("best_path", "q* = s{} → s{} → s{}", (1, 1, 2), (2, 1, 1)),
        ("best_path", "q3 = s{}, q2 = s{}, q1 = s{}", (2, 1, 1), (1, 1, 2)),
        ("best_posterior", "P(q* | V) = {}", [0.417], [0.317]),
        ("state_posteriors", "P(q2=s2|V) = {}, P(q2=s1|V) = {}", (0.377, 0.623), (0.623, 0.377)),
    )
