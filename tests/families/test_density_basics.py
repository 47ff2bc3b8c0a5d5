import math

import numpy as np
import pytest
from scipy import integrate, stats

import pencilml
from support.families import assert_agrees, assert_refused, assert_rounding_is_fair, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "density-basics"
REGION = {"n": 8, "k": 2, "probability": 0.25, "edge": 2}
SEQUENCES = {
    "1/sqrt(n)": lambda n: n**-0.5,
    "10/sqrt(n)": lambda n: 10 * n**-0.5,
    "sqrt(n)": math.sqrt,
    "n^(-1/3)": lambda n: n ** (-1 / 3),
    "n^(-2/3)": lambda n: n ** (-2 / 3),
    "n^(-3/2)": lambda n: n**-1.5,
    "n^(1/3)": lambda n: n ** (1 / 3),
    "n^(2/3)": lambda n: n ** (2 / 3),
    "ln(n)": math.log,
    "1/ln(n)": lambda n: 1 / math.log(n),
    "ln(n)/n": lambda n: math.log(n) / n,
    "n/ln(n)": lambda n: n / math.log(n),
    "1/(n ln(n))": lambda n: 1 / (n * math.log(n)),
    "1/n": lambda n: 1 / n,
    "1/n^2": lambda n: n**-2,
    "1+1/n": lambda n: 1 + 1 / n,
    "n/2": lambda n: n / 2,
    "n/100": lambda n: n / 100,
    "n-sqrt(n)": lambda n: n - math.sqrt(n),
}


def converging(names, power):
    """The letter of the one rule whose expected count grows while its share of n shrinks."""
    letters = []
    for letter, name in zip("ABCDE", names, strict=True):
        rule = SEQUENCES.get(name, lambda n, name=name: float(name))
        early, late = (rule(n) * n**power for n in (1e10, 1e100))
        if late > 2 * early and late / 1e100 < early / 1e10 / 2:
            letters.append(letter)
    (letter,) = letters
    return letter


def solve(given, r=lambda value: value):
    count, volume = stats.binom(given.n, given.probability), r(given.edge**given.dimensions)
    parts = {
        "expected": count.mean(),
        "chance": r(count.pmf(given.k)),
        "estimate": r(given.k / given.n) / volume,
    }
    if hasattr(given, "variance"):
        parts["estimate_variance"] = r(r(count.std()) / r(given.n * volume)) ** 2
    if hasattr(given, "window"):
        a, b, w = given.window
        area = integrate.quad(lambda u: a - b * abs(u) ** given.window_power, -w, w, points=[0])[0]
        negative = (a - b * np.linspace(0, w) ** given.window_power).min() < -1e-9
        parts.update(
            volume_rule=converging(given.volume_rules, 1),
            count_rule=converging(given.count_rules, 0),
            window_area=r(area),
            window_valid=("AB" if math.isclose(area, 1) else "CD")[int(negative)],
        )
    return parts


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, solve, draws=40)
    assert_rounding_is_fair(FAMILY, level, solve, draws=40)


@pytest.mark.parametrize(
    ("change", "answers"),
    [
        ({"probability": 0, "k": 0, "variance": True}, {"chance": "1", "estimate": "0"}),
        ({"probability": 1}, {"chance": "0"}),
        ({"n": 200, "k": 100, "probability": "1/2"}, {"chance": "0.0563"}),
        ({"window": [2, 0, 0.25]}, {"window_valid": "A"}),
        ({"window": [1.004, 0, 0.5]}, {"window_valid": "C"}),
        ({"window": [-1, -4, 1]}, {"window_area": "2", "window_valid": "D"}),
        ({"count_rules": ["1", "ln(n)", "sqrt(n)"]}, {"count_rule": "C"}),
    ],
)
def test_degenerate_givens(change, answers):
    problem = pencilml.generate(FAMILY, givens=REGION | change)
    assert {part.status for part in problem.mark(answers).parts if part.id in answers} == {
        "correct"
    }
    assert "binomial" in problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"k": 9}, "k"),
        ({"n": 200, "k": 200, "probability": 0.01}, "k"),
        ({"window": [1, 0, 0]}, "window"),
        ({"volume_rules": ["1/n", "0.01"]}, "volume_rules"),
        ({"count_rules": ["n!", "1"]}, "count_rules"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, REGION | change, field)


EVERYTHING = {
    "n": 8,
    "k": 3,
    "probability": 0.25,
    "edge": 3,
    "dimensions": 3,
    "variance": True,
    "volume_rules": ["1/sqrt(n)", "1/n", "0.01"],
    "count_rules": ["25", "sqrt(n)", "n/2"],
    "window": [1, 0.5, 1],
}


def test_every_mistake_is_named():
    wrong = {
        "outside": ("expected", 6),
        "no-coefficient": ("chance", 0.25**3 * 0.75**5),
        "powers-swapped": ("chance", stats.binom.pmf(3, 8, 0.75)),
        "edge-for-volume": ("estimate", 3 / (8 * 3)),
        "volume-omitted": ("estimate", 3 / 8),
        "n-omitted": ("estimate", 3 / 27),
        "scale-not-squared": ("estimate_variance", stats.binom.var(8, 0.25) / (8 * 27)),
        "shrinks-too-fast": ("volume_rule", "B"),
        "grows-too-fast": ("count_rule", "C"),
        "one-half": ("window_area", 0.75),
    }
    assert_every_mistake_is_named(FAMILY, (EVERYTHING, wrong))


def test_the_notation_of_the_prompts_is_read():
    reasons = ["its integral is not one"], ["it is negative somewhere"]
    assert_forms_are_read(
        FAMILY,
        EVERYTHING,
        ("expected", "E[k] = {} samples", [2], [3]),
        ("estimate", "p_n(x) = {}", ["1/72"], ["1/70"]),
        ("window_valid", "It is not valid, only because {}.", *reasons),
    )
