import re
from itertools import count, product

import numpy as np
import pytest

from support.families import assert_agrees, assert_refused, assert_solved, drawn, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "bias-variance"
KINDS = ["poor", "scattered", "accurate", "biased"]
MODEL = {"truth": 4, "noise": 1.5, "predictions": [3, 5, 6, 10]}
PICTURED = MODEL | {"pictured": KINDS, "sought": "biased"}
ESTIMATOR = {
    "truth": 15,
    "noise": 20,
    "weights": [0.2, 0.3, 0.3],
    "offset": 1,
    "copies": 4,
    "correlation": 0.25,
    "target": 1.8,
    "rescaled": True,
    "rivals": [[0.7, 0.2, 0.1, 0], [0.5, 0.5, 0, 1], [0.5, 0.5, 0.5, 0]],
}


def over_every_outcome(given):
    """Noise is ±σ with equal chances, which has the stated mean and variance."""
    has, noise = vars(given), np.sqrt(given.noise) * np.array([-1, 1])
    if "predictions" in has:
        values, aims = given.predictions, given.truth + noise
    else:
        samples = np.array(list(product(given.truth + noise, repeat=len(given.weights))))
        values, aims = samples @ given.weights + has.get("offset", 0), np.array([given.truth])
    risk = (np.subtract.outer(values, aims) ** 2).mean()
    parts = {"expected": values.mean(), "bias": (values - given.truth).mean()}
    parts |= {"variance": values.var(), "risk": risk}

    def of_average(copies):
        return values.var() * np.where(np.eye(copies), 1, has.get("correlation", 0)).mean()

    if "copies" in has:
        parts["averaged_risk"] = risk - values.var() + of_average(given.copies)
    if "target" in has:
        parts["copies_needed"] = next(m for m in count(1) if of_average(m) <= given.target + 1e-12)
    if "rescaled" in has:
        aim = np.full(len(values), given.truth)
        parts["best_scale"] = np.linalg.lstsq(values[:, None], aim, rcond=None)[0][0]
    if "rivals" in has:
        fair = [all(np.isclose(r @ [m, m, m, 1], m) for m in (0, 1)) for r in given.rivals]
        parts["unbiased"] = ", ".join("ABCDEF"[i] for i in np.flatnonzero(fair))
    if "sought" in has:
        parts["method"] = "ABCD"[list(given.pictured).index(given.sought)]
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree(level):
    assert_agrees(FAMILY, level, over_every_outcome, draws=15)


@pytest.mark.parametrize(
    "givens",
    [
        ESTIMATOR,
        ESTIMATOR | {"truth": -3, "weights": ["1/3", "-1/3", 0], "offset": None, "target": 50},
        MODEL | {"copies": 5, "target": 1.3},
    ],
)
def test_supplied_givens(givens):
    assert_solved(FAMILY, givens, over_every_outcome)


def test_the_plotted_errors_bear_out_the_key():
    for seed in range(6):
        problem = drawn(FAMILY, "easy", seed)
        alt = problem.view.figures["clouds"].alt
        assert not re.search("bias|varia", alt)
        errors = np.array(re.findall(r"-?\d+\.\d", alt), dtype=float).reshape(4, 6)
        looks = [(abs(own.mean()) > 2, own.std() > 1) for own in errors]
        prompt = problem.view.questions[-1].prompt
        wanted = ("high bias" in prompt, "high variance" in prompt)
        assert problem.keys[-1].texts == ("ABCD"[looks.index(wanted)],)


@pytest.mark.parametrize(
    ("givens", "field"),
    [
        (MODEL | {"weights": [1]}, "predictions"),
        (MODEL | {"offset": 1}, "offset"),
        (MODEL | {"pictured": KINDS}, "sought"),
        (ESTIMATOR | {"target": 1.1}, "target"),
        (ESTIMATOR | {"rivals": [[1, 0], [1, 1]]}, "rivals"),
    ],
)
def test_bad_givens_name_their_field(givens, field):
    assert_refused(FAMILY, givens, field)


def test_the_prompts_notation_is_read():
    assert_forms_are_read(
        FAMILY,
        ESTIMATOR,
        ("expected", r"E[\hat{{\mu}}] = {}", [13], [14]),
        ("expected", "E[μ̂] = {}", [13], [14]),
        ("bias", "bias = {}", [-2], [4]),
        ("variance", "Var(mu_hat) = {}", [4.4], [4]),
        ("risk", "MSE = {}", [8.4], [8]),
        ("copies_needed", "M ≥ {}", [5], [6]),
        ("copies_needed", "{} estimates", [5], [6]),
        ("best_scale", "a = {}/173.4", [195], [150]),
    )


def test_every_mistake_is_named():
    predicted = {
        "bias-reversed": ("bias", -2),
        "sample-variance": ("variance", (9 + 1 + 0 + 16) / 3),
        "about-the-truth": ("variance", (1 + 1 + 4 + 36) / 4),
        "bias-not-squared": ("risk", 2 + 6.5 + 1.5),
        "noise-left-out": ("risk", 4 + 6.5),
        "terms-swapped": ("method", "B"),
    }
    estimated = {
        "constant-dropped": ("expected", 12),
        "weights-not-squared": ("variance", 16),
        "sum-squared": ("variance", 12.8),
        "noise-added": ("risk", 4 + 4.4 + 20),
        "correlation-ignored": ("averaged_risk", 4 + 1.1),
        "nothing-gained": ("averaged_risk", 4 + 4.4),
        "bias-averaged-away": ("averaged_risk", 1 + 1.1 + 3.3 / 4),
        "rounded-down": ("copies_needed", 4),
        "bias-removed": ("best_scale", 15 / 13),
        "constant-overlooked": ("unbiased", "A, B"),
    }
    assert_every_mistake_is_named(FAMILY, (PICTURED, predicted), (ESTIMATOR, estimated))
