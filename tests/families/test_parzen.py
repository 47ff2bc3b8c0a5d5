from functools import partial

import numpy as np
import pytest

import pencilml
from support import windows
from support.families import assert_agrees, assert_refused, assert_rounding_is_fair, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "parzen"
FACE = {"samples": [[0.4], [0.9]], "width": 0.6, "window": "cube", "x": [0.1]}


def solve(given, estimate=windows.by_scikit_learn):
    density = estimate(given.samples, given.x, given.width, given.window)
    volume = given.width ** len(given.x)
    total = density * len(given.samples) * volume
    parts = {"count": round(total)} if given.window == "cube" else {"window_sum": total}
    if given.window == "cube" and len(given.x) > 1:
        parts["volume"] = volume
    if hasattr(given, "new_sample"):
        samples = np.vstack([given.samples, given.new_sample])
        parts["updated_density"] = estimate(samples, given.x, given.width, given.window)
    return parts | {"density": density}


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, solve, draws=40)
    assert_rounding_is_fair(
        FAMILY, level, lambda given, r: solve(given, partial(windows.by_hand, r=r)), draws=40
    )


def test_a_sample_on_a_face_is_inside_for_the_key_and_for_diagnosis():
    problem = pencilml.generate(FAMILY, givens=FACE)
    assert problem.mark({"density": "5/6"}).parts[-1].status == "correct"
    assert problem.mark({"density": "5/3"}).parts[-1].mistake is not None
    assert problem.graph.floats["count"] == 1


@pytest.mark.parametrize(
    ("change", "density"),
    [
        ({"x": [5], "new_sample": [5]}, "0"),
        ({"samples": [[0] * 6] * 100, "x": [0] * 6, "width": 2}, "1/64"),
        ({"samples": [[0], [1e9]], "x": [0], "width": 1, "window": "gaussian"}, "0.1995"),
        ({"samples": [[30]], "x": [0], "width": 1, "window": "gaussian"}, "1.474e-196"),
    ],
)
def test_degenerate_givens(change, density):
    problem = pencilml.generate(FAMILY, givens=FACE | change)
    assert problem.mark({"density": density}).score == 3
    assert "p_n" in problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"width": 0}, "width"),
        ({"window": "ball"}, "window"),
        ({"x": [0, 0]}, "x"),
        ({"new_sample": [0, 0]}, "new_sample"),
        ({"window": "gaussian", "x": [100]}, "width"),
        ({"samples": [[0]] * 201}, "samples"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, FACE | change, field)


# Three samples are in the square, of which two are in the disc that fits inside it.
SQUARE = {
    "samples": [[1, 1], [1.8, 1.8], [3, 0], [0, 1], [9, 9]],
    "width": 4,
    "window": "cube",
    "x": [0, 0],
    "new_sample": [1, 0],
}


def test_every_mistake_is_named():
    counted = {
        "half-edge": ("count", 4),
        "round-window": ("count", 2),
        "edge-for-volume": ("volume", 4),
        "volume-omitted": ("density", 3 / 5),
        "n-omitted": ("density", 3 / 16),
        "old-n": ("updated_density", 4 / (5 * 16)),
    }
    bumps = {"samples": [[1, 0], [2, 2]], "width": 3, "window": "gaussian", "x": [0, 0]}
    squares = np.array([1, 8])
    total = np.exp(-squares / 18).sum()
    weighed = {
        "not-scaled": ("window_sum", np.exp(-squares / 2).sum() / (2 * np.pi)),
        "width-as-variance": ("window_sum", np.exp(-squares / 6).sum() / (2 * np.pi)),
        "not-normalised": ("window_sum", total),
        "one-dimensional-constant": ("window_sum", total / np.sqrt(2 * np.pi)),
        "power-dropped": ("density", total / (2 * np.pi) / (2 * 3)),
    }
    assert_every_mistake_is_named(FAMILY, (SQUARE, counted), (bumps, weighed))


def test_the_notation_of_the_prompts_is_read():
    assert_forms_are_read(
        FAMILY,
        SQUARE,
        ("count", "{} out of 5", [3], [4]),
        ("count", "{} of the 5 samples", [3], [4]),
        ("volume", "{} units²", [16], [15]),
        ("updated_density", "p_n+1(x) = {}", ["1/24"], ["1/25"]),
        ("updated_density", "pn+1(x) = {}", ["1/24"], ["1/25"]),
    )
