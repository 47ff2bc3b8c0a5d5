from functools import partial

import numpy as np
import pytest

import pencilml
from support import windows
from support.families import assert_agrees, assert_refused, assert_rounding_is_fair, levels
from support.wrong_answers import assert_every_mistake_is_named

FAMILY = "parzen-classifier"
PAIR = {"samples": [[0], [4]], "labels": [1, 2], "width": 4, "window": "cube", "x": [2]}


def solve(given, estimate=windows.by_scikit_learn):
    priors = getattr(given, "priors", np.bincount(given.labels)[1:])
    groups = [given.samples[given.labels == label] for label in (1, 2)]
    parts = {}
    for prefix in ("", "second_"):
        if width := getattr(given, prefix + "width", None):
            densities = np.array([estimate(own, given.x, width, given.window) for own in groups])
            parts.setdefault("densities", densities)
            parts[prefix + "posteriors"] = densities * priors / (densities @ priors)
            parts[prefix + "decision"] = f"w{(densities * priors).argmax() + 1}"
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, solve, draws=40)
    assert_rounding_is_fair(
        FAMILY, level, lambda given, r: solve(given, partial(windows.by_hand, r=r)), draws=40
    )


@pytest.mark.parametrize("window", ["cube", "gaussian"])
def test_a_tie_is_accepted_either_way(window):
    problem = pencilml.generate(FAMILY, givens=PAIR | {"window": window})
    assert [problem.mark({"decision": label}).score for label in ("w1", "w2")] == [1, 1]
    assert "shared by" in problem.to_dict(solution=True)["solution"]


def test_an_empty_window_has_densities_but_no_posteriors():
    problem = pencilml.generate(FAMILY, givens=PAIR | {"width": 1, "second_width": 5})
    assert [key.id for key in problem.keys] == ["densities", "second_posteriors", "second_decision"]
    assert problem.mark({"densities": "0, 0"}).score == 4
    assert "no posteriors" in problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"labels": [1, 1]}, "labels"),
        ({"labels": [1, 3]}, "labels"),
        ({"labels": [1, 2, 2]}, "labels"),
        ({"priors": [0.2, 0.3, 0.5]}, "priors"),
        ({"window": "gaussian", "second_width": 0.01}, "second_width"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, PAIR | change, field)


def test_every_mistake_is_named():
    # The window holds 2 of the 3 samples of one class, and 1 of the 4 of the other.
    square = {
        "samples": [[0, 1], [1, 1], [2, 0], [1, 0], [0, 2], [7, 7], [8, 0]],
        "labels": [1, 1, 1, 2, 2, 2, 2],
        "width": 3,
        "window": "cube",
        "x": [0, 0],
        "priors": [0.3, 0.7],
    }
    shares = np.array([2 / 3, 1 / 4])
    wrong = {
        "half-edge": ("densities", [3 / 3 / 9, 2 / 4 / 9]),
        "pooled": ("densities", [2 / 7 / 9, 1 / 7 / 9]),
        "volume-omitted": ("densities", shares),
        "edge-for-volume": ("densities", shares / 3),
        "priors-ignored": ("posteriors", shares / shares.sum()),
        "not-normalised": ("posteriors", shares / 9 * [0.3, 0.7]),
    }
    bumps = np.exp(-np.array([1, 9]) / (2 * 4)) / (4 * np.sqrt(2 * np.pi))
    assert_every_mistake_is_named(
        FAMILY,
        (square, wrong),
        (PAIR | {"window": "gaussian", "x": [1]}, {"width-as-variance": ("densities", bumps)}),
    )
