import math

import numpy as np
import pytest
from scipy import stats

import pencilml
from support import mixtures
from support.families import assert_agrees, assert_refused, assert_rounding_is_fair, levels
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "em-step"
START = {"samples": [0, 1, 3], "means": [0, 2], "variances": [1, 1], "weights": [0.5, 0.5]}


def as_points(given):
    spreads = given.variances[:, None, None]
    return given.samples[:, None], given.weights, given.means[:, None], spreads


def parts(given, shares, weights, means, covariances, log_likelihood):
    means, variances = means.ravel(), covariances.ravel()
    logs = np.log(weights) + stats.norm.logpdf(given.samples[:, None], means, variances**0.5)
    extras = {"q": (shares * logs).sum(), "log_likelihood": log_likelihood}
    return {
        "responsibilities": shares,
        "new_weights": weights,
        "new_means": means,
        "new_variances": variances,
        **(extras if hasattr(given, "objective") else {}),
    }


def by_scikit_learn(given):
    shares, log_likelihood, new = mixtures.by_scikit_learn(*as_points(given))
    return parts(given, shares, new.weights_, new.means_, new.covariances_, log_likelihood)


def by_hand(given, r):
    joints, *results = mixtures.by_hand(*as_points(given), r)
    return parts(given, *results, r(np.log(r(joints.sum(axis=1)))).sum())


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, by_scikit_learn, draws=40)
    assert_rounding_is_fair(FAMILY, level, by_hand, draws=40)


def values(**change):
    shown = pencilml.generate(FAMILY, givens=START | change).to_dict(solution=True)
    return {part["id"]: part["value"] for part in shown["parts"]}


def test_the_narrower_component_takes_two_thirds():
    givens = START | {"samples": [0], "means": [0, 0], "variances": [1, 4]}
    problem = pencilml.generate(FAMILY, givens=givens)
    assert problem.keys[0].texts == ("[[2/3, 1/3]]",)
    assert problem.mark({"responsibilities": "1/3, 2/3"}).parts[0].mistake == "normaliser-inverted"


def test_data_far_from_every_mean_do_not_underflow():
    keys = values(samples=[100, 101], means=[0, 5], objective="log-likelihood")
    assert keys["responsibilities"][0] == pytest.approx([math.exp(-487.5), 1], rel=1e-9, abs=0)
    share = 1 / (1 + math.exp(5))
    assert keys["new_means"] == pytest.approx([100 + share, 100.5])
    assert keys["new_variances"] == pytest.approx([share * (1 - share), 0.25])
    expected = 2 * math.log(0.5) + stats.norm.logpdf([95, 96]).sum()
    assert keys["log_likelihood"] == pytest.approx(expected)


def test_a_variance_far_below_the_last_digit_of_its_mean_is_kept():
    keys = values(samples=["1/3", "61/3"], means=["1/3", "61/3"])
    assert keys["new_variances"] == pytest.approx([400 * math.exp(-200)] * 2, rel=1e-9, abs=0)


def test_a_responsibility_too_small_to_type_is_0():
    keys = values(samples=[-1, 1, 1e9], means=[0, 1e9])
    assert keys["responsibilities"] == [[1, 0], [1, 0], [0, 1]]
    assert keys["new_variances"] == [1, 0]


def test_a_mean_that_is_0_by_symmetry_is_exactly_0():
    keys = values(samples=[-3, -0.7, 0.7, 3, -1.1, 1.1], means=[0, 0], variances=[1, 3])
    assert keys["new_means"] == [0, 0]


def test_the_largest_givens_have_a_solution():
    many = {
        "means": [0, 90, 200, 310, 450],
        "variances": [500, 600, 700, 800, 900],
        "weights": [0.2] * 5,
    }
    keys = values(samples=list(range(0, 480, 30)), objective="Q", **many)
    assert np.dot(keys["new_weights"], keys["new_means"]) == pytest.approx(225)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"weights": [0, 1]}, "weights"),
        ({"means": [0, 1, 2]}, "means"),
        ({"variances": [1, 0]}, "variances"),
        ({"samples": [1] * 41}, "samples"),
        ({"means": [0, 1000]}, "means"),
        ({"samples": [2, 2], "objective": "Q"}, "objective"),
        ({"samples": [2, 2], "objective": "both"}, "objective"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, START | change, field)


def test_every_mistake_is_named():
    x, weights, means, spreads = (
        np.array([[0], [1], [4]]),
        np.array([0.3, 0.7]),
        [0, 3],
        np.array([1, 2]),
    )
    bells = np.exp(-(((x - means) / spreads) ** 2) / 2)
    joints = weights * stats.norm.pdf(x, means, spreads)
    r = mixtures.by_row(joints)
    counts = r.sum(axis=0)
    centres = (r * x).sum(axis=0) / counts
    squares = (r * (x - centres) ** 2).sum(axis=0)
    logs = stats.norm.logpdf(x, centres, np.sqrt(squares / counts))
    constant = 1.5 * math.log(2 * math.pi)
    wrong = mixtures.wrong_first_steps(weights, bells, spreads) | {
        "means-divided-by-n": ("new_means", (r * x).sum(axis=0) / 3),
        "hard-assignment": ("new_means", [0, (1 + 4) / 2]),
        "old-means": ("new_variances", (r * (x - means) ** 2).sum(axis=0) / counts),
        "variances-divided-by-n": ("new_variances", squares / 3),
        "two-pi-left-out": ("log_likelihood", np.log(joints.sum(axis=1)).sum() + constant),
        "log-weights-left-out": ("q", (r * logs).sum()),
        "constant-left-out": ("q", (r * (logs + np.log(counts / 3))).sum() + constant),
    }
    givens = {"samples": x.ravel(), "means": means, "variances": spreads**2, "weights": weights}
    assert_every_mistake_is_named(FAMILY, (givens | {"objective": "both"}, wrong))


@pytest.mark.parametrize(
    ("objective", "asked"),
    [("Q", ["q"]), ("log-likelihood", ["log_likelihood"]), ("both", ["log_likelihood", "q"])],
)
def test_the_objective_says_which_parts_are_added(objective, asked):
    assert list(values(objective=objective))[4:] == asked


def test_the_notation_of_the_prompts_is_read():
    # The components are alike, so every row is the weights.
    assert_forms_are_read(
        FAMILY,
        START | {"samples": [0, 4], "means": [1, 1], "weights": [0.3, 0.7]},
        ("responsibilities", "r11 = {0}, r21 = {0}, r12 = {1}, r22 = {1}", (0.3, 0.7), (0.7, 0.3)),
        ("new_weights", "π2 = {}, π1 = {}", (0.7, 0.3), (0.3, 0.7)),
        ("new_variances", "σ₁² = {}, σ₂² = {}", (4, 4), (2, 2)),
    )


def test_hard_assignment_is_named_where_a_sample_is_shared_equally():
    # The middle sample's responsibilities are both 1/2, which floats miss by their last digit.
    givens = {"samples": [-6, -1, 0], "means": [-3, 2], "variances": [4, 9], "weights": [0.4, 0.6]}
    problem = pencilml.generate(FAMILY, givens=givens)
    wrong = next(w for w in problem.wrong_answers["new_means"] if w.id == "hard-assignment")
    answers = {key.id: key.texts[0] for key in problem.keys[:2]} | {"new_means": wrong.answer}
    assert problem.mark(answers).parts[2].mistake == "hard-assignment"
