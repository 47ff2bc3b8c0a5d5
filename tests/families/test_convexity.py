import numpy as np
import pytest
from scipy.optimize import bisect

import pencilml
from support.calculus import statuses
from support.families import assert_agrees, assert_refused, assert_rounding_is_fair, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "convexity"
OBJECTIVES = {
    "cubic": lambda a, b, c, t: a * t**3 + b * t**2 + c * t,
    "quartic": lambda a, b, c, t: a * t**4 + b * t**3 + c * t**2,
    "logarithm": lambda a, b, c, t: a * t**2 + b * t + c * np.log(t),
    "reciprocal": lambda a, b, c, t: a * t + b * np.log(t) + c / t,
    "exponential": lambda a, b, c, t: a * np.exp(b * t) + c * t,
}
DERIVATIVES = {
    "cubic": ("3{a}θ² + 2{b}θ + {c}", "6{a}θ + 2{b}"),
    "quartic": ("4{a}θ³ + 3{b}θ² + 2{c}θ", "12{a}θ² + 6{b}θ + 2{c}"),
    "logarithm": ("2{a}θ + {b} + {c}/θ", "2{a} - {c}/θ²"),
    "reciprocal": ("{a} + {b}/θ - {c}/θ²", "-{b}/θ² + 2{c}/θ³"),
    "exponential": ("{a}{b}exp({b}θ) + {c}", "{a}{b}{b}exp({b}θ)"),
}


def crossings(function, grid):
    signs = function(grid) > 0
    return [bisect(function, grid[i], grid[i + 1]) for i in np.flatnonzero(np.diff(signs))]


def numerically(given, r=lambda value: value):
    """The complex step gives J′ to full precision, and central differences of that give J″."""

    def first(t):
        return OBJECTIVES[given.form](*given.coefficients, t + 1e-30j).imag * 1e30

    def second(t):
        return (first(t + 1e-5) - first(t - 1e-5)) / 2e-5

    positive = given.form in ("logarithm", "reciprocal")
    reach = 3 if given.form == "exponential" else 40
    grid = np.arange(0.0137 if positive else 0.0137 - reach, reach, 0.05)
    bends = [round(t, 8) for t in crossings(second, grid)]
    ends = [0 if positive else "-oo", *bends, "oo"]
    convex = [
        f"({ends[i]}, {ends[i + 1]})" for i in range(int(second(grid[0]) < 0), len(bends) + 1, 2)
    ]
    names = {name: f"({value})" for name, value in zip("abc", given.coefficients, strict=True)}
    minima = [round(t, 9) for t in crossings(first, grid) if first(t + 0.01) > 0]
    parts = {
        "derivative": DERIVATIVES[given.form][0].format(**names),
        "second_derivative": DERIVATIVES[given.form][1].format(**names),
        "shape": "D" if bends else "A" if convex else "C",
        "minimisers": ", ".join(str(r(t)) for t in minima) or "none",
    }
    if given.form != "cubic" or given.coefficients[0]:
        parts["convex_region"] = " U ".join(convex) or "none"
    theta = given.start
    for index in range(given.steps):
        parts[f"step_{index + 1}"] = theta = r(theta - r(given.rate * r(first(theta))))
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, numerically, draws=40)
    assert_rounding_is_fair(FAMILY, level, numerically, draws=40)


def objective(form, *coefficients):
    return pencilml.generate(FAMILY, givens={"form": form, "coefficients": coefficients})


@pytest.mark.parametrize(
    ("form", "coefficients", "shape", "minimisers"),
    [
        ("exponential", (1, 1, 0), "A", "{}"),
        ("quartic", (1, 0, 0), "A", "{0}"),
        ("quartic", (1, 0, -2), "D", "{-1, 1}"),
        ("cubic", (1, 0, 0), "D", "{}"),
        ("cubic", (0, 0, 3), "B", "{}"),
        ("exponential", (0, 1, -2), "B", "{}"),
        ("logarithm", (0, 0, 1), "C", "{}"),
        ("reciprocal", (0, 0, 1), "A", "{}"),
        ("logarithm", (1, -4, 2), "D", "{}"),
    ],
)
def test_edge_cases_have_a_key_and_a_solution(form, coefficients, shape, minimisers):
    shown = objective(form, *coefficients).to_dict(solution=True)
    keys = {part["id"]: part["key"] for part in shown["parts"]}
    assert (keys["shape"], keys["minimisers"]) == (shape, minimisers)


def test_a_wrong_derivative_is_followed_through():
    marks = statuses(
        objective("cubic", 1, -6, 9),
        derivative="3θ² - 18θ + 24",
        second_derivative="6θ - 18",
        convex_region="θ > 3",
        minimisers="4",
    )
    assert list(marks.values()) == ["incorrect"] + ["follow-through"] * 3


def test_right_derivatives_do_not_excuse_missing_a_distant_root():
    marks = statuses(
        objective("cubic", 1, -900, 0),
        derivative="3θ² - 1800θ",
        second_derivative="6θ - 1800",
        shape="C",
        convex_region="none",
        minimisers="none",
    )
    assert list(marks.values()) == ["correct"] * 2 + ["incorrect"] * 3


@pytest.mark.parametrize("typed", ["0 < θ < 8", "theta < 8", "(0, 8]"])
def test_the_domain_may_go_without_saying(typed):
    marks = statuses(objective("reciprocal", 0, 1, 4), convex_region=typed)
    assert marks == {"convex_region": "correct"}


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"coefficients": [0, 0, 0]}, "coefficients"),
        ({"form": "exponential", "coefficients": [1, 0, 1]}, "coefficients"),
        ({"start": 1}, "rate"),
        ({"start": 0, "rate": 1}, "start"),
        ({"start": 1, "rate": 1}, "rate"),
        ({"form": "exponential", "start": 900, "rate": 1}, "start"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, {"form": "logarithm", "coefficients": [1, 2, 3]} | change, field)


def test_a_level_point_that_is_no_minimum_is_explained_and_diagnosed():
    problem = pencilml.generate(FAMILY, givens={"form": "quartic", "coefficients": [1, -4, 0]})
    assert problem.mark({"minimisers": "0, 3"}).parts[-1].mistake == "plateau-included"
    assert r"At $\theta = 0$, $J'$ is 0 but" in problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(
    ("typed", "status"),
    [
        ("strictly convex", "correct"),
        ("A. Strictly convex", "correct"),
        ("Convex, but not strictly convex", "incorrect"),
        ("neither", "incorrect"),
        ("convex", "invalid"),
        ("not strictly convex", "invalid"),
    ],
)
def test_the_shape_may_be_typed_in_words(typed, status):
    problem = pencilml.generate(FAMILY, givens={"form": "cubic", "coefficients": [0, 1, 2]})
    assert statuses(problem, shape=typed) == {"shape": status}


def test_every_mistake_is_named():
    flat = {"form": "quartic", "coefficients": [1, -4, 0], "start": 1, "rate": "0.1"}
    of_flat = {
        "factor-lost": ("derivative", "θ³ - 4θ²"),
        "where-rising": ("convex_region", "θ > 3"),
        "plateau-included": ("minimisers", "0, 3"),
        "ascent": ("step_1", 1 + 0.1 * (4 - 12)),
    }
    of_logarithm = {
        "sign-lost": ("second_derivative", "2 - 4/θ²"),
        "signs-reversed": ("shape", "C"),
    }
    assert_every_mistake_is_named(
        FAMILY,
        (flat, of_flat),
        ({"form": "logarithm", "coefficients": [1, 2, -4]}, of_logarithm),
        (
            {"form": "cubic", "coefficients": [1, -6, 9]},
            {"maximum-included": ("minimisers", "1, 3")},
        ),
        ({"form": "quartic", "coefficients": [1, 0, 0]}, {"single-zero": ("shape", "B")}),
    )


def test_the_prompts_notation_is_read():
    assert_forms_are_read(
        FAMILY,
        {"form": "quartic", "coefficients": [1, -4, 0], "start": 1, "rate": "0.1"},
        ("derivative", "J'(θ) = 4θ²(θ - {})", [3], [4]),
        ("derivative", "dJ/dtheta = 4theta^3 - {}theta^2", [12], [4]),
        ("second_derivative", "J''(θ) = 12θ² - {}θ", [24], [4]),
        ("second_derivative", 'J"(theta) = 12theta(theta - {})', [2], [4]),
        ("second_derivative", "J″ = 12θ(θ − {})", [2], [4]),
        ("convex_region", "theta <= 0 or theta >= {}", [2], [4]),
        ("convex_region", "θ ≤ 0, θ ≥ {}", [2], [4]),
        ("convex_region", "(-inf, 0] and [{}, inf)", [2], [4]),
        ("convex_region", "θ ∈ (−∞, 0) ∪ ({}, ∞)", [2], [4]),
        ("minimisers", "θ = {}", [3], [4]),
        ("minimisers", "θ* = {}", [3], [4]),
        ("step_1", "θ₁ = {}", [1.8], [4]),
        ("step_1", "theta_1 = 1 - 0.1*({})", [-8], [4]),
    )


@pytest.mark.parametrize("typed", ["all real θ", "all real numbers", "ℝ", "everywhere", "all θ"])
def test_the_whole_line_may_be_given_in_words(typed):
    problems = objective("exponential", 1, 1, -2), objective("cubic", 1, -6, 9)
    marks = [statuses(problem, convex_region=typed)["convex_region"] for problem in problems]
    assert marks == ["correct", "incorrect"]


@pytest.mark.parametrize("typed", ["θ > 0", "all θ > 0", "everywhere", "the whole domain"])
def test_the_half_line_may_be_given_in_words(typed):
    problems = objective("reciprocal", 1, 0, 4), objective("reciprocal", 0, 1, 4)
    marks = [statuses(problem, convex_region=typed)["convex_region"] for problem in problems]
    assert marks == ["correct", "incorrect"]
