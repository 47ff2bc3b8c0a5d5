import math

import numpy as np
import pytest
from scipy import stats

from support.families import (
    assert_agrees,
    assert_refused,
    assert_rounding_is_fair,
    assert_solved,
    levels,
)
from support.wrong_answers import assert_every_mistake_is_named, assert_forms_are_read

FAMILY = "model-comparison"
PAIR = {
    "counts": [[140, 20], [8, 32]],
    "variants": [[400, 0.8, 95], [200, 0.6, 95], [200, 0.8, 99], [200, 0.8, 90], [200, 0.2, 95]],
    "margin": 0.03,
    "test": "corrected",
}


def by_scipy(given, r=lambda value: value):
    has, (_, b, c, _) = vars(given), given.counts.flat
    right = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], given.counts.flatten(), axis=0)
    accuracy, error = r(right[:, 0].mean()), r(stats.sem(right[:, 0], ddof=0))

    def z(confidence):
        return round(stats.norm.ppf(0.5 + confidence / 200), 3)

    reach = r(z(given.confidence) * error)
    parts = {"accuracies": right.mean(axis=0), "standard_error": error}
    parts["interval"] = f"({r(accuracy - reach)}, {r(accuracy + reach)})"
    if "variants" in has:
        own = z(given.confidence) * stats.sem(right[:, 0], ddof=0)
        widths = [z(level) * math.sqrt(p * (1 - p) / n) for n, p, level in given.variants]
        parts["narrower"] = ", ".join("ABCDEF"[i] for i, w in enumerate(widths) if w < own - 1e-12)
    if "margin" in has:
        parts["size_needed"] = math.ceil(len(right) * (reach / given.margin) ** 2)
    if has.get("test") == "exact":
        parts["p_value"] = p = stats.binomtest(b, b + c).pvalue
    elif "test" in has:
        shift = np.sign(b - c) / 2 * (given.test == "corrected")
        parts["statistic"], p = stats.chisquare([b - shift, c + shift])
    return parts | ({"significant": str(p < given.alpha / 100)} if "test" in has else {})


@pytest.mark.parametrize("level", levels(FAMILY))
def test_keys_agree_and_rounding_is_fair(level):
    assert_agrees(FAMILY, level, by_scipy, draws=8)
    assert_rounding_is_fair(FAMILY, level, by_scipy, draws=8)


@pytest.mark.parametrize(
    "givens",
    [
        PAIR,
        {"counts": [[9000, 30], [30, 941]], "test": "exact", "confidence": 99},
        {"counts": [[0, 39], [21, 0]], "test": "exact", "alpha": 1},
    ],
)
def test_supplied_givens(givens):
    assert_solved(FAMILY, givens, by_scipy)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"counts": [[10, 5], [0, 0]]}, "counts"),
        ({"counts": [[10, 0], [0, 5]]}, "test"),
        ({"counts": [[10, 4], [4, 5]]}, "test"),
        ({"counts": [[10, 40], [30, 5]], "test": "exact"}, "test"),
        ({"confidence": 97}, "confidence"),
        ({"alpha": 2}, "alpha"),
        ({"variants": [[100, 80, 95]] * 2}, "variants"),
    ],
)
def test_bad_givens_name_their_field(change, field):
    assert_refused(FAMILY, PAIR | change, field)


def test_the_prompts_notation_is_read():
    ends = ([0.745, 0.855], [0.74, 0.86])
    assert_forms_are_read(
        FAMILY,
        PAIR,
        ("accuracies", "p_B = {}%, p_A = {}%", [74, 80], [80, 74]),
        ("standard_error", "SE = {}", [0.0283], [0.03]),
        *(("interval", form, *ends) for form in ("[{}, {}]", "{}, {}", "{} to {}", "{} < p < {}")),
        ("interval", "0.8 ± {}", [0.055], [0.06]),
        ("interval", "p = 0.8+-{}*0.0283", [1.96], [1.645]),
        ("interval", "80% +/- {}%", [5.5], [6]),
        ("interval", "0.8 ± {} = [{}, {}]", [0.055, *ends[0]], [0.06, *ends[1]]),
        ("size_needed", "n ≥ {}", [683], [700]),
        ("size_needed", "{} examples", [683], [700]),
        ("statistic", "χ² = {}/28", [121], [100]),
        ("significant", "{}", ["significant"], ["not significant"]),
        ("significant", "{}", ["Yes, reject H0"], ["No, fail to reject"]),
    )


def test_every_mistake_is_named():
    error = math.sqrt(0.16 / 200)
    wrong = {
        "classifiers-swapped": ("accuracies", [0.74, 0.8]),
        "shared-left-out": ("accuracies", [0.1, 0.04]),
        "no-root": ("standard_error", 0.16 / 200),
        "one-example": ("standard_error", 0.4),
        "one-standard-error": ("interval", f"0.8 ± {error}"),
        "other-centre": ("interval", f"0.74 ± {1.96 * error}"),
        "confidence-narrows": ("narrower", "A, C"),
        "whole-width": ("size_needed", 1.96**2 * 0.16 / 0.015**2),
        "z-not-squared": ("size_needed", 1.96 * 0.16 / 0.03**2),
        "other-form": ("statistic", 144 / 28),
        "agreements-used": ("statistic", 107**2 / 172),
    }
    exact = {
        "one-sided": ("p_value", stats.binom.cdf(8, 28, 0.5)),
        "tail-left-out": ("p_value", 2 * stats.binom.pmf(8, 28, 0.5)),
    }
    assert_every_mistake_is_named(FAMILY, (PAIR, wrong), (PAIR | {"test": "exact"}, exact))
