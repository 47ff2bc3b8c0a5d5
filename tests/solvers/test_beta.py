from hypothesis import given
from hypothesis import strategies as st

from pencilml.solvers import beta

parameters = st.fractions("1/4", 20, max_denominator=4)


@given(st.builds(beta.Beta, parameters, parameters), st.integers(1, 6))
def test_the_predictive_is_a_distribution_with_the_beliefs_moments(belief, n):
    assert sum(beta.predictive(belief, k, n - k) for k in range(n + 1)) == 1
    assert beta.predictive(belief, 1, 0) == beta.mean(belief)
    assert beta.predictive(belief, 2, 0) == beta.variance(belief) + beta.mean(belief) ** 2


@given(st.integers(0, 20), st.integers(1, 20))
def test_under_a_flat_prior_the_mode_is_the_frequency(heads, tails):
    assert beta.mode(beta.posterior(beta.Beta(1, 1), heads, tails)) * (heads + tails) == heads
