from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pencilml.solvers import exact, linalg


@st.composite
def square(draw):
    size = draw(st.integers(1, 4))
    row = st.lists(st.integers(-9, 9), min_size=size, max_size=size)
    return draw(st.lists(row, min_size=size, max_size=size))


@given(square())
def test_determinant_and_inverse(rows):
    assert linalg.determinant(rows) == round(np.linalg.det(rows))
    assume(linalg.determinant(rows))
    assert linalg.matmul(rows, linalg.inverse(rows)) == linalg.diagonal([1] * len(rows))


def test_a_singular_matrix_has_no_inverse():
    with pytest.raises(ZeroDivisionError):
        linalg.inverse([[1, 2], [2, 4]])


@given(st.fractions(Fraction(1, 50), 50, max_denominator=50))
def test_exact_functions_agree_with_numpy(x):
    for name in ("log", "exp", "sqrt"):
        value = getattr(exact, name)(x)
        assert not isinstance(value, float)
        assert float(value) == pytest.approx(getattr(np, name)(float(x)))


def test_exact_square_roots_are_fractions():
    assert exact.sqrt(Fraction(9, 4)) == Fraction(3, 2)
    assert exact.divide(1, 3) == Fraction(1, 3)
