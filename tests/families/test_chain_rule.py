import numpy as np
import pytest
import sympy

from support.families import assert_agrees, assert_refused, assert_solved, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "chain-rule"
UNIT = {
    "x": 3,
    "bias": 1,
    "activation": "square",
    "scale": 2,
    "loss": "squared",
    "target": 5,
    "penalty": 4,
    "weight": -0.5,
}
ACTIVATIONS = {
    "square": "z**2",
    "cube": "z**3",
    "exp": "exp(z)",
    "softplus": "log(1 + exp(z))",
    "sigmoid": "1 / (1 + exp(-z))",
}
LOSSES = {
    "squared": "(p - y)**2",
    "half-squared": "(p - y)**2 / 2",
    "poisson": "p - y * log(p)",
    "cross-entropy": "-y * log(p) - (1 - y) * log(1 - p)",
}


def by_sympy(given):
    has, w = vars(given), sympy.Symbol("w")
    unit = has.get("scale", 1) * sympy.sympify(ACTIVATIONS[given.activation])
    loss = sympy.sympify(LOSSES[given.loss]).subs("y", given.target)
    penalty = has.get("penalty", 0) * w**2
    whole = (loss.subs("p", unit).subs("z", given.x * w + given.bias) + penalty).diff(w)
    formulas = {"loss_slope": loss.diff("p"), "unit_slope": unit.diff("z"), "derivative": whole}
    if "penalty" in has:
        formulas["penalty_slope"] = penalty.diff(w)
    numbers = {"gradient": float(whole.subs(w, given.weight))}
    if "rate" in has:
        v = sympy.Symbol("v")
        scaled = loss.subs("p", v * unit / given.scale).subs(
            "z", given.x * given.weight + given.bias
        )
        numbers["scale_gradient"] = float(scaled.diff(v).subs(v, given.scale))
        numbers["step"] = np.subtract(
            (given.weight, given.scale), given.rate * np.array([*numbers.values()])
        )
    return {name: str(f) for name, f in formulas.items()} | numbers


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree(level):
    assert_agrees(FAMILY, level, by_sympy, draws=4)


@pytest.mark.parametrize(
    "givens",
    [
        UNIT,
        UNIT | {"activation": "sigmoid", "scale": None, "loss": "cross-entropy", "target": 0.3},
        UNIT | {"activation": "exp", "loss": "poisson", "target": 0, "penalty": None},
    ],
)
def test_supplied_givens(givens):
    assert_solved(FAMILY, givens, by_sympy)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"x": 0}, "x"),
        ({"loss": "poisson"}, "loss"),
        ({"loss": "cross-entropy", "activation": "sigmoid"}, "loss"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, UNIT | change, field)


def test_the_prompts_notation_is_read():
    assert_forms_are_read(
        FAMILY,
        UNIT,
        ("loss_slope", "dL/dp = 2p - {}", [10], [9]),
        ("gradient", "dJ/dw = {}", [50], [45]),
    )


def test_every_mistake_is_named():
    outer = "2 (2 (3w + 1)^2 - 5)"
    wrong = {
        "sign-reversed": ("loss_slope", "2 (5 - p)"),
        "two-dropped": ("loss_slope", "p - 5"),
        "scale-dropped": ("unit_slope", "2z"),
        "input-forgotten": ("derivative", f"{outer} * 4 (3w + 1) + 8w"),
        "activation-skipped": ("derivative", f"{outer} * 6 + 8w"),
        "penalty-forgotten": ("derivative", f"{outer} * 12 (3w + 1)"),
    }
    stepped = {
        "prediction-for-activation": ("scale_gradient", -4.5),
        "ascent": ("step", [4.5, 1.775]),
    }
    assert_every_mistake_is_named(FAMILY, (UNIT, wrong), (UNIT | {"rate": 0.1}, stepped))
