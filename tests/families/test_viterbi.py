from itertools import product

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

import pencilml
from support.families import (
    assert_agrees,
    assert_refused,
    assert_rounding_is_fair,
    assert_solved,
    levels,
)
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "viterbi"
FEVER = {
    "initial": [0.6, 0.4],
    "transition": [[0.7, 0.3], [0.4, 0.6]],
    "emission": [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]],
    "observed": [1, 2, 3],
}
EVEN = {"initial": [0.5, 0.5], "transition": [[0.5, 0.5]] * 2, "emission": [[0.5, 0.5]] * 2}


def joint(given, path):
    path, seen = np.array(path), given.observed[: len(path)] - 1
    moves = given.transition[path[:-1], path[1:]]
    return given.initial[path[0]] * moves.prod() * given.emission[path, seen].prod()


def by_hmmlearn_and_brute_force(given):
    count = len(given.initial)
    model = CategoricalHMM(count, n_features=given.emission.shape[1])
    model.startprob_, model.transmat_ = given.initial, given.transition
    model.emissionprob_ = given.emission
    log_best, path = model.decode(given.observed[:, None] - 1)
    parts = {"best_path": [f"s{j + 1}" for j in path], "best_probability": np.exp(log_best)}
    for t in range(len(path)):
        starts = list(product(range(count), repeat=t))
        parts[f"delta_{t + 1}"] = [max(joint(given, (*s, j)) for s in starts) for j in range(count)]
    if hasattr(given, "path"):
        parts["path_probability"] = joint(given, given.path - 1)
    return parts


def by_rounding_every_product(given, r):
    first, *later = given.emission.T[given.observed - 1]
    columns, paths = [r(given.initial * first)], [[j] for j in range(len(first))]
    for emitted in later:
        ways = r(r(columns[-1][:, None] * given.transition) * emitted)
        paths = [[*paths[i], j] for j, i in enumerate(ways.argmax(axis=0))]
        columns.append(ways.max(axis=0))
    parts = {f"delta_{t}": column for t, column in enumerate(columns, start=1)}
    if hasattr(given, "path"):
        parts["path_probability"] = r(joint(given, given.path - 1))
    best = [f"s{j + 1}" for j in paths[columns[-1].argmax()]]
    return parts | {"best_path": best, "best_probability": columns[-1].max()}


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, by_hmmlearn_and_brute_force, draws=40)
    assert_rounding_is_fair(FAMILY, level, by_rounding_every_product, draws=40)


@pytest.mark.parametrize(
    "change",
    [
        {"observed": [2]},
        {"path": [1, 1, 2]},
        {"initial": [0, 1], "transition": [[0, 1], [1, 0]], "path": [1, 1, 1]},
        {"emission": [[1, 0, 0], [0, 0.5, 0.5]]},
        EVEN | {"observed": [1, 2, 2]},
    ],
)
def test_extreme_givens_are_solved_in_full(change):
    assert_solved(FAMILY, FEVER | change, by_hmmlearn_and_brute_force)


def test_every_tied_path_is_accepted_and_no_other():
    givens = EVEN | {"emission": [[0.5, 0.5, 0], [0.5, 0.25, 0.25]], "observed": [1, 2, 1]}
    problem = pencilml.generate(FAMILY, givens=givens)
    for path in product(("s1", "s2"), repeat=3):
        assert bool(problem.mark({"best_path": " ".join(path)}).score) == (path[1] == "s1")


def test_a_long_sequence_is_solved():
    problem = pencilml.generate(FAMILY, givens=FEVER | {"observed": [1] * 30 + [3] * 30})
    assert problem.mark({"best_path": "s1 " * 30 + "s2 " * 30}).score == 2


def test_a_path_follows_from_wrong_columns():
    problem = pencilml.generate(FAMILY, givens=FEVER)
    answers = {"delta_3": "0.02, 0.01", "best_path": "s1 s1 s1", "best_probability": "0.02"}
    answers["delta_1"] = problem.keys[0].texts[0]
    assert [part.status for part in problem.mark(answers).parts[-2:]] == ["follow-through"] * 2


@pytest.mark.parametrize(
    ("change", "field"),
    [
        (EVEN | {"observed": [1] * 60}, "observed"),
        ({"observed": [1] * 101}, "observed"),
        ({"path": [1, 2]}, "path"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, FEVER | change, field)


def test_every_mistake_is_named():
    wrong = {
        "first-emission-dropped": ("delta_1", [0.6, 0.4]),
        "initial-dropped": ("delta_1", [0.5, 0.1]),
        "transposed": ("delta_2", [0.4 * 0.3 * 0.7, 0.3 * 0.3 * 0.4]),
        "sum-for-max": ("delta_2", [0.4 * (0.21 + 0.016), 0.3 * (0.09 + 0.024)]),
        "not-reversed": ("best_path", "s2 s1 s1"),
        "last-column-added": ("best_probability", 0.084 * (0.7 * 0.1 + 0.3 * 0.6)),
        "emissions-dropped": ("path_probability", 0.6 * 0.3 * 0.6),
    }
    sticky = {
        "transition": [[0.9, 0.1], [0.4, 0.6]],
        "emission": [[0.5, 0.4, 0.1], [0.5, 0.1, 0.4]],
        "observed": [1, 3, 2],
    }
    # Its columns are (0.3, 0.2), (0.027, 0.048) and (0.00972, 0.00288).
    hasty = {
        "leader-extended": ("delta_2", [0.3 * 0.9 * 0.1, 0.3 * 0.1 * 0.4]),
        "best-state-per-column": ("best_path", "s1 s2 s1"),
    }
    assert_every_mistake_is_named(
        FAMILY, (FEVER | {"path": [1, 2, 2]}, wrong), (FEVER | sticky, hasty)
    )


def test_the_notation_of_the_prompts_is_read():
    assert_forms_are_read(
        FAMILY,
        FEVER | {"path": [1, 2, 2]},
        ("delta_2", "δ2(2) = {}, δ1(2) = {}", (0.027, 0.084), (0.084, 0.027)),
        ("path_probability", "P(V, q′) = {}", [0.00972], [0.01512]),
    )
