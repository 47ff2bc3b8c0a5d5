import re
from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import auc, roc_curve

from support.families import (
    assert_refused,
    drawn,
    levels,
    plain_givens,
)
from support.figures import circles, labels, lines
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read, mark_of

FAMILY = "match-the-plot"
GIVENS = {
    "shuffle": 0,
    "covariances": [[[16, 6], [6, 4]], [[16, -6], [-6, 4]], [[4, 0], [0, 25]], [[25, 0], [0, 4]]],
    "diagnoses": ["good", "overfit", "slow", "underfit"],
    "positives": [[6, 5, 3], [1, 2, 4], [6, 2, 1], [5, 4, 3]],
    "negatives": [[4, 2, 1], [3, 5, 6], [5, 4, 3], [6, 2, 1]],
    "splits": [[1, 1, 4], [2, 2, 7]],
    "samples": [[8, 8], [5, 7], [7, 7], [6, 6], [8, 6], [7, 9], [1, 4], [1, 8], [9, 4], [5, 1]],
    "labels": [1] * 5 + [2] * 5,
}


def panels(problem, name, part):
    """What is drawn under each letter of the key: lines by their width, and circles, with y up."""
    figure = problem.view.figures[name]
    where = {text.text: (text.x, text.y) for text in labels(figure)}
    middle, second_row = figure.width / 2, where["C"][1]

    def letter(x, y):
        return "ABCD"[(x > middle) + 2 * (y > second_row)]

    key = next(key.values[0] for key in problem.keys if key.id == part)
    for own in key:
        runs = [
            (line.width, np.reshape(line.coordinates, (-1, 2)) * (1, -1))
            for line in lines(figure)
            if letter(*line.coordinates[:2]) == own
        ]
        yield own, runs, np.array([(c.x, -c.y) for c in circles(figure) if letter(c.x, c.y) == own])


@pytest.mark.parametrize("seed", range(8))
def test_the_key_names_the_cloud_that_was_drawn_with_each_covariance(seed):
    problem = drawn(FAMILY, "standard", seed)
    measured = np.array([np.cov(points.T) for _, _, points in panels(problem, "clouds", "scatter")])
    given = plain_givens(problem).covariances
    measured *= np.trace(given.sum(0)) / np.trace(measured.sum(0))
    misfits = [abs(measured - given[list(order)]).sum() for order in permutations(range(4))]
    assert 2 * misfits[0] < min(misfits[1:])
    correlations = given[:, 0, 1] / np.sqrt(given[:, 0, 0] * given[:, 1, 1])
    assert mark_of(problem, "correlations", str(correlations.tolist())).status == "correct"


@pytest.mark.parametrize("seed", range(8))
def test_the_key_names_the_roc_curve_of_each_classifier(seed):
    problem = drawn(FAMILY, "standard", seed)
    scores = np.c_[plain_givens(problem).positives, plain_givens(problem).negatives]
    for own, (letter, runs, _) in zip(scores, panels(problem, "rates", "roc"), strict=True):
        (curve,) = (run - run[0] for width, run in runs if width == 2)
        rates = roc_curve([1] * 4 + [0] * 4, own, drop_intermediate=False)[:2]
        np.testing.assert_allclose((curve / curve[-1]).T, rates, atol=0.01)
        if letter == "A":
            assert mark_of(problem, "auc", str(auc(*rates))).status == "correct"


@pytest.mark.parametrize("seed", range(8))
def test_the_key_names_the_learning_curves_with_each_symptom(seed):
    problem = drawn(FAMILY, "easy", seed)
    seen = []
    for _, runs, _ in panels(problem, "losses", "training"):
        (target,) = (run[0, 1] for width, run in runs if width == 1.2)
        training, validation = sorted((r[:, 1] - target for _, r in runs if len(r) > 40), key=sum)
        if training[-1] < 0:
            seen.append("good" if validation[-1] < 0 else "overfit")
        else:
            late = training[-1] - training[25]
            seen.append("slow" if late < -5 else "diverging" if late > 5 else "underfit")
    assert seen == problem.givens["diagnoses"]


@pytest.mark.parametrize("seed", range(8))
def test_the_key_names_the_boundary_with_each_shape(seed):
    shapes = []
    for _, runs, _ in panels(drawn(FAMILY, "hard", seed), "regions", "classifiers"):
        steps = [abs(np.diff(run, axis=0)) for width, run in runs if width == 1.1]
        if max(map(len, steps)) > 5:
            shapes.append("smooth")
        elif all(step.min() == 0 for step in steps):
            shapes.append("upright")
        else:
            shapes.append("straight" if len(steps) == 1 else "jagged")
    assert shapes == ["jagged", "straight", "smooth", "upright"]


@pytest.mark.parametrize("seed", range(8))
def test_the_keys_tests_send_each_regions_name_to_its_leaf(seed):
    """The tree and the regions are both read from the picture."""
    problem = drawn(FAMILY, "hard", seed)
    figure, (key,) = problem.view.figures["tree"], [k for k in problem.keys if k.id == "nodes"]
    prompt = next(each.prompt for each in problem.view.questions if each.id == "nodes")
    tests = [re.search(rf"{own}\.\*\* \$x_(\d) < (\d)", prompt).groups() for own in key.values[0]]
    left = [t for t in labels(figure) if t.x < figure.width / 2 and t.text != "Tree"]
    right = [t for t in labels(figure) if t.x > figure.width / 2]
    ticks = [sorted((t for t in right if t.text == end), key=lambda t: t.x) for end in ("0", "10")]
    (bottom, start), (top, end) = ticks
    for name in (t for t in right if re.fullmatch(r"R\d", t.text)):
        point = ((name.x - start.x) / (end.x - start.x), (name.y - bottom.y) / (top.y - bottom.y))
        below = left
        while len(below) > 1:
            node = min(below, key=lambda t: t.y)
            axis, threshold = map(int, tests[int(node.text) - 1])
            rest = sorted((t for t in below if t is not node), key=lambda t: t.y)
            first = min(rest[:2], key=lambda t: t.x)
            leaves = sorted((t for t in rest if t.text[0] == "R"), key=lambda t: t.x)
            edge = 2 * first.x - leaves[0].x + 1
            below = [t for t in rest if (t.x < edge) == (10 * point[axis - 1] < threshold)]
        assert below[0].text == name.text


def test_the_description_of_a_figure_is_the_same_whatever_the_answer():
    problems = [drawn(FAMILY, level, seed) for level in levels(FAMILY) for seed in range(3)]
    assert len({figure.alt for each in problems for figure in each.view.figures.values()}) == 5


@pytest.mark.parametrize(
    ("change", "field"),
    [
        (dict.fromkeys(GIVENS) | {"shuffle": 1}, "covariances"),
        ({"covariances": [[[17, 6], [6, 4]], *GIVENS["covariances"][:3]]}, "covariances"),
        ({"covariances": [[[1]]] * 4}, "covariances"),
        ({"diagnoses": ["good"] * 4}, "diagnoses"),
        ({"negatives": None}, "negatives"),
        ({"negatives": GIVENS["positives"]}, "negatives"),
        ({"negatives": [[0, 0]] * 4}, "positives"),
        ({"splits": [[1, 1, 4], [1, 1, 6]]}, "splits"),
        ({"splits": [[1, 1, 4], [3, 1, 6]]}, "splits"),
        ({"labels": [2] * 5 + [1] * 5}, "samples"),
        ({"samples": [[k, k] for k in range(10)]}, "samples"),
        ({"labels": [1] * 10}, "labels"),
    ],
)
def test_plots_that_would_look_alike_are_refused(change, field):
    assert_refused(FAMILY, GIVENS | change, field)


def test_every_mistake_is_named():
    # With no shuffle, every key is A B C D. The tests are x1 < 4, x1 < 7, x2 < 4 and x2 < 7.
    wrong = {
        "variances-divide": ("correlations", [6 / 64, -6 / 64, 0, 0]),
        "covariances-given": ("correlations", [6, -6, 0, 0]),
        "tilt-reversed": ("scatter", "B A C D"),
        "variances-exchanged": ("scatter", "A B D C"),
        "fits-confused": ("training", "A D C B"),
        "rates-exchanged": ("roc", "B A D C"),
        "area-above": ("auc", 1 / 9),
        "axes-exchanged": ("nodes", "C B"),
        "discriminants-exchanged": ("classifiers", "A C B D"),
        "corners-confused": ("classifiers", "D B C A"),
    }
    assert_every_mistake_is_named(FAMILY, (GIVENS, wrong))


def test_the_notation_of_the_prompts_is_read():
    assert_forms_are_read(
        FAMILY,
        GIVENS,
        ("correlations", "ρ1 = {}, ρ2 = {}, ρ3 = 0, ρ4 = 0", [0.75, -0.75], [-0.75, 0.75]),
        *(
            ("scatter", form, "AB", "BA")
            for form in (
                "{}{}CD",
                "{}, {}, c, d",
                "Σ1 = {}, Σ2 = {}, Σ3 = C, Σ4 = D",
                "Σ₂: {1}, Σ₁: {0}, Σ₃: C, Σ₄: D",
                "plot {}, plot {}, plot C, plot D",
                "Σ1 -> {}, Σ2 -> {}, Σ3 -> C, Σ4 -> D",
                "1-{}, 2-{}, 3-C, 4-D",
                "1{} 2{} 3C 4D",
                "1: {}, 2: {}, 3: C, 4: D",
                "1. {} 2. {} 3. C 4. D",
            )
        ),
        ("auc", "AUC = {}", ["8/9"], ["7/9"]),
        ("nodes", "x1 < 4, x2 < {}", [7], [4]),
    )
