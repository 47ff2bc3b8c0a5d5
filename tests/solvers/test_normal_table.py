from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from pencilml.solvers.normal_table import phi


@settings(derandomize=True, max_examples=100)
@given(st.integers(-45000, 45000))
def test_each_tail_is_within_half_a_percent(steps):
    z = Fraction(steps, 10000)
    assert float(phi(z)) == pytest.approx(norm.cdf(float(z)), rel=0.005)
    assert phi(z) + phi(-z) == 1
    assert phi(float(z)) == float(phi(z))
