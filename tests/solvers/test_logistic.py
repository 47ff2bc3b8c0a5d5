from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from pencilml.solvers import logistic


@given(st.floats(-1000, 1000))
def test_sigmoid_agrees_with_scipy(z):
    assert logistic.sigmoid(z) == pytest.approx(special.expit(z), rel=1e-9, abs=1e-300)


@given(st.lists(st.floats(-1000, 1000), min_size=2, max_size=5))
def test_softmax_agrees_with_scipy(scores):
    assert logistic.softmax(scores) == pytest.approx(special.softmax(scores))


def test_exact_identities_hold_without_simplifying():
    assert logistic.sigmoid(Fraction(3, 2)) + logistic.sigmoid(Fraction(-3, 2)) == 1
    assert logistic.sigmoid(logistic.logit(Fraction(4, 5))) == Fraction(4, 5)
