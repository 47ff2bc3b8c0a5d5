from functools import cache

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import pencilml
from support.families import assert_agrees, assert_refused, assert_rounding_is_fair, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "knn-classifier"
TIED = {"samples": [[0.1], [0.3], [0.7], [2]], "labels": [1, 2, 3, 3], "k": 2, "x": [0.4]}


@cache
def by_scikit_learn(samples, labels, k, x):
    model = KNeighborsClassifier(k).fit(samples, labels)
    others = model.kneighbors(n_neighbors=1)[1][:, 0]
    return model.kneighbors([x])[1][0], model.predict_proba([x])[0], others


def solve(given, r=lambda value: value):
    samples, labels = tuple(map(tuple, given.samples)), tuple(given.labels)
    numbers, posteriors, others = by_scikit_learn(samples, labels, given.k, tuple(given.x))
    parts = {
        "neighbours": numbers + 1,
        "posteriors": r(posteriors),
        "decision": f"w{posteriors.argmax() + 1}",
        "nearest_class": f"w{given.labels[numbers[0]]}",
    }
    if hasattr(given, "leave_one_out"):
        parts["leave_one_out_error"] = 1 - r(np.mean(given.labels[others] == given.labels))
        # The bound is met when the other classes share the Bayes error equally.
        posteriors = np.array([1 - given.bayes_error, *[given.bayes_error / 2] * 2])
        parts["error_bound"] = 1 - r(posteriors @ posteriors)
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, solve, draws=40)
    assert_rounding_is_fair(FAMILY, level, solve, draws=40)


def accepted(problem, part, answers):
    return [answer for answer in answers if problem.mark({part: answer}).score]


def test_every_way_of_breaking_a_tie_is_accepted():
    problem = pencilml.generate(FAMILY, givens=TIED)
    assert accepted(problem, "neighbours", ["1, 2", "2, 3", "1, 3"]) == ["1, 2", "2, 3"]
    shares = [".5 .5 0", "0 .5 .5", ".5 0 .5"]
    assert accepted(problem, "posteriors", shares) == shares[:2]
    assert accepted(problem, "decision", ["w1", "w2", "w3"]) == ["w1", "w2", "w3"]
    assert "every outcome" in problem.to_dict(solution=True)["solution"]


def test_a_tie_among_many_samples_is_counted_not_listed():
    givens = {"samples": [[1], [-1]] * 50, "labels": [1] * 10 + [2] * 90, "k": 41, "x": [0]}
    problem = pencilml.generate(FAMILY, givens=givens)
    shares = ["0, 1", "10/41, 31/41", "11/41, 30/41"]
    assert accepted(problem, "posteriors", shares) == shares[:2]
    assert accepted(problem, "decision", ["w1", "w2"]) == ["w2"]
    assert "every outcome" in problem.to_dict(solution=True)["solution"]


def test_ties_in_leaving_one_out():
    givens = {"samples": [0, 1, 2], "labels": [1, 1, 2], "k": 1, "x": 0, "leave_one_out": True}
    problem = pencilml.generate(FAMILY, givens=givens)
    assert accepted(problem, "leave_one_out_error", ["0", "1/3", "2/3", "1"]) == ["1/3", "2/3"]
    assert "Ties allow" in problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"k": 5}, "k"),
        ({"labels": [0, 1, 1, 0]}, "labels"),
        ({"labels": [1, 2]}, "labels"),
        ({"x": [0, 0]}, "x"),
        ({"bayes_error": 0.7}, "bayes_error"),
        ({"samples": [[1]] * 96, "labels": list(range(1, 9)) * 12, "k": 48}, "k"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, TIED | change, field)


# The squared distances are 8, 9, 1, 25, 2, 37 and 98, so samples 1, 3 and 5 vote.
PLANE = {
    "samples": [[2, 2], [3, 0], [1, 0], [0, 5], [1, 1], [-6, 1], [7, 7]],
    "labels": [2, 3, 1, 3, 1, 3, 2],
    "k": 3,
    "x": [0, 0],
    "leave_one_out": True,
    "bayes_error": 0.2,
}


def test_every_mistake_is_named():
    wrong = {
        "city-block": ("neighbours", [2, 3, 5]),
        "first-coordinate": ("neighbours", [3, 4, 5]),
        "divided-by-n": ("posteriors", [2 / 7, 1 / 7, 0]),
        "votes-not-divided": ("posteriors", [2, 1, 0]),
        "all-samples-vote": ("posteriors", [2 / 7, 2 / 7, 3 / 7]),
        "own-neighbour": ("leave_one_out_error", 0),
        "accuracy": ("leave_one_out_error", 3 / 7),  # Samples 3, 5 and 7 are classed rightly.
        "twice-bayes": ("error_bound", 0.4),
        "two-classes": ("error_bound", 2 * 0.2 * 0.8),
    }
    assert_every_mistake_is_named(FAMILY, (PLANE, wrong))


def test_the_notation_of_the_prompts_is_read():
    assert_forms_are_read(
        FAMILY,
        PLANE,
        ("neighbours", "samples 1, 3 and {}", [5], [6]),
        ("leave_one_out_error", "{} out of 7", [4], [5]),
        ("error_bound", "P ≤ {}", [0.34], [0.36]),
        ("error_bound", "at most {}%", [34], [36]),
    )
