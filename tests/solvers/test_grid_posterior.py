from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from pencilml.solvers import bayes, grid_posterior

GRID = [Fraction(1, 5), Fraction(1, 2), Fraction(9, 10)]
PRIOR = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)]


@settings(derandomize=True, max_examples=30)
@given(st.integers(0, 6), st.integers(0, 6), st.integers(1, 4))
def test_a_run_obeys_the_chain_rule(heads, tails, run):
    def posterior(more):
        return bayes.posteriors(PRIOR, grid_posterior.likelihoods(GRID, heads + more, tails))

    chained = 1
    for more in range(run):
        chained *= grid_posterior.predictive(GRID, posterior(more))
    assert grid_posterior.predictive(GRID, posterior(0), run) == chained
