import numpy as np
import pytest
from scipy.special import expit, xlogy
from sklearn.neural_network import MLPRegressor

import pencilml
from support.families import (
    assert_agrees,
    assert_keys_agree,
    assert_refused,
    assert_rounding_is_fair,
    levels,
    plain_givens,
)
from support.gradients import numeric_gradient
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "backprop"
NETWORK = {
    "x": [1, 2],
    "target": 1,
    "hidden_weights": [[1, -1], [0.5, 1]],
    "hidden_biases": [0, -1],
    "output_weights": [2, -1],
    "output_bias": 0.5,
    "rate": "0.1",
}


def score_by_scikit_learn(given):
    model = MLPRegressor(activation="relu" if given.activation == "relu" else "logistic")
    model.coefs_ = [given.hidden_weights.T * 1.0, given.output_weights[:, None] * 1.0]
    model.intercepts_ = [given.hidden_biases, np.array([given.output_bias])]
    model.n_layers_, model.out_activation_ = 3, "identity"
    return model.predict([given.x])[0]


def by_finite_differences(given):
    activate = expit if given.activation == "sigmoid" else lambda a: np.maximum(a, 0)
    squared, y, weights = given.loss == "squared", given.target, given.hidden_weights

    def loss(a, v=given.output_weights):
        z = v @ activate(a) + given.output_bias
        return (z - y) ** 2 / 2 if squared else -xlogy(y, expit(z)) - xlogy(1 - y, expit(-z))

    a, z = weights @ given.x + given.hidden_biases, score_by_scikit_learn(given)
    parts = {
        "preactivations": a,
        "hidden": activate(a),
        "output": z if squared else expit(z),
        "loss": loss(a),
        "output_gradient": numeric_gradient(lambda v: loss(a, v), given.output_weights),
        "hidden_deltas": numeric_gradient(loss, a),
        "gradient": numeric_gradient(lambda w: loss(w @ given.x + given.hidden_biases), weights),
    }
    if hasattr(given, "rate"):
        parts["new_weights"] = (weights - given.rate * parts["gradient"]).round(10)
    return parts


def by_every_factor(given, r):
    """The chain rule with nothing cancelled, and the sigmoid's slope from its exponential."""
    a, y = given.hidden_weights @ given.x + given.hidden_biases, given.target
    if given.activation == "relu":
        h, slopes = np.maximum(a, 0), a > 0
    else:
        e = r(np.exp(-a))
        h, slopes = r(1 / r(1 + e)), r(e / r(r(1 + e) ** 2))
    out = r(r(given.output_weights * h).sum() + given.output_bias)
    delta = r(out - y)
    loss = r(delta**2) / 2
    if given.loss != "squared":
        out = r(1 / r(1 + r(np.exp(-out))))
        loss = -np.log(out if y else 1 - out)
        delta = r(r(-1 / out if y else 1 / (1 - out)) * r(out * (1 - out)))
    deltas = r(r(delta * given.output_weights) * slopes)
    gradient = r(np.outer(deltas, given.x))
    parts = {"preactivations": a, "hidden": h, "output": out, "loss": loss}
    parts.update(output_gradient=delta * h, hidden_deltas=deltas, gradient=gradient)
    if hasattr(given, "rate"):
        parts["new_weights"] = given.hidden_weights - r(given.rate * gradient)
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, by_finite_differences, draws=40)
    assert_rounding_is_fair(FAMILY, level, by_every_factor, draws=40)


@pytest.mark.parametrize(
    "change",
    [
        {"hidden_biases": [-9, -9]},
        {"target": -1},
        {"activation": "sigmoid", "loss": "cross-entropy"},
        {"activation": "sigmoid", "hidden_weights": [[0, 0], [0, 0]], "hidden_biases": [0, 0]},
        {"x": 2, "hidden_weights": [["1/3"]], "hidden_biases": 1, "output_weights": 2},
        {
            "x": [1, -1, 2, 0.5],
            "hidden_weights": [[(i * j % 5 - 2) / 4 for i in range(4)] for j in range(4)],
            "hidden_biases": [1, 0, -1, 0.3],
            "output_weights": [1, -2, 0.5, 1],
            "activation": "sigmoid",
        },
    ],
)
def test_supplied_givens(change):
    problem = pencilml.generate(FAMILY, givens=NETWORK | change)
    assert_keys_agree(problem, by_finite_differences(plain_givens(problem)))
    assert "chain rule" in problem.to_dict(solution=True)["solution"]


def test_a_relu_at_exactly_zero_passes_nothing_back():
    on_the_edge = {"hidden_weights": [["0.1", "0.1"], [0.5, 1]], "hidden_biases": ["-0.3", -1]}
    problem = pencilml.generate(FAMILY, givens=NETWORK | on_the_edge)
    assert problem.mark({"hidden_deltas": "0, 2"}).score == 3
    assert problem.mark({"hidden_deltas": "-4, 2"}, partial_credit=False).score == 0


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"x": [1, 2, 3]}, "hidden_weights"),
        ({"hidden_biases": [1]}, "hidden_biases"),
        ({"output_weights": [1, 2, 3]}, "output_weights"),
        ({"loss": "cross-entropy", "target": 2}, "target"),
        ({"loss": "cross-entropy", "output_bias": 99}, "output_weights"),
        ({"activation": "sigmoid", "x": [900, 1]}, "hidden_weights"),
        ({"activation": "swish"}, "activation"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, NETWORK | change, field)


def test_derivatives_may_be_named():
    problem = pencilml.generate(FAMILY, givens=NETWORK)
    answers = ("∂L/∂a2 = 2, ∂L/∂a1 = 0", "∂L/∂a₁=0 ∂L/∂a₂=2", "∂L/∂a2 = 0, ∂L/∂a1 = 2")
    assert [problem.mark({"hidden_deltas": typed}).score for typed in answers] == [3, 3, 0]


def test_every_mistake_is_named():
    # a = (-1, 1.5), h = (0, 1.5) and z = -2.5, so the squared loss has the slope -3.5 there.
    givens = NETWORK | {"output_weights": [3, -2]}
    weights, gradient = np.array(NETWORK["hidden_weights"]), np.array([[0, 0], [7, 14]])
    wrong = {
        "biases-omitted": ("preactivations", [-1, 2.5]),
        "weights-transposed": ("preactivations", [1 + 0.5 * 2, -1 + 2 - 1]),
        "activation-omitted": ("hidden", [-1, 1.5]),
        "output-bias-omitted": ("output", -3),
        "half-omitted": ("loss", 3.5**2),
        "error-reversed": ("output_gradient", [0, 3.5 * 1.5]),
        "two-kept": ("output_gradient", [0, -7 * 1.5]),
        "preactivations-used": ("output_gradient", [3.5, -3.5 * 1.5]),
        "slope-omitted": ("hidden_deltas", [-3.5 * 3, 7]),
        "activation-for-slope": ("hidden_deltas", [0, 7 * 1.5]),
        "output-weights-omitted": ("hidden_deltas", [0, -3.5]),
        "weights-for-inputs": ("gradient", [[0, 0], [7 * 0.5, 7]]),
        "ascent": ("new_weights", weights + gradient / 10),
        "rate-omitted": ("new_weights", weights - gradient),
    }
    p = expit(-2.5)
    classifying = {
        "wrong-class": ("loss", -np.log(1 - p)),
        "output-slope-kept": ("output_gradient", [0, (p - 1) * p * (1 - p) * 1.5]),
    }
    assert_every_mistake_is_named(
        FAMILY, (givens, wrong), (givens | {"loss": "cross-entropy"}, classifying)
    )


def test_the_notation_of_the_prompts_is_read():
    assert_forms_are_read(
        FAMILY,
        NETWORK | {"loss": "cross-entropy"},
        ("output", "ŷ = {}", [0.269], [0.731]),
        ("loss", "L = {} nats", [1.31], [1.89]),
    )
