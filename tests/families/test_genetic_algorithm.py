import numpy as np
import pytest
from scipy.stats import binom

from support.families import assert_agrees, assert_refused, assert_solved, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "genetic-algorithm"
POPULATION = {
    "population": [[1, 1, 0, 0], [0, 1, 1, 1], [0, 0, 1, 0]],
    "coefficients": [1, 0, 3],
    "spins": [0.1, 0.8],
    "cuts": [2, 3],
    "flips": [1],
    "rate": 0.1,
}


def by_strings(given):
    has, length = vars(given), given.population.shape[1]
    texts = ["".join(map(str, row)) for row in given.population]
    grid = np.linspace(*has.get("span", (0, 2**length - 1)), 2**length)
    numbers = [int(text, 2) for text in texts]
    fitness = np.polyval(given.coefficients, grid[numbers])
    parts = {"decoded": numbers, "fitness": fitness}
    if "span" in has:
        parts["points"] = grid[numbers]
    if fitness.min() >= 0:
        parts["probabilities"] = fitness / fitness.sum()
    if "rate" in has:
        parts["changed"] = binom.sf(0, length, given.rate)
    if "spins" in has:
        parts["selected"] = 1 + np.searchsorted(
            fitness.cumsum(), given.spins * fitness.sum(), "right"
        )
    elif "parents" not in has:
        return parts
    a, b = (texts[number - 1] for number in parts.get("selected", has.get("parents")))
    for cut in has.get("cuts", ()):
        a, b = a[:cut] + b[cut:], b[:cut] + a[cut:]
    if "mask" in has:
        a, b = ("".join(np.where(given.mask, list(x), list(y))) for x, y in ((a, b), (b, a)))
    parts |= {"child_1": a, "child_2": b}
    if "flips" in has:
        a = parts["mutated"] = f"{int(a, 2) ^ sum(1 << length - f for f in given.flips):0{length}b}"
    return parts | {"new_fitness": np.polyval(given.coefficients, grid[[int(a, 2), int(b, 2)]])}


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree(level):
    assert_agrees(FAMILY, level, by_strings, draws=8)


@pytest.mark.parametrize(
    "givens",
    [
        POPULATION | {"span": [-1, 1]},
        POPULATION | {"spins": None, "parents": [3, 1], "cuts": None, "mask": [1, 0, 0, 1]},
        {"population": [[0, 0], [1, 1]], "coefficients": [-1, 2, 0, 1]},
        POPULATION
        | {"population": [[0, 0, 0, 0], [1, 0, 0, 0]], "coefficients": [1, 0], "spins": [0, 0.5]},
    ],
)
def test_supplied_givens(givens):
    assert_solved(FAMILY, givens, by_strings)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"cuts": [4]}, "cuts"),
        ({"flips": [2, 2]}, "flips"),
        ({"spins": [0.5, 1]}, "spins"),
        ({"coefficients": [-1, 3]}, "spins"),
        ({"cuts": None, "mask": [1, 0]}, "mask"),
        ({"span": [2, 1]}, "span"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, POPULATION | change, field)


def test_the_prompts_notation_is_read():
    assert_forms_are_read(
        FAMILY,
        POPULATION,
        ("child_2", "{}", ["0101"], ["0110"]),
        ("child_2", "C2 = {}", ["0 1 0 1"], ["0 1 1 0"]),
        ("selected", "chromosome {} and chromosome {}", [1, 2], [2, 1]),
    )


def test_every_mistake_is_named():
    wrong = {
        "read-backwards": ("decoded", [3, 14, 4]),
        "ones-counted": ("decoded", [2, 3, 1]),
        "expected-copies": ("probabilities", np.array([147, 52, 7]) * 3 / 206),
        "values-for-fitness": ("probabilities", np.array([12, 7, 2]) / 21),
        "cut-early": ("child_1", "1100"),
        "second-cut-ignored": ("child_1", "1111"),
        "counted-from-right": ("mutated", "1111"),
        "rates-added": ("changed", 0.4),
        "unchanged": ("changed", 0.9**4),
    }
    spanned = {"lower-end-dropped": ("points", [2.4, 1.4, 0.4])}
    assert_every_mistake_is_named(
        FAMILY, (POPULATION, wrong), (POPULATION | {"span": [1, 4]}, spanned)
    )
