from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pencilml.solvers import mle
from pencilml.solvers._one_parameter import OneParameter
from support.calculus import argmax, difference

quick = settings(max_examples=25, derandomize=True, deadline=None)


@quick
@given(st.integers(1, 50), st.integers(1, 50))
def test_counts_are_maximised_at_their_shares(heads, tails):
    coin = mle.Counts((heads, tails))
    best = argmax(lambda theta: stats.binom.logpmf(heads, heads + tails, theta), 0, 1)
    assert coin.estimates()[0] == pytest.approx(best, rel=1e-5)
    assert coin.derivative(coin.estimates()[0]) == 0


@quick
@given(st.sampled_from(["theta", "1/theta", "ln(1-theta)"]), st.integers(1, 9), st.integers(1, 3))
def test_a_derivative_is_the_slope_and_is_0_at_the_estimate(shape, n, divisor):
    form = OneParameter((2, 0), (1, 3), shape, divisor, scale=1 + n % 2)
    slope = difference(lambda theta: form.log_likelihood(theta, n, 7), 0.4)
    assert form.derivative(0.4, n, 7) == pytest.approx(slope)
    assert form.derivative(form.estimate(n, 7), n, 7) == 0


def test_the_normal_log_likelihood_keeps_its_constant():
    value = mle.normal_log_likelihood(Fraction(4), n=2, scatter=10)
    assert float(value) == pytest.approx(stats.norm.logpdf([1, -3], scale=2).sum())
