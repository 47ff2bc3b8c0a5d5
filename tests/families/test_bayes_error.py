import numpy as np
import pytest
from scipy import optimize, stats

import pencilml
from support.families import assert_agrees, assert_refused, levels
from support.phi import assert_either_phi_is_fair, assert_either_phi_is_right
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "bayes-error"
BOXES = {"priors": [0.5, 0.5], "shape": "uniform", "parameters": [[0, 4], [3, 5]], "x": 3.5}
TRIANGLES = {"shape": "triangular", "parameters": [[3, 5, 9], [0, 1, 4]]}
BELLS = {"shape": "gaussian", "parameters": [[0, 2], [3, 2]]}


def scipy_family(given):
    """A SciPy distribution, and its arguments with an entry per class."""
    first, *middle, last = given.parameters.T
    if given.shape == "gaussian":
        return stats.norm, (first, np.sqrt(last))
    if given.shape == "uniform":
        return stats.uniform, (first, last - first)
    return stats.triang, ((middle[0] - first) / (last - first), first, last - first)


def four_figure_phi(z):
    return round(stats.norm.cdf(round(z, 3)), 4)


def by_scipy(given, phi=four_figure_phi, r=None):
    figures, r = (".3g", r) if r else (".15g", lambda value: value)
    shape, arguments = scipy_family(given)
    priors, (lows, highs) = given.priors, shape.support(*arguments)
    left, right = np.argsort(given.parameters[:, 0])
    if given.shape == "gaussian":
        x0 = optimize.brentq(
            lambda x: np.diff(np.log(priors) - ((x - arguments[0]) / arguments[1]) ** 2 / 2)[0],
            -50,
            50,
        )
        below = [phi(z) for z in r((r(x0) - arguments[0]) / arguments[1])]
    else:
        # Both products are straight lines in the overlap, so two points fix their difference.
        xs = np.linspace(lows[right], highs[left], 4)[1:3]
        gaps = np.diff(priors * shape.pdf(xs[:, None], *arguments))[:, 0] * (right - left)
        if given.shape == "uniform":
            x0 = lows[right] if gaps[0] > 0 else highs[left]
        else:
            x0 = np.roots(np.polyfit(xs, gaps, 1))[0]
        below = r(shape.cdf(r(x0), *arguments))
    products = r(priors * r(shape.pdf(given.x, *arguments)))
    posteriors = r(products / r(products.sum()))
    ends = (lows[0], x0) if left == 0 else (x0, highs[0])
    return {
        "prior_decision": f"w{priors.argmax() + 1}",
        "prior_error": priors.min(),
        "posteriors": posteriors,
        "conditional_error": 1 - posteriors.max(),
        "region": f"({ends[0]:{figures}}, {ends[1]:{figures}})",
        "error": priors[left] * (1 - below[left]) + priors[right] * below[right],
    }


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_either_phi_is_fair(level):
    assert_agrees(FAMILY, level, by_scipy, draws=40)
    assert_either_phi_is_fair(FAMILY, level, by_scipy, draws=20)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"x": 1},
        TRIANGLES,
        TRIANGLES | {"x": 8},
        BELLS | {"x": 1.5},
        BELLS | {"priors": [0.95, 0.05], "x": 3},
    ],
)
def test_supplied_givens(change):
    problem = pencilml.generate(FAMILY, givens=BOXES | change)
    assert_either_phi_is_right(problem, by_scipy)
    assert "x_0" in problem.to_dict(solution=True)["solution"]


@pytest.mark.parametrize(("typed", "score"), [("0 <= x < 3", 3), ("x < 3", 3), ("x < 4", 0)])
def test_a_region_may_include_values_that_never_occur(typed, score):
    assert pencilml.generate(FAMILY, givens=BOXES).mark({"region": typed}).score == score


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"priors": [1, 0]}, "priors"),
        ({"priors": ["2/3", "1/3"]}, "priors"),
        ({"parameters": [[0, 4], [1, 2]]}, "parameters"),
        ({"parameters": [[0, 1], [2, 3]]}, "parameters"),
        ({"parameters": [[4, 0], [3, 5]]}, "parameters"),
        ({"shape": "triangular"}, "parameters"),
        (TRIANGLES | {"parameters": [[0, 2, 4], [1, 3, 5]]}, "parameters"),
        (BELLS | {"parameters": [[0, 1], [3, 2]]}, "parameters"),
        (BELLS | {"parameters": [[0, 1], [30, 1]]}, "parameters"),
        (BELLS | {"x": 1000}, "x"),
        ({"x": 9}, "x"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, BOXES | change, field)


def test_an_exact_phi_is_right_at_a_tight_tolerance():
    problem = pencilml.generate(FAMILY, givens=BOXES | BELLS).narrowed(None, 0.0001)
    assert problem.mark({"error": f"{stats.norm.sf(1.5 / np.sqrt(2)):.7g}"}).score == 4


@pytest.mark.parametrize(("typed", "score"), [("x < 1003", 3), ("x < 1004", 0)])
def test_far_from_zero_the_wrong_end_of_the_overlap_does_not_pass(typed, score):
    far = {"parameters": [[1000, 1004], [1003, 1005]], "x": 1003.5}
    assert pencilml.generate(FAMILY, givens=BOXES | far).mark({"region": typed}).score == score


def test_every_mistake_is_named():
    boxes = {
        "equal-heights": ("posteriors", [0.6, 0.4]),
        "prior-ignored": ("posteriors", [0.25 / 0.75, 0.5 / 0.75]),
        "chance-of-success": ("conditional_error", 0.2 / (0.15 + 0.2)),
        "wrong-side": ("region", "3 < x < 5"),
    }
    x0 = 1.5 + 2 / 3 * np.log(0.7 / 0.3)
    misses = stats.norm.sf(x0, 0, 2**0.5), stats.norm.cdf(x0, 3, 2**0.5)
    bells = {
        "densities-compared": ("region", "x < 1.5"),
        "priors-swapped": ("region", f"x < {3 - x0}"),
        "unweighted": ("error", sum(misses)),
        "one-class-only": ("error", 0.7 * misses[0]),
    }
    assert_every_mistake_is_named(
        FAMILY,
        (BOXES | {"priors": [0.6, 0.4]}, boxes),
        (BOXES | BELLS | {"priors": [0.7, 0.3]}, bells),
    )


def test_the_prompts_notation_is_read():
    thirds = ["2/3", "1/3"], ["1/3", "2/3"]
    assert_forms_are_read(
        FAMILY,
        BOXES | {"story": "sonar"},
        ("posteriors", "P(rock | x = 3.5) = {}, P(mine | x = 3.5) = {}", *thirds),
        ("region", "all x {} 3", "<", ">"),
        ("region", "for all x in (0, {})", [3], [4]),
        ("error", "P(error) = {}", ["1/8"], ["1/4"]),
    )
