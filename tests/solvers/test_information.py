from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pencilml.solvers import exact, information, linalg

counts = st.lists(st.integers(0, 30), min_size=3, max_size=3).filter(any)


def test_exact_binary_logarithms_cancel():
    assert exact.log2(Fraction(1, 8)) == -3
    assert exact.log2(Fraction(15, 2)) + 1 - exact.log2(3) - exact.log2(5) == 0
    with pytest.raises(ValueError, match="positive"):
        exact.log2(0)


@settings(max_examples=20)
@given(counts)
def test_entropy_agrees_with_scipy(counts):
    assert float(information.entropy(counts)) == pytest.approx(stats.entropy(counts, base=2))


@settings(max_examples=20)
@given(st.lists(counts, min_size=1, max_size=3))
def test_the_gain_is_exactly_symmetric_in_class_and_attribute(split):
    assert information.gain(split) == information.gain(linalg.transpose(split))


@settings(max_examples=20)
@given(counts, counts)
def test_an_independent_attribute_gains_exactly_nothing(classes, sizes):
    assert information.gain([linalg.scale(size, classes) for size in sizes]) == 0
