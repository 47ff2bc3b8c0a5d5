"""A student may answer in the notation of the prompt."""

import pytest

import pencilml

PLANE = {
    "samples": [[5, 5], [1, 2], [6, 1], [2, 1], [7, 7]],
    "labels": [1, 2, 1, 2, 1],
    "k": 2,
    "x": [1, 1],
}
LINE = {"samples": [9, 3, 20, 1, 12], "labels": [1, 2, 1, 2, 1], "k": 2, "x": 2}
RARE = {"priors": [0.005, 0.995], "table": [[0.7, 0.3], [0.8, 0.2]], "observed": 1}


def status(problem, part, typed):
    return next(p.status for p in problem.mark({part: typed}).parts if p.id == part)


def drawn(family, part):
    """A problem that asks for this part, and the part's value."""
    for seed in range(20):
        for level in ("hard", "standard"):
            problem = pencilml.generate(family, seed=seed, level=level)
            for asked in problem.to_dict(solution=True)["parts"]:
                if asked["id"] == part:
                    return problem, asked["value"]
    raise AssertionError(part)


@pytest.mark.parametrize(
    ("givens", "typed", "expected"),
    [
        (PLANE, "x2, x4", "correct"),
        (PLANE, "x1, x4", "incorrect"),
        (PLANE, "(1, 2), (2, 1)", "invalid"),
        (LINE, "3, 1", "invalid"),
        (LINE, "3, 9", "invalid"),
        (LINE, "3, 2", "incorrect"),
    ],
)
def test_neighbours(givens, typed, expected):
    problem = pencilml.generate("knn-classifier", givens=givens)
    assert status(problem, "neighbours", typed) == expected


@pytest.mark.parametrize(
    ("family", "part", "form"),
    [
        ("svm-margin", "support_vectors", lambda v: ", ".join(f"x_{i}" for i in v)),
        ("perceptron", "updates", lambda v: " ".join(f"x{i}" for i in v)),
        ("pca-svd", "components", "{} components".format),
        ("gaussian-mean-update", "samples_needed", "n ≥ {}".format),
        ("normal-density", "sum_moments", lambda v: f"N({v[0]}, {v[1]})"),
        (
            "train-test-loss",
            "test_losses",
            lambda v: ", ".join(
                reversed([f"L_{m} = {x}" for m, x in zip("ABCDE", v, strict=False)])
            ),
        ),
    ],
)
def test_the_prompts_notation_is_right_only_with_the_right_values(family, part, form):
    problem, value = drawn(family, part)
    wrong = [value[0] + 100, *value[1:]] if isinstance(value, list) else value + 1
    assert status(problem, part, form(value)) == "correct"
    assert status(problem, part, form(wrong)) in ("incorrect", "invalid")


def test_three_decimals_will_do_for_a_small_probability():
    problem = pencilml.generate("bayes-rule", givens=RARE)  # 0.0035 / 0.7995 = 0.004378
    assert status(problem, "posteriors", "0.004, 0.996") == "correct"
    assert status(problem, "posteriors", "0.005, 0.995") == "incorrect"


@pytest.mark.parametrize("family", ["likelihood-ratio", "bayes-error"])
def test_a_region_may_be_typed_as_the_rule(family):
    problem = pencilml.generate(family, seed=1)
    region = next(key.shown for key in problem.keys if key.id == "region")
    for label, status in ("ω1", "correct"), ("ω2", "invalid"):
        parts = problem.mark({"region": f"decide {label} if x in {region}"}).parts
        assert [part.status for part in parts if part.id == "region"] == [status]
