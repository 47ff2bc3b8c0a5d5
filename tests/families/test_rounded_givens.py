"""Givens copied from a book, which printed them rounded."""

import json

import pytest

import pencilml

TABLE = [[0.5, 0.5], [0.2, 0.8], [0.1, 0.9]]
DATA = [[3, -1, -2], [1, 1, -2]]


def bayes(priors, table=TABLE):
    givens = {"priors": priors, "table": table[: len(priors)], "observed": 1}
    return pencilml.generate("bayes-rule", givens=givens)


def value(problem, part):
    return next(p["value"] for p in problem.to_dict(solution=True)["parts"] if p["id"] == part)


def notes(problem):
    return [warning for warning in problem.warnings if "round" in warning]


def test_thirds_are_taken_as_thirds_and_it_is_said():
    problem = bayes([0.333, 0.333, 0.333])
    assert value(problem, "evidence") == pytest.approx(0.8 / 3, rel=1e-12)
    [note] = notes(problem)
    assert "'priors' sums to 0.999" in note
    again = pencilml.generate("bayes-rule", givens=json.loads(json.dumps(problem.givens)))
    assert "'priors' sums to 0.999" in again.to_dict(solution=True)["solution"]


def test_a_row_is_named():
    problem = bayes([0.5, 0.5], [[0.5, 0.5], [0.13, 0.88]])
    assert value(problem, "evidence") == pytest.approx(0.25 + 0.5 * 13 / 101, rel=1e-12)
    assert "'table' row 2 sums to 1.01" in notes(problem)[0]


@pytest.mark.parametrize(
    "priors", [[0.33, 0.33, 0.33], [0.0123, 0.988], ["33.3%", "66.6%"], [0.33333334] * 3]
)
def test_sums_that_rounding_explains(priors):
    assert notes(bayes(priors))


@pytest.mark.parametrize(
    "priors", [[0.5, 0.6], [0.3, 0.3, 0.3], [0.5, 0.52], [0.333, 0.333, 0.33], ["1/3", "16/23"]]
)
def test_sums_that_it_does_not(priors):
    with pytest.raises(pencilml.PencilMLError, match="'priors': must sum to 1"):
        bayes(priors)


def test_exact_givens_and_floats_get_no_note():
    assert notes(bayes([0.25, 0.75])) == notes(bayes([1 / 3] * 3)) == []


def test_a_joint_table():
    givens = {"table": [[0.17, 0.33], [0.34, 0.17]], "row": 1, "column": 2}
    problem = pencilml.generate("joint-table", givens=givens)
    assert value(problem, "row_marginals") == pytest.approx([50 / 101, 51 / 101])
    assert "'table' sums to 1.01" in notes(problem)[0]


def test_a_nearly_orthonormal_basis_is_used_as_written():
    givens = {"data": DATA, "basis": [[0.707, 0.707], [-0.707, 0.707]]}
    problem = pencilml.generate("change-of-basis", givens=givens)
    assert value(problem, "transformed")[0] == pytest.approx([2.828, 0, -2.828])
    assert "'basis' is orthonormal only up to rounding" in notes(problem)[0]
    exact = {"transformed": "[4, 0, -4; -2, 2, 0]/sqrt(2)"}
    assert problem.mark(exact).parts[0].status == "correct"


@pytest.mark.parametrize(
    "basis", [[[0.7, 0.7], [-0.7, 0.7]], [[0.707, 0.707], [0.707, 0.707]], [[1, 1], [-1, 1]]]
)
def test_other_bases_are_refused(basis):
    with pytest.raises(pencilml.PencilMLError, match="'basis'"):
        pencilml.generate("change-of-basis", givens={"data": DATA, "basis": basis})


def test_nearly_centred_data_and_singular_vectors():
    givens = {"data": [[1.33, -0.67, -0.67], DATA[1]], "basis": [[0.6, 0.8], [-0.8, 0.6]]}
    assert "'data' row 1" in notes(pencilml.generate("change-of-basis", givens=givens))[0]
    givens = {
        "count": 11,
        "singular_values": [9, 4, 1],
        "right_vectors": [[0.58, 0.71, 0.41], [0.58, -0.71, 0.41], [0.58, 0, -0.82]],
        "centred_point": [1, 2, 3],
    }
    problem = pencilml.generate("pca-svd", givens=givens)
    assert value(problem, "new_scores") == pytest.approx([3.48, -0.71])
    assert "'right_vectors'" in notes(problem)[0]
