from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import pencilml
from pencilml.generator import fields

FRUIT = {"priors": ["0.4", "0.6"], "table": [["0.75", "0.25"], ["0.25", "0.75"]], "observed": 1}


@pytest.mark.parametrize(
    "written", [0.35, "0.35", " 7 / 20", "35%", "0,35", "3.5E-1", Decimal("0.35"), np.float64(0.35)]
)
def test_a_decimal_means_what_was_written(written):
    assert fields.number()(written) == Fraction(7, 20)


@pytest.mark.parametrize(
    "written", ["1,234", "1/0", "nan", float("inf"), True, "1e999", 10**16, "9" * 5000, [1], "2+2"]
)
def test_what_is_not_a_plain_number_is_refused(written):
    with pytest.raises(ValueError, match="must be"):
        fields.number()(written)


def test_names_in_any_case_and_numpy_arrays():
    givens = {"Priors": np.array([0.4, 0.6]), "TABLE": FRUIT["table"], " observed": "1"}
    assert pencilml.generate("bayes-rule", givens=givens).givens == FRUIT


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"observed": None}, "given 'observed': is missing. The observed value"),
        ({"prior": [1]}, "given 'prior': is unknown. Did you mean 'priors'?"),
        ({"Priors": [0.5, 0.5]}, "given 'priors': appears twice"),
        ({"priors": [0.333, 0.66]}, "sums to 0.993, which is more than their rounding explains"),
        ({"priors": 0.4}, "given 'priors': must be a list"),
        ({"table": [[1, 0], [1.5, -0.5]]}, "given 'table': row 2 entry 1 must be at most 1"),
        ({"table": [[1, 0], [1, 0, 0]]}, "row 2 has length 3, but row 1 has 2"),
        ({"observed": 1.5}, "given 'observed': must be a whole number"),
        ({"story": "fishes"}, "Did you mean 'fish'?"),
    ],
)
def test_messages_name_the_field_and_the_place(change, message):
    with pytest.raises(pencilml.PencilMLError) as raised:
        pencilml.generate("bayes-rule", givens=FRUIT | change)
    assert message in str(raised.value)


@pytest.mark.parametrize("matrix", [[[1, 2], [2, 4]], [[1, 2], [2, 1]], [[2, 1], [0, 2]], [[1, 0]]])
def test_a_covariance_is_symmetric_and_positive_definite(matrix):
    with pytest.raises(ValueError, match=r"positive definite|symmetric"):
        fields.covariance(3)(matrix)


def test_a_mistake_that_would_pass_gives_a_warning():
    problem = pencilml.generate("bayes-rule", givens=FRUIT | {"priors": [0.501, 0.499]})
    assert any("'prior-ignored' would pass" in warning for warning in problem.warnings)
    assert "prior-ignored" not in str(problem.to_dict(solution=True)["parts"])
